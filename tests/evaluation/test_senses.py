"""Answers that name one sense, several files of predictions, translations, and word pairs."""

import json

import pytest

HUMAN, TOOL, WATER = "{human|人}", "{tool|用具}", "{water|水}"
DOCTOR = "{human|人:domain={medical|医}}"
KNOWLEDGE = f"word,kdml\nhammer,{TOOL}\nmallet,{TOOL}\nperson,{HUMAN}\ndoctor,{DOCTOR}\nrain,{WATER}\n锤子,{TOOL}\n"
LOCAL = ("--kb", "kb.csv", "--scorer", "sfcw", "--fallback", "none", "--backend", "none")


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    def rows_or_text(name, content):
        lines = (
            content
            if isinstance(content, str)
            else (json.dumps({"id": n} | row) + "\n" for n, row in enumerate(content))
        )
        (tmp_path / name).write_text("".join(lines), "utf-8")
        return name

    monkeypatch.chdir(tmp_path)
    rows_or_text("kb.csv", KNOWLEDGE)
    return rows_or_text


def values(figures):
    return {name: round(figure["value"], 1) for name, figure in figures.items() if name != "abstained"}


@pytest.mark.parametrize(
    ("answers", "predictions", "expected"),
    [
        (
            [{"root": "人", "sememes": ["人", "医"]}] * 2,
            [{"kdml": HUMAN, "sememes": ["人", "医"]}, {"kdml": TOOL}],
            {"root": 50, "tree_f1": 33.3, "set_f1": 50},
        ),
        (
            [{"roots": ["tool|用具", "human|人"]}, {"roots": "tool, human"}, *[{"roots": ["水"]}] * 2],
            [{"kdml": DOCTOR, "confidence": 0.8}, {"kdml": TOOL}, {"kdml": TOOL, "confidence": 0.9}, {"kdml": TOOL}],
            {"root": 50, "sure_right": 25, "sure_wrong": 25},
        ),
        (
            [{"synsets": ["wn:02084071n", "wn:10114209n"]}, {"synsets": "02084071-n"}],
            [{"synset": "wn:10114209n"}, {"synset": "wn:10114209n"}],
            {"synset": 50},
        ),
    ],
)
def test_each_kind_of_answer_has_its_own_figures(sfcw, write, answers, predictions, expected):
    outcome = sfcw("eval", "--gold", write("gold", answers), "--predictions", write("out", predictions), "--json")
    assert values(json.loads(outcome.out)["figures"]) == expected


def test_inputs_and_answers_come_in_one_file_or_two(sfcw, write):
    one = write("one.csv", "Thing,roots\ndoctor,human\nrain,tool\n")
    inputs, answers = (
        write("in.csv", "id,Thing\nb,doctor\na,rain\n"),
        write("gold.csv", "id,roots\na,tool\nb,human\nc,水\n"),
    )
    for files in (["--gold", one], ["--gold", answers, "--input", inputs]):
        report = json.loads(sfcw("eval", *files, "--column", "word=Thing", "--json", *LOCAL).out)
        assert (report["rows"], values(report["figures"])) == (2, {"root": 50, "sure_right": 50, "sure_wrong": 50})
    hidden = json.loads(sfcw("eval", *files, "--column", "word=Thing", "--json", "--ignore-known", *LOCAL).out)
    assert (report["leaks"], hidden["leaks"], values(hidden["figures"])["root"]) == (True, False, 0)


@pytest.mark.parametrize(
    ("inputs", "answers", "message"),
    [
        ("id,word\nz,rain\n", "id,roots\na,水\n", "in.csv, line 2: gold.csv has no answer for the id 'z'"),
        ("word,pos\nrain,n\n", "id,roots\na,水\n", "in.csv, line 2: the row has no `id`"),
        ("id,word\na,rain\n", "id,roots\na,水\na,人\n", "gold.csv, line 3: an earlier row has another answer"),
        ("id,word\na,rain\nb,dew\n", "id,roots,sememes\na,水,\nb,,水\n", "different kinds of answer"),
    ],
)
def test_inputs_and_answers_that_do_not_fit_are_refused(sfcw, write, inputs, answers, message):
    assert message in sfcw("eval", "--input", write("in.csv", inputs), "--gold", write("gold.csv", answers), *LOCAL).err


