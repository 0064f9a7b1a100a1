"""The protocols, against the independent benchmark's own files and scores."""

import json
import subprocess
import sys

import pytest

from sfcw.evaluation.splits import Splits

ROWS = 120


@pytest.fixture
def bench(real_data):
    if not (real_data / "bench").is_dir():
        pytest.skip("needs the benchmark in ../shared/bench")
    return real_data / "bench"


@pytest.fixture
def prepared(bench, home, tmp_path_factory):
    """The benchmark's files. Training files are shared between the tests too, and so are their indexes."""
    folder, splits = (tmp_path_factory.getbasetemp() / name for name in ("bench-files", "real-splits"))
    if not folder.exists():
        for script in ("prepare.py", "prepare_senses.py"):
            subprocess.run([sys.executable, "-B", bench / script, folder], check=True)
        splits.mkdir()
    (home / "splits").symlink_to(splits)
    return folder


def read(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def assert_scored_alike(report, bench, *files):
    theirs = json.loads(subprocess.check_output([sys.executable, "-B", bench / "score.py", *files]))
    ours = {name: figure["value"] for name, figure in report["figures"].items() if name != "abstained"}
    assert ours | {"rows": report["rows"]} == pytest.approx(theirs, abs=0.051)


def test_the_splits_are_the_benchmarks(sfcw, bench, prepared, tmp_path):
    fields = ["--fields", bench / "replies.tsv", "--fields", bench / "translations.tsv"]
    assert sfcw("eval", "--write-splits", tmp_path, *fields).status == 0
    for name in ("en-train.tsv", "zh-train.txt"):
        assert (tmp_path / name).read_bytes() == (prepared / name).read_bytes()
    for split in ("dev", "test"):
        for protocol in ("synset", "word", "fields", "first", "borrowed", "translated"):
            ours = read(tmp_path / f"{protocol}-{split}.jsonl")
            assert all(row.pop("kdml") for row in ours)
            if protocol == "translated":  # The benchmark numbers these rows anew.
                ours = [row | {"id": str(number)} for number, row in enumerate(ours)]
            assert ours == read(prepared / f"{split}-{protocol}.jsonl")
        chinese = read(tmp_path / f"zh-{split}.jsonl")
        assert [[row["word"], [name.split("|")[-1] for name in row["sememes"]]] for row in chinese] == [
            [row["id"], row["sememes"]] for row in read(prepared / f"zh-{split}-gold.jsonl")
        ]


def test_writing_splits_replaces_no_file_unasked(sfcw, real_data, tmp_path):
    (tmp_path / "zh-test.jsonl").write_text("mine")
    assert "--force" in sfcw("eval", "zh", "--write-splits", tmp_path).err
    assert [file.name for file in tmp_path.iterdir()] == ["zh-test.jsonl"]
    assert sfcw("eval", "zh", "--write-splits", tmp_path, "--force").status == 0
    assert sfcw("eval", "zh", "--write-splits", tmp_path).status == 0


def test_a_training_file_is_rewritten_only_when_it_has_changed(real_data, home):
    file = Splits().training_file("en")
    content, written = file.read_bytes(), file.stat()
    assert file.is_relative_to(home)
    assert Splits().training_file("en").stat().st_ino == written.st_ino
    file.write_bytes(content[:100])
    assert Splits().training_file("en").read_bytes() == content


@pytest.mark.parametrize(
    ("protocol", "rows", "options"),
    [
        ("synset", "dev-synset", ["--kb", "en-train.tsv"]),
        ("word", "dev-word", ["--kb", "en-train.tsv", "--backend", "none"]),
        ("fields", "dev-fields", ["--kb", "en-train.tsv", "--backend", "none"]),
        ("paper", "dev-fields", ["--kb", "babelsememe", "--backend", "none"]),
        ("zh", "zh-dev-word", ["--kb", "zh-train.txt", "--top", "100"]),
        ("zh-new", "zh-dev-word", ["--kb", "zh-train.txt", "--top", "100", "--backend", "none"]),
        ("first", "dev-first", ["--kb", "en-train.tsv"]),
        ("borrowed", "dev-borrowed", ["--kb", "en-train.tsv", "--backend", "none"]),
        ("synset-with-chinese", "dev-synset", ["--kb", "en-train.tsv", "--kb", "hownet"]),
        ("zh-with-english", "zh-dev-word", ["--kb", "zh-train.txt", "--kb", "babelsememe", "--top", "100"]),
    ],
)
def test_eval_agrees_with_the_benchmark(sfcw, bench, prepared, home, tmp_path, monkeypatch, protocol, rows, options):
    scorer = ["--scorer", "sfcw", "--fallback", "none"]
    evaluate = ["eval", protocol, "--split", "dev", "--limit", ROWS, "--json"]
    evaluate += ["--fields", bench / "replies.tsv"] if "fields" in rows else []
    head, out = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    head.write_text("".join(f"{json.dumps(row)}\n" for row in read(prepared / f"{rows}.jsonl")[:ROWS]))

    def assert_agrees(report):
        golds = (prepared / f"{name}-gold.jsonl" for name in (rows, rows.rpartition("-")[0]))
        assert_scored_alike(report, bench, head, next(gold for gold in golds if gold.exists()), out)

    report = json.loads(sfcw(*evaluate, *scorer).out)
    assert (report["leaks"], report["overridden"]) == (protocol == "paper", [])
    monkeypatch.chdir(home / "splits")
    assert sfcw("batch", head, "-o", out, *options, *scorer).status == 0
    assert_agrees(report)

    # Confidence with ties and gaps, which is where two scorers could differ.
    with_confidence = [row | {"confidence": number % 7 / 7 or None} for number, row in enumerate(read(out))]
    out.write_text("".join(f"{json.dumps(row)}\n" for row in with_confidence[:-3]))
    assert_agrees(json.loads(sfcw(*evaluate, "--predictions", out).out))


@pytest.mark.parametrize("name", ["zh-sense", "recent-en", "recent-zh-cited", "context-en", "context-zh"])
def test_a_users_files_are_scored_as_the_benchmark_scores_them(sfcw, bench, prepared, tmp_path, name):
    options = ["--scorer", "sfcw", "--fallback", "none"]
    head, gold, out = tmp_path / "in.jsonl", prepared / f"dev-{name}-gold.jsonl", tmp_path / "out.jsonl"
    head.write_text("".join(f"{json.dumps(row)}\n" for row in read(prepared / f"dev-{name}.jsonl")[:ROWS]))
    assert sfcw("batch", head, "-o", out, *options).status == 0
    for how in (options, ["--predictions", out]):
        report = json.loads(sfcw("eval", "--input", head, "--gold", gold, "--json", *how).out)
        assert_scored_alike(report, bench, head, gold, out)


def test_the_estimate_for_unannotated_synsets_leans_on_the_rows_without_a_translation(sfcw, prepared):
    options = ["--split", "dev", "--limit", ROWS, "--scorer", "sfcw", "--fallback", "none", "--json"]
    lines = json.loads(sfcw("eval", "synset-with-chinese", *options).out)["studies"]["translation"]["lines"]
    translated, others, estimate = (line["figures"]["strict"]["value"] for line in lines)
    share = (estimate - others) / (translated - others)
    assert 0.2 < share < 0.5 < lines[0]["rows"] / ROWS
    assert (lines[2]["label"], lines[2]["rows"]) == (f"estimate for unannotated synsets, {share:.0%} with", 76_224)


def test_the_paper_protocol_says_that_it_leaks_beside_the_published_figures(sfcw, bench, prepared):
    options = ["--split", "dev", "--limit", 20, "--fields", bench / "replies.tsv", "--study", "threshold"]
    text = sfcw("eval", "paper", *options).out
    assert "This protocol leaks" in text
    assert "66.51" in text
    assert "64.38" in text


def test_options_override_a_protocol_openly_and_settings_never(sfcw, prepared, home):
    (home / "settings.toml").write_text('[defaults]\nkb = "starter"\nbackend = "cilin"\nscorer = "sfcw"\n')
    run = ["eval", "word", "--split", "dev", "--limit", 20]
    report = json.loads(sfcw(*run, "--fallback", "none", "--json").out)
    assert (report["options"]["kb"], report["options"]["backend"], report["notes"]) == (["en-train.tsv"], "none", [])
    text = sfcw(*run, "--fallback", "none", "--kb", "babelsememe", "--backend", "none").out
    assert "overridden by --kb babelsememe." in text
    assert "has an entry for 20 of these rows" in text


def test_without_the_downloads_it_stops_with_the_repair(sfcw):
    outcome = sfcw("eval", "synset")
    assert (outcome.status, outcome.out) == (1, "")
    assert "sfcw data fetch babelsememe" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("synset fields", "pass --fields FILE"),
        ("paper --backend wordnet", "or an LLM as --backend"),
        ("chinese", "no protocol 'chinese'"),
        ("translated", "synonyms, hypernyms, translations, or an LLM"),
        ("--input rows.csv", "go with --gold"),
        ("word --pairs pairs.tsv", "--pairs takes only"),
        ("--limit 0", "at least 1"),
        ("word --gold mine.csv", "--gold takes the place"),
        ("word --fields fields.tsv", "--fields goes with"),
        ("word synset --predictions out.jsonl", "name only that one"),
        ("--predictions out.jsonl --study threshold", "predicts the rows again"),
        ("zh --study depth", "needs trees"),
        ("--plot picture.doc", "no format for 'picture.doc'"),
        ("--plot nowhere/picture.png", "there is no folder"),
        ("fields --write-splits out", "need --fields"),
        ("--write-splits out --limit 3", "takes only protocols"),
    ],
)
def test_a_wrong_call_is_refused_before_anything_is_fetched(sfcw, arguments, message):
    outcome = sfcw("eval", *arguments.split())
    assert outcome.status == 2
    assert message in outcome.err


def test_the_chinese_studies_stand_beside_the_papers_figures(sfcw, prepared):
    options = ["--scorer", "aspsw", "--study", "family", "--study", "alpha", "--study", "k"]
    report = json.loads(sfcw("eval", "zh", "--split", "dev", "--limit", 20, "--json", *options).out)
    family, alpha, k = ({line["label"]: line for line in table["lines"]} for table in report["studies"].values())
    assert {name: line["published"]["map"] for name, line in family.items()} == {
        "spwe": 56.1,
        "sps": 58.18,
        "spsw": 65.78,
        "aspsw": 67.74,
    }
    assert family["aspsw"]["figures"] == k["aspsw, 100"]["figures"] == report["figures"]
    assert family["spsw"]["figures"] == alpha["0.5"]["figures"] != alpha["0.1"]["figures"]
    assert k["spwe, 10"]["figures"] != k["spwe, 100"]["figures"]
