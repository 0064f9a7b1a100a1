"""Everything but prediction itself, small and large: from the command line, from Python, over HTTP and on the page."""

import json
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from http.client import HTTPConnection
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from benchmarks.releases import releases
from benchmarks.service import service
from benchmarks.timing import Argument, compare, write_rows
from benchmarks.workload import Workload
from sfcw import Lookup, Predictor, Tagger
from sfcw.tables import WRITERS

KNOWN_WORDS, CALLS, REPEATS = 20_000, 200, 3
PARAGRAPH = "The bank raised its interest rates, and its shares fell. She saw a child eating ice cream by the river."

_HAS_SPACY = bool(find_spec("spacy") and find_spec("en_core_web_sm"))


def measure(workload: Workload) -> None:
    predictor, known = Predictor(starter_fallback=False), {}
    for lang in ("en", "zh"):
        words = sorted(word for word in predictor.knowledge.lexicon(lang).by_word if word.isalpha())
        known[lang] = words[:: max(len(words) // workload.size(KNOWN_WORDS), 1)][: workload.size(KNOWN_WORDS)]
    with tempfile.TemporaryDirectory() as folder:
        _commands(workload, known, Path(folder))
        some = {lang: words[:: max(len(words) // workload.size(CALLS), 1)] for lang, words in known.items()}
        _python(predictor, some)
        with service(Path(folder, "log")) as (_, port):
            _http(port, some)
            _first_paint(port, workload.size(REPEATS))


def _commands(workload: Workload, known: dict[str, list[str]], folder: Path) -> None:
    earlier, now = releases(workload)
    lists = {lang: write_rows(folder / f"{lang}.jsonl", ({"word": word} for word in known[lang])) for lang in known}
    text, rows = folder / "text.txt", f"{len(known['en']):,}"
    text.write_text(PARAGRAPH)

    def batch(lang: str, suffix: str) -> list[Argument]:
        return ["batch", lists[lang], "-o", folder / f"out{suffix}", "--force"]

    def show(title: str, repeats: int, command: Sequence[Argument], sides: Iterable = (earlier, now)) -> None:
        compare(title, {side.name: side.median_seconds(workload.size(repeats), *command) for side in sides})

    for command in ("predict doctor", "predict 医生", "similarity doctor nurse", "similarity doctor", "sememe tool"):
        show(f"sfcw {command}", REPEATS, command.split())
    show(f"batch of {rows} known Chinese words", 1, batch("zh", ".jsonl"))
    for suffix in {writer: suffix for suffix, writer in reversed(WRITERS.items())}.values():
        show(f"batch of {rows} known English words to {suffix}", 1, batch("en", suffix))
    answers = workload.splits / "synset-test.jsonl"
    show("eval of a file of 5,461 predictions", 1, ["eval", "synset", "--predictions", answers])
    show("eval of 100 synsets", 1, ["eval", "synset", "--limit", "100", "--kb", "babelsememe", "--ignore-known"])
    show(f"matrix of {rows} known words", 1, ["matrix", lists["en"], "-o", folder / "out.npz", "--force"], [now])
    if _HAS_SPACY:
        show("tag of one paragraph", REPEATS, ["tag", text], [now])


def _python(predictor: Predictor, words: dict[str, list[str]]) -> None:
    lookup, tagger = Lookup(predictor), Tagger(predictor)
    for lang, some in words.items():
        _show_median(f"Python, a known word ({lang})", predictor.predict, some)
        _show_median(f"Python, similarity ({lang})", lambda word, to=some[0]: lookup.similarity(word, to), some)
        _show_median(f"Python, neighbours ({lang})", lookup.neighbours, some)
    if _HAS_SPACY:
        _show_median("Python, tag of a paragraph", lambda word: tagger.tag(f"{PARAGRAPH} {word}"), words["en"])


def _http(port: int, words: dict[str, list[str]]) -> None:
    connection = HTTPConnection("127.0.0.1", port)

    def ask(route: str, body: object = None, **query: str) -> None:
        method, content = ("POST", json.dumps(body)) if body else ("GET", None)
        connection.request(method, f"/v1/{route}?{urlencode(query)}", content, {"Content-Type": "application/json"})
        answer = connection.getresponse()
        assert answer.read()
        assert answer.status == 200, (route, body, query)

    for lang, some in words.items():
        _show_median(f"HTTP, a known word ({lang})", lambda word: ask("predict", {"word": word}), some)
        _show_median(f"HTTP, similarity ({lang})", lambda a, b=some[0]: ask("similarity", first=a, second=b), some)
        _show_median(f"HTTP, neighbours ({lang})", lambda word: ask("neighbours", word=word), some)
    if _HAS_SPACY:
        _show_median("HTTP, tag of a paragraph", lambda word: ask("tag", {"text": f"{PARAGRAPH} {word}"}), words["en"])


def _first_paint(port: int, repeats: int) -> None:
    if not (find_spec("playwright") and (chromium := shutil.which("chromium"))):
        print("skipped the page: it needs playwright and chromium")
        return
    from playwright.sync_api import sync_playwright

    painted = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"
    with sync_playwright() as playwright:
        browser, times = playwright.chromium.launch(executable_path=chromium), []
        for _ in range(repeats):
            page = browser.new_page()  # with an empty cache
            page.goto(f"http://127.0.0.1:{port}/")
            while not (milliseconds := page.evaluate(painted)):
                time.sleep(0.05)
            times.append(milliseconds)
    print(f"the page's first paint: {median(times):.0f} ms")


def _show_median(title: str, call: Callable[[str], object], words: Sequence[str]) -> None:
    seconds = []
    for word in words:
        started = time.perf_counter()
        call(word)
        seconds.append(time.perf_counter() - started)
    print(f"{title}: {1000 * median(seconds):.2f} ms, and {1000 * seconds[0]:.0f} ms the first time", flush=True)
