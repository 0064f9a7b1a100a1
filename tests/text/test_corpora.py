"""Each kind of file that `tag` reads or refuses. Reading needs no spaCy."""

import html
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sfcw import SfcwError
from sfcw.settings.options import Options
from sfcw.text.corpus import Corpus
from sfcw.text.readers.markup import html_pieces, markdown_pieces
from sfcw.text.readers.pieces import passages_of

SEMEVAL = """<?xml version="1.0" encoding="UTF-8"?>
<corpus lang="en"><text id="d7">
<sentence id="d7.s0"><wf lemma="café" pos="X">café</wf><wf lemma="&amp;" pos="CONJ">&amp;</wf>
<instance id="d7.s0.t0" lemma="child" pos="NOUN">Children</instance> <instance id="d7.s0.t1" lemma="eat"
 pos="VERB"> ate </instance><instance id="d7.s0.t2" lemma="ice_cream" pos="NOUN">ice cream</instance></sentence>
</text></corpus>
"""
SRT = """1
00:00:01,000 --> 00:00:02,000
<i>Children ate ice</i>

2
00:00:02,000 --> 00:00:03,000
{\\an8}<font color="red">cream.</font>

3
00:00:04,000 --> 00:00:05,000
你好
医生来了
- Go &amp; eat
"""
VTT = """WEBVTT

intro
00:01.000 --> 00:02.000 align:start
<v Ann>Children <00:01.500>ate ice

NOTE not spoken

next
00:02.000 --> 00:03.000
cream.
"""
ASS = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,not spoken
Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,Default
Dialogue: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,{\\i1}Children{\\i0} ate ice\\Ncream.
"""
HTML = """<!DOCTYPE html><html><head><title>Lunch</title><style>p { color: red }</style></head>
<body><script>if (a < b) go()</script><!-- no --><p class="x">Chil<b>dren</b> ate
   ice&nbsp;cream <code>rm x</code>&amp; left.<ul><li>ice<li><ruby>医<rt>yi</ruby>生</ul><pre>skip</pre>
"""
MARKDOWN = """---
title: skip
---
# 医生 *来了*

