"""The page behind a reverse proxy, under a path and over plain HTTP, in a real Chromium."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from sfcw.service import Access

NAME, TOKEN = "lab.test", "a-token-of-enough-length"
SITE = f"http://{NAME}:8080/tools/sfcw/"


class Relay(BaseHTTPRequestHandler):
    """The browser is given it as its proxy, so that the site's name is never looked up."""

    def do_GET(self):
        if not self.path.startswith(SITE):
            self.server.strays.append(self.path)
            return self.send_error(404)
        headers = {name: value for name, value in self.headers.items() if name != "Host"} | self.server.host
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.service.request(self.command, self.path.removeprefix(SITE), headers=headers, content=body)
        self.send_response(answer.status_code)
        for name, value in answer.headers.items():
            if name != "transfer-encoding":
                self.send_header(name, value)
        self.end_headers()
        return self.wfile.write(answer.content)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def service(serve):
    return serve(access=Access(token=TOKEN, names=[NAME]))


@pytest.fixture
def behind_proxy(visit, service):
    """Opens a page of the site. The proxy sends these headers, or else the service's own address as the `Host`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.socket.listen(64)
        proxy.service, proxy.strays = service, []
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()

        def open_page(path, host):
            proxy.host = host
            return visit(SimpleNamespace(base_url=SITE), path, proxy={"server": f"127.0.0.1:{proxy.server_port}"})

        yield open_page
        proxy.shutdown()
    assert [address for address in proxy.strays if NAME in address] == []


# nginx sends the service's address by default, and with `$host` the site's name without its port.
@pytest.mark.parametrize("host", [{}, {"Host": NAME}], ids=["address", "name"])
def test_a_word_and_a_list(behind_proxy, host):
    page = behind_proxy("?word=medic&definition=a+doctor+in+an+army", host)
    page.get_by_label("needs its token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(page.locator(".stage .root")).to_contain_text("human")
    page.get_by_role("link", name="bank").click()
    expect(page.locator(".answer .badge")).to_have_text("annotated")
    assert page.url.startswith(SITE)

    page.goto("?view=list")
    expect(page.locator("#list .limits")).to_contain_text("up to")
    page.set_input_files("[type=file]", {"name": "words.txt", "mimeType": "", "buffer": b"dog\ncat\n"})
    expect(page.locator(".results")).to_contain_text("2 rows: 2 known")
    with page.expect_download() as saving:
        page.get_by_role("button", name="CSV", exact=True).click()
    assert "livestock" in saving.value.path().read_text("utf-8")


def test_the_api_docs_call_the_service_through_the_proxy(behind_proxy):
    page = behind_proxy("docs", {})
    page.get_by_text("/healthz").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".request-url")).to_contain_text(f"{SITE}healthz")
    expect(page.locator(".live-responses-table .response .response-col_status")).to_have_text("200")


def test_an_allowed_name_opens_the_service_to_no_other_site(service):
    def status(origin, token=TOKEN):
        headers = {"Origin": origin, "Authorization": f"Bearer {token}"}
        return service.post("/v1/predict", json={"word": "dog"}, headers=headers).status_code

    assert (status(f"http://{NAME}:8080"), status(f"http://{NAME}:8080", "wrong")) == (200, 401)
    others = [f"http://{NAME}.other.test", f"http://other.{NAME}", "http://127.0.0.1:1", "http://[", "null"]
    assert set(map(status, others)) == {403}