def test_a_malformed_tree_scores_zero(sfcw, write):
    predictions = write(
        "out", [{"kdml": TOOL}, {"kdml": "{tool|用具", "sememes": ["用具"]}, {"kdml": 3}, {"kdml": TOOL}]
    )
    outcome = sfcw("eval", "--gold", write("gold", [{"kdml": TOOL}] * 4), "--predictions", predictions, "--json")
    report = json.loads(outcome.out)
    assert (outcome.status, set(values(report["figures"]).values()), report["figures"]["abstained"]["value"]) == (
        0,
        {50},
        0,
    )
    assert "score zero: 2. The first: row 1, malformed KDML" in report["notes"][-1]


def test_each_further_file_is_compared_with_the_first_row_by_row(sfcw, write):
    right = {"first": range(10), "more": range(12), "others": range(8, 20)}
    command = ["eval", "--gold", write("gold", [{"kdml": TOOL}] * 20)]
    for name, rows in right.items():
        command += ["--predictions", write(name, [{"kdml": TOOL if n in rows else HUMAN} for n in range(20)])]
    report = json.loads(sfcw(*command, "--json").out)
    more, others = report["comparisons"]
    assert (report["figures"]["root"]["value"], more["name"], more["figures"]) == (50, "more", others["figures"])
    assert more["gain"]["root"] == {"value": 10, "margin": pytest.approx(209.3 * (0.09 / 19) ** 0.5, abs=0.01)}
    assert others["gain"]["root"] == {"value": 10, "margin": pytest.approx(209.3 * (0.89 / 19) ** 0.5, abs=0.01)}
    assert "10.0 ±14.4" in sfcw(*command).out


def test_rows_with_and_without_a_translation_are_scored_apart(sfcw, write):
    rows = [
        {"word": "gavel", "synonyms": "hammer", "translations": "木槌, 锤子", "kdml": TOOL},
        {"word": "dew", "synonyms": "hammer", "translations": "露水", "kdml": WATER},
        {"word": "vet", "synonyms": "person", "kdml": HUMAN},
    ]
    report = json.loads(sfcw("eval", "--gold", write("gold", rows), "--study", "translation", "--json", *LOCAL).out)
    lines = report["studies"]["translation"]["lines"]
    assert [(line["label"], line["rows"], values(line["figures"])["root"]) for line in lines] == [
        *(("with", 1, 100), ("without", 2, 50))
    ]


def test_rows_may_be_in_any_language(sfcw, real_data, write):
    options = ["--lang", "fr", "--kb", "babelsememe", "--scorer", "sfcw", "--fallback", "none", "--json"]
    report = json.loads(sfcw("eval", "--gold", write("gold.csv", "word,synsets\nchien,dog.n.01\n"), *options).out)
    assert (values(report["figures"]), report["options"]["lang"]) == ({"synset": 100}, "fr")


PAIRS = [("hammer", "mallet", 9.5), ("doctor", "person", 6), ("rain", "qzxv", 7)]


@pytest.mark.parametrize(
    ("header", "line", "options"),
    [
        ("", "{}\t{}\t{}", []),
        ("# rated by a model\n", "{} {} {}", []),
        ("id,Word 1,Word 2,POS,Mean,SD\n", "1,{},{},N,{},0.5", []),
        ("Score,a,b,n\n", "{2},{0},{1},13", []),
        ("word1;word2;n;mean\n", "{};{};13;{}", ["--column", "score=mean"]),
    ],
)
def test_word_pairs_are_scored_by_spearman(sfcw, write, header, line, options):
    pairs = write("pairs.txt", header + "".join(line.format(*pair) + "\n" for pair in PAIRS))
    outcome = sfcw("eval", "--pairs", pairs, "--json", *options, *LOCAL)
    report = json.loads(outcome.out)
    # The ranks are 3, 2, 1 against 3, 1, 2.
    assert (outcome.status, report["rows"], values(report["figures"])) == (0, 3, {"spearman": 50})
    assert "taken as similarity 0: 1" in report["notes"][0]


@pytest.mark.parametrize(
    ("pairs", "message"),
    [("a,b,1\nc,d,high\n", "pairs.csv, row 2: expected words in columns 1 and 2"), ("a,b\nc,d\n", "needs rows of two")],
)
def test_bad_pairs_are_refused(sfcw, write, pairs, message):
    assert message in sfcw("eval", "--pairs", write("pairs.csv", pairs), *LOCAL).err