Children [ate](https://example.org/skip) **ice
cream** `skip` ![skip](a.png)&amp; left.

```python
skip()
```

| ice | cream |
|---|---|

<div>Go</div>
"""


def read(folder, name, content, **keywords):
    file = folder / name
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(Corpus(file, name, Options(), **keywords).passages())


def tagged(sfcw, folder, name, content, *options):
    (folder / name).write_text(content, "utf-8")
    outcome = sfcw("tag", name, *options)
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def assert_placed(passages, source):
    for passage in passages:
        for character, (start, end) in zip(passage.text, passage.places, strict=True):
            assert character.isspace() or character in html.unescape(source[start:end])


@pytest.mark.parametrize(
    ("name", "source", "prose"),
    [
        ("a.srt", SRT, ["Children ate ice cream.", "你好", "医生来了", "- Go & eat"]),
        ("a.vtt", VTT, ["Children ate ice cream."]),
        ("a.ass", ASS, ["Default", "Children ate ice cream."]),
        ("a.html", HTML, ["Lunch", "Children ate ice cream & left.", "ice", "医生"]),
        ("a.md", MARKDOWN, ["医生 来了", "Children ate ice cream & left.", "ice", "cream", "Go"]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
@pytest.mark.parametrize("named", [True, False])
def test_markup_is_left_out_and_each_character_keeps_its_place(folder, name, source, prose, named):
    found = read(folder, name if named else "a.txt", source.replace("\n", "\r\n").encode("utf-16"))
    assert [" ".join(passage.text.split()) for passage in found] == prose
    assert_placed(found, source)


_SCRAPS = ["<p>", "</p>", "<b>", "<", ">", "&amp;", "&", "&#x533b;", "医", "é", "go", " ", "\n", "\n\n", "*", "`", "\t"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*_SCRAPS, "[", "](u)", "# ", "> ", "    ", "<!--", "<script>"])).map("".join))
def test_offsets_hold_in_any_markup(source):
    assert_placed(passages_of(html_pieces(source)), source)
    assert_placed(passages_of(markdown_pieces(source)), source)


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        ("a.jsonl", '{"id": "a", "x": [1], "text": " Go, eat."}\n\n{"Text": "\\u533b\\u751f", "id": 7}\n', {}),
        ("a.txt", '[{"id": "a", "body": " Go, eat."},\n {"id": 7, "body": "医生"}]', {}),
        ("a.csv", 'My corpus\n\nID,label,Text\na,1," Go, eat."\n,,\n8,0,\n7,0,医生\n', {}),
        ("a.txt", "id;review\na; Go, eat.\n7;医生\n", {}),
        ("a.tsv", "key\ttext\tsaid\na\tno\t Go, eat.\n7\tno\t医生\n", {"text": "said", "id": "key"}),
        ("a.txt", "x\tx\na\t Go, eat.\n7\t医生\n", {"text": "#2", "id": "#1"}),
        ("a.txt", "a\t Go, eat.\n7\t医生\n", {"text": "2", "id": "1"}),
    ],
)
def test_a_table_gives_only_its_texts_each_with_its_id(folder, name, content, columns):
    found = read(folder, name, content, columns=columns)
    assert [(each.document, each.start, each.text) for each in found] == [("a", 0, " Go, eat."), ("7", 0, "医生")]


def test_workbooks_and_parquet_are_tables_and_a_row_without_an_id_has_its_number(folder):
    frame = pytest.importorskip("pandas").DataFrame({"label": [1, 0], "text": ["Go.<br />Eat.", "医生"]})
    for name, save in (("a.xlsx", frame.to_excel), ("a.parquet", frame.to_parquet), ("a.csv", frame.to_csv)):
        save(folder / name)
        found = read(folder, name, (folder / name).read_bytes())
        assert [(each.document, each.start, each.text) for each in found] == [
            *(("1", 0, "Go."), ("1", 9, "Eat."), ("2", 0, "医生"))
        ]


@pytest.mark.parametrize(
    "source",
    [
        "The/DT children/NNS have/VBP eaten/VBN ice/NN cream/NN ./.\n",
        "The_DT children_NNS have_VBP eaten_VBN ice_NN cream_NN ._.\n",
        "\tThe/at children/nns have/hv eaten/vbn ice/nn-tl cream/nn ./.\n",
        "The/DET children/NOUN have/AUX eaten/VERB ice/NOUN cream/NOUN ./PUNCT\n",
    ],
)
def test_tagged_english_keeps_its_tags(sfcw, folder, source):
    words = tagged(sfcw, folder, "a.txt", source)
    assert [(word["text"], word["pos"]) for word in words] == [("children", "n"), ("eaten", "v"), ("ice cream", "n")]
    assert [source[slice(*piece)] for piece in words[-1]["pieces"]] == ["ice", "cream"]


@pytest.mark.parametrize(
    "source",
    ["19980101-01-001-002/m  这/r  [老/a  医生/n]nt  很/d  难/v  。/w\n", "这_DT 老_JJ 医生_NN 很_AD 难_VV 。_PU\n"],
)
def test_tagged_chinese_keeps_its_tags(sfcw, folder, source):
    words = tagged(sfcw, folder, "a.txt", source)
    assert [(source[word["start"] : word["end"]], word["pos"], word["lang"]) for word in words] == [
        *(("老", "a", "zh"), ("医生", "n", "zh"), ("很", "r", "zh"), ("难", "v", "zh"))
    ]


def test_semevals_instances_keep_their_ids_and_places(sfcw, folder):
    words = tagged(sfcw, folder, "a.xml", SEMEVAL)
    assert [(w["document"], w["id"], w["lemma"], SEMEVAL[w["start"] : w["end"]]) for w in words] == [
        ("d7", "d7.s0.t0", "child", "Children"),
        ("d7", "d7.s0.t1", "eat", "ate"),
        ("d7", "d7.s0.t2", "ice cream", "ice cream"),
    ]


def test_a_treebank_tells_its_language(folder, caplog):
    words = ["Le", "médecin", "a", "mangé", "une", "pomme", "dans", "le", "jardin", "avec", "ses", "enfants"]
    lines = "".join(f"{n}\t{word}\t_\tNOUN\t_\t_\t_\t_\t_\t_\n" for n, word in enumerate(words, 1))
    found = read(folder, "a.conllu", f"# newdoc id = one\n{lines}\n1\tשלום\t_\tNOUN\t_\t_\t_\t_\t_\t_\n")
    assert [(each.lang, each.document, bool(each.untagged)) for each in found] == [
        ("fr", "one", False),
        ("he", "one", True),
    ]
    assert "is read as French" in caplog.text


@pytest.mark.parametrize(
    "prose",
    [
        "Yes, he said\nNo, she said\n",
        "\tIt was late.\n\tShe left.\n\tHe stayed.\n",
        "and/or he/she 1/2\n",
        "# 1 fan\nWe like <b> tags, and a_b names.\n",
        '["Go," he said.] She went.\n',
        "[Music] Go on.\n",
        "<Ann> hello\n<Bob> hi\n",
        "他来了,我走了\n她笑了,我哭了\n",
    ],
)
def test_prose_that_resembles_a_format_is_prose(folder, prose):
    assert "".join(each.text for each in read(folder, "a.txt", prose)).split() == prose.split()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"%PDF-1.7\n\xe2\xe3", "is a PDF"),
        ("a.txt", "{\\rtf1 Go}", "in RTF"),
        ("a.txt", '<?xml version="1.0"?><TEI><s>Go</s></TEI>', "XML, but not SemEval's"),
        ("a.txt", "\\documentclass{article}\n", "LaTeX"),
        ("a.txt", "( (S (NP (NN Ice))))\n", "a treebank in brackets"),
        ("a.txt", "Ann NNP B-PER\nate VBD O\n" * 4, "a word a line"),
        ("a.txt", "Ann\tNNP\nate\tVBD\n.\t.\n\n" * 2, "a word a line"),
        ("a.py", "x = 1\n", "a program"),
        ("a.xml", SEMEVAL[:-12], "line 6: not well-formed XML"),
        ("a.xml", SEMEVAL.replace("<corpus", '<!DOCTYPE c [<!ENTITY a "b">]><corpus'), "line 2: entities"),
        ("a.srt", "Just words.\n", "cannot be read as subtitles"),
        ("a.csv", "x,y\n1,Go\n", "no column of text among 'x', 'y'; name it with --column text="),
        ("a.txt", "sport\tHe ran.\nfood\tShe ate.\nfood\tWe ate.\n", "text=2 if there is no header"),
        ("a.csv", "body,review\na,b\n", "any of 'body', 'review' could be the text"),
        ("a.csv", "id,text\n1,Go\n2,Go, eat\n", "line 3: more cells"),
        ("a.jsonl", '{"text": "Go"}\n{"text": \n', "line 2: not a line of JSON"),
        ("a.jsonl", '// exported\n{"text": "Go"}\n', "line 1: not a line of JSON"),
        ("a.jsonl", '{"text": "Go"}\n{"id": 5}\n', "line 2: the row has no text"),
        ("a.txt", "from os import path\nx = 1\n", "a program"),
        ("a.json", '{\n "data": []\n}', "no list of texts"),
        ("a.jsonl", '{"text": ["Go"]}\n', "line 1: the row has no text"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_is_refused_by_name(folder, name, content, message):
    with pytest.raises(SfcwError, match=message):
        read(folder, name, content)


def test_a_lone_column_with_an_unknown_heading_says_how_it_is_read(folder, caplog):
    content = "abstract\nDogs bark.\n"
    assert [passage.text for passage in read(folder, "a.csv", content, columns={"text": "#1"})] == ["Dogs bark."]
    assert not caplog.text
    assert [passage.text for passage in read(folder, "a.csv", content)] == ["abstract", "Dogs bark."]
    assert "The first row, 'abstract', is read as a text; if it is a heading, give --column text=#1" in caplog.text


def test_a_word_document_is_not_taken_for_a_workbook(sfcw, folder):
    with zipfile.ZipFile(folder / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", "<w/>")
    outcome = sfcw("tag", "a.docx")
    assert (outcome.status, outcome.out, "is a Word document" in outcome.err) == (1, "", True)


def test_tags_that_never_close_are_text():
    assert "".join(piece.text for piece in html_pieces("<p>" + "<a " * 50_000)) == "<a " * 50_000


def test_a_stated_format_overrules_the_guess(folder):
    assert [each.text for each in read(folder, "a.csv", "x,y\n", stated_format="text")] == ["x,y\n"]


def test_help_offers_only_what_applies(sfcw):
    assert sfcw("tag", "in.conllu", "--explain").status == 2


@pytest.mark.parametrize(
    ("name", "content", "prose"),
    [
        ("a.md", "From US$5 for bread to US$20.", None),
        ("a.md", "It costs $5 and a room 20$ a night.", None),
        ("a.md", "So $2x + y$ is $a$ sum.", "So is sum."),
        ("a.csv", "text\nI paid a<b and left &amp; then c>d", "I paid a<b and left & then c>d"),
        ("a.csv", "text\nOne<br>Type <your name> <a href=x>here</a>", "One Type <your name> here"),
        ("a.html", "<p>Use <code>x</p><p>The rest.</p>", "Use The rest."),
        ("a.txt", "Type this.\nfrom os import path\nThen run it.", None),
        ("a.txt", "<John> hello </b>", None),
        ("a.txt", '["Hello," she said, "come in."]', None),
    ],
)
def test_prose_that_resembles_markup_is_kept(folder, name, content, prose):
    assert " ".join(each.text for each in read(folder, name, content)).split() == (prose or content).split()


def test_a_row_without_an_id_takes_no_other_rows(folder):
    assert [each.document for each in read(folder, "a.csv", "id,text\n,Go\n1,Eat\n")] == ["row 1", "1"]
