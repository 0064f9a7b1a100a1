// The lists that the service keeps beside the user's lexicon, and the lexicon's downloads.

import { call, download, get, post, send } from "./api.js";
import { button, html, show } from "./dom.js";
import { makeRow } from "./rows.js";

const FORMATS = { xlsx: "Excel", csv: "CSV", jsonl: "JSON Lines", hownet: "HowNet" };

export async function keepList({ rows, ...about }) {
  return (await send("lists", { ...about, lines: rows.map(({ line }) => line) })).id;
}

export async function fetchList(id) {
  const { lines, decisions, ...list } = await get(`lists/${id}`);
  // So that this is the list that a reload opens.
  await post(`lists/${id}/place`, { number: list.place ?? 0 });
  const rows = lines.map(makeRow);
  for (const row of rows) row.decision = decisions[row.number] ?? null;
  return { ...list, rows };
}

/** Gives a function that shows the kept lists with one list chosen, by default the last worked on, and gives its id. */
export function keptLists(holder, lexicon, { open, fail }) {
  const save = (format) =>
    download(`${lexicon.replace(/\.[^.]*$/, "")}-senses.${format}`, "lexicon/export", { query: { format } }).catch(
      fail,
    );
  const downloads = Object.entries(FORMATS).map(([format, label]) =>
    button(label, () => save(format), { "aria-label": `Your lexicon as ${label}` }),
  );

  return async (wanted) => {
    const { lists } = await get("lists");
    const current = lists.find(({ id }) => id === wanted) ?? lists[0];
    const choices = lists.map(({ id, name, added }) => {
      const when = new Date(added).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      return html("option", { value: id, selected: id === current.id ? "" : null }, `${name} (${when})`);
    });
    function discard() {
      if (!confirm(`Put away ${current.name}? The senses that you saved from it stay in ${lexicon}.`)) return;
      call(`lists/${current.id}`, { method: "DELETE" }).then(() => open(), fail);
    }
    const picker = html("select", { onchange: ({ target }) => open(Number(target.value)) }, choices);
    show(
      holder,
      current && html("div", { class: "chips" }, html("label", {}, "List ", picker), button("Discard", discard)),
      html(
        "div",
        { class: "chips" },
        html("span", {}, "Saving to ", html("strong", {}, lexicon), ". Download it as"),
        downloads,
      ),
    );
    return current?.id;
  };
}
