"""Makes corrections through the API, as the page does."""

import json

DOG, TOOL, FISH, HUMAN = "{livestock|牲畜}", "{tool|用具}", "{fish|鱼}", "{human|人}"


def answer(client, word, **row):
    return client.post("/v1/predict", json={"word": word, **row}).json()


def save(client, result, kdml, **edit):
    return client.post("/v1/lexicon/senses", json={"result": result, "kdml": kdml, **edit})


def trees(client, word, **row):
    return [sense["kdml"] for sense in answer(client, word, **row)["senses"]]


class Tab:
    """Sends the state that it last saw."""

    def __init__(self, client, list_id=1):
        self.client, self.path = client, f"/v1/lists/{list_id}"
        self.reload()

    @classmethod
    def of_new_list(cls, client, *results):
        return cls(
            client, client.post("/v1/lists", json={"name": "l", "lines": [*map(json.dumps, results)]}).json()["id"]
        )

    def reload(self):
        self.decisions = self.client.get(self.path).json()["decisions"]
        return {int(n): json.loads(each["line"] or "{}").get("kdml") for n, each in self.decisions.items()}

    def rule(self, action, kdml="", row=1, **edit):
        seen = (self.decisions.get(str(row)) or {}).get("state", "")
        reply = self.client.post(f"{self.path}/rows/{row}", json={"action": action, "kdml": kdml, "seen": seen, **edit})
        if reply.is_success:
            self.decisions[str(row)] = reply.json()
        return reply
