"""A lexicon of one's own, from the command line and from Python."""

import json
import shutil
import subprocess
import sys

import pytest
from support.wordnet import IDS

from sfcw import UserLexicon
from sfcw.errors import InputError

DOG, TOOL, FISH = "{livestock|牲畜}", "{tool|用具}", "{fish|鱼}"
WEATHER, COMPUTER = "{CloudMist|云雾}", "{computer|电脑:domain={internet|因特网}}"


@pytest.fixture
def mine(tmp_path):
    return UserLexicon(tmp_path / "mine.jsonl", "Ada")


@pytest.fixture
def lexicon(sfcw, mine):
    return lambda *arguments: sfcw("lexicon", *arguments, "--lexicon", mine.file)


@pytest.fixture
def synsets(write):
    return write("synsets.txt", f"{IDS['dog.n']}\tbn:00000001n\t={DOG}", f"{IDS['clamp.n']}\tbn:00000002n\t={TOOL}")


def trees(predictor, word):
    return [sense.kdml for sense in predictor.predict(word).senses]


def kept(mine):
    return [(sense.word, sense.kdml) for sense in mine.senses()]


def test_a_sense_is_added_to_those_of_the_knowledge_base(lexicon, mine, plain, table):
    added = lexicon("add", "cloud", "{computer:Domain={因特网}}", "-d", "remote servers", "--pos", "noun")
    assert (added.status, COMPUTER in added.out) == (0, True)
    predictor = plain(kb=table(("cloud", "n", WEATHER)), lexicon=mine.file)
    result = predictor.predict("cloud")
    assert [(sense.kdml, sense.origin) for sense in result.senses] == [(COMPUTER, "checked"), (WEATHER, "annotated")]
    assert (result.status, result.origin, result.kb) == ("known", "checked", ["mine.jsonl", "kb.tsv"])
    assert predictor.predict("cloud", "remote servers").status == "known"


def test_a_running_predictor_takes_a_sense_as_an_answer_and_as_evidence(mine, plain, table):
    predictor = plain(kb=table(("cat", "n", DOG), ("猫", "n", DOG)), lexicon=mine.file)
    assert predictor.predict("qzxv", synonyms=["zorb"]).status == "abstained"
    mine.add("zorb", TOOL)
    mine.add("鲩", FISH)
    assert [predictor.predict(word).kdml for word in ("zorb", "鲩", "猫")] == [TOOL, FISH, DOG]
    assert predictor.predict("qzxv", synonyms=["zorb"]).kdml == TOOL
    mine.remove("zorb")
    assert predictor.predict("zorb").status == "abstained"


@pytest.mark.parametrize("name", ["2", TOOL, "{tool}", IDS["clamp.n"]])
def test_a_sense_is_replaced_for_its_word_alone(lexicon, mine, plain, synsets, wordnet, name):
    assert lexicon("add", "dog", FISH, "--replaces", name, "--kb", synsets, "--thesaurus", wordnet).status == 0
    predictor = plain(kb=synsets, thesaurus=wordnet, lexicon=mine.file)
    assert (trees(predictor, "dog"), trees(predictor, IDS["clamp.n"])) == ([DOG, FISH], [TOOL])


def test_a_synset_is_replaced_for_all_its_words_and_is_no_more_evidence(lexicon, mine, plain, synsets, wordnet):
    assert lexicon("add", IDS["dog.n"], FISH, "--replaces", "1", "--kb", synsets, "--thesaurus", wordnet).status == 0
    predictor = plain(kb=synsets, thesaurus=wordnet, lexicon=mine.file)
    assert [trees(predictor, word) for word in ("dog", "hound", "bn:00000001n")] == [[FISH, TOOL], [FISH], [FISH]]
    combined = predictor.knowledge.lexicon("en")
    assert [combined.senses[number].kdml for number in combined.wordless] == [DOG]


def test_an_accepted_annotation_is_listed_once(mine, plain, table):
    mine.add("dog", TOOL, pos="n")
    senses = plain(kb=table(("dog", "n", DOG), ("dog", "n", TOOL)), lexicon=mine.file).predict("dog").senses
    assert [(sense.kdml, sense.origin) for sense in senses] == [(DOG, "annotated"), (TOOL, "checked")]


def test_a_few_trees_of_ones_own_are_not_forced_on_sets(mine, plain, write):
    mine.add("鲩", FISH)
    assert plain(kb=write("sets.txt", "医生", "人 医治"), lexicon=mine.file).predict("医生").kdml is None


def test_a_replacement_must_name_a_sense_of_the_word(lexicon, mine, table):
    outcome = lexicon("add", "dog", FISH, "--replaces", TOOL, "--kb", table(("dog", "n", DOG)))
    assert (outcome.status, "'dog' has no sense" in outcome.err, mine.senses()) == (1, True, [])


def test_a_correction_of_a_correction_still_replaces_the_first_sense(mine, plain, table):
    first = mine.add("dog", FISH, replaces=DOG)
    mine.add("dog", TOOL, replaces=first.sense.id)
    assert trees(plain(kb=table(("dog", "n", DOG)), lexicon=mine.file), "dog") == [TOOL]


@pytest.mark.parametrize(
    ("kdml", "message"),
    [
        ("{computr}", "'computr' is not among HowNet's sememes (did you mean computer|电脑"),
        ("{cure|医治}", "did you mean doctor|医治?"),
        ("{tool:domian={medical}}", "'domian' is not among HowNet's roles (did you mean domain?)"),
        ("{光}", "'光' fits several sememes"),
        ("{tool", "malformed KDML at character 6"),
        ("", "no tree"),
    ],
)
def test_a_tree_is_checked_as_it_comes_in(lexicon, mine, kdml, message):
    outcome = lexicon("add", "word", kdml)
    assert (outcome.status, message in outcome.err, mine.file.exists()) == (1, True, False)


def test_new_names_come_in_when_quoted_or_asked_for(lexicon):
    assert lexicon("add", "Juba", '{place:belong="South Sudan|南苏丹"}').status == 0
    assert lexicon("add", "qubit", "{quantum|量子}", "--keep-unknown").status == 0


def test_the_log_has_who_when_and_what_was_predicted(lexicon, mine):
    mine.add("carp", FISH, predicted=DOG, confidence=0.42)
    lexicon("add", "saw", TOOL, "--author", "Bo")
    lexicon("undo")
    log = [json.loads(line) for line in lexicon("log", "--json").out.splitlines()]
    assert [(each["action"], each["undone"]) for each in log] == [("add", False), ("add", True), ("undo", False)]
    assert (log[0]["by"], log[0]["predicted"], log[0]["confidence"], log[1]["by"]) == ("Ada", DOG, 0.42, "Bo")
    assert log[0]["time"].endswith("Z")
    assert len(lexicon("log", "saw").out.splitlines()) == 2
    assert lexicon("list").out.split() == [mine.senses()[0].id, "carp", FISH]


def test_any_change_can_be_undone(mine):
    carp, saw = mine.add("carp", DOG), mine.add("saw", TOOL)
    mine.add("carp", FISH, replaces=carp.sense.id)
    mine.remove(saw.sense.id)
    assert kept(mine) == [("carp", FISH)]
    mine.undo()
    mine.undo()
    assert kept(mine) == [("carp", DOG), ("saw", TOOL)]
    undone = mine.undo(carp.id)
    assert kept(mine) == [("saw", TOOL)]
    mine.undo(undone.id)
    assert kept(mine) == [("carp", DOG), ("saw", TOOL)]
    with pytest.raises(InputError, match="no change 'nonsense'"):
        mine.undo("nonsense")


def test_a_word_with_two_senses_is_removed_by_id(lexicon, mine):
    ids = [mine.add("dog", kdml).sense.id for kdml in (DOG, TOOL, DOG)]
    outcome = lexicon("remove", "dog")
    assert (outcome.status, f"{ids[0]}, {ids[1]}" in outcome.err) == (1, True)
    assert (lexicon("remove", ids[0]).status, kept(mine)) == (0, [("dog", TOOL)])


@pytest.mark.parametrize("ending", ["jsonl", "csv", "tsv", "xlsx", "parquet", "hownet"])
def test_an_export_comes_back_as_the_same_senses(lexicon, mine, tmp_path, ending):
    mine.add("cloud", COMPUTER, "remote, rented servers", pos="n")
    mine.add("鲩", FISH)
    out, copy = tmp_path / f"out.{ending}", UserLexicon(tmp_path / "copy.jsonl")
    assert lexicon("export", "-o", out).status == 0
    copy.import_table(out)
    assert copy.senses() == mine.senses()
    assert "--force" in lexicon("export", "-o", out).err


def test_no_other_file_is_written_to(sfcw, lexicon, mine, table):
    mine.add("saw", TOOL)
    assert lexicon("export", "-o", mine.file, "--force").status == 1
    other = table(("dog", "n", DOG))
    before = other.read_bytes()
    outcome = sfcw("lexicon", "add", "carp", FISH, "--lexicon", other)
    assert (outcome.status, "give it to --kb" in outcome.err, other.read_bytes()) == (1, True, before)
    assert kept(mine) == [("saw", TOOL)]


def test_a_line_that_was_cut_anywhere_harms_nothing(mine):
    mine.add("saw", TOOL)
    whole = mine.file.read_bytes()
    mine.add("鲩", FISH, 'a "carp"\n', confidence=0.5)
    line = mine.file.read_bytes().removeprefix(whole).rstrip()
    for length in range(len(line)):
        mine.file.write_bytes(whole + line[:length])
        assert kept(mine) == [("saw", TOOL)]
    mine.add("dog", DOG)
    assert kept(mine) == [("saw", TOOL), ("dog", DOG)]


def test_the_file_survives_an_editor(mine):
    mine.add("saw", TOOL)
    mine.add("carp", FISH)
    mine.file.write_bytes(b"\xef\xbb\xbf" + mine.file.read_bytes().replace(b"\n", b"\r\n\r\n").rstrip())
    mine.add("dog", DOG)
    assert [word for word, _ in kept(mine)] == ["saw", "carp", "dog"]


@pytest.mark.parametrize(("line", "message"), [("oops", "line 2: not a change"), ('{"format":3}', "upgrade sfcw")])
def test_a_line_that_cannot_be_read_is_named(lexicon, mine, line, message):
    mine.add("saw", TOOL)
    mine.file.write_bytes(mine.file.read_bytes() + f"{line}\n".encode())
    assert message in lexicon("list").err


WRITER = """
import sys
from sfcw import UserLexicon
mine = UserLexicon(sys.argv[1])
for number in range(int(sys.argv[3])):
    print(mine.add(f"{sys.argv[2]}{number}", "{tool}").sense.word, flush=True)
"""


def test_two_writers_and_a_kill_lose_nothing_that_was_acknowledged(mine):
    def start(prefix, count):
        return subprocess.Popen([sys.executable, "-c", WRITER, mine.file, prefix, count], stdout=subprocess.PIPE)

    with start("killed", "1000000") as killed, start("spared", "150") as spared:
        try:
            acknowledged = [writer.stdout.readline() for _ in range(40) for writer in (killed, spared)]
        finally:
            killed.kill()
        acknowledged += [*killed.stdout, *spared.stdout]
    words = {line.decode().strip() for line in acknowledged if line.endswith(b"\n")}
    assert (spared.returncode, len(words) >= 190) == (0, True)
    assert words <= {sense.word for sense in mine.senses()}


@pytest.fixture
def git(tmp_path):
    if not shutil.which("git"):
        pytest.skip("needs git")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    return lambda *arguments: subprocess.run(
        ["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True
    )


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("branches", [("main", "theirs"), ("theirs", "main")])
def test_a_removal_outlasts_a_merge_with_a_file_that_an_editor_saved(git, mine, mark, branches):
    git("init", "-b", "main")
    mine.add("saw", TOOL)
    mine.add("carp", FISH)
    git("add", mine.file, ".gitattributes")
    git("commit", "-m", "two")
    git("checkout", "-b", "theirs")
    mine.file.write_bytes(mark + mine.file.read_bytes().replace(b"\n", b"\r\n"))
    git("commit", "-am", "saved")
    git("checkout", "main")
    mine.remove("saw")
    git("commit", "-am", "removed")
    git("checkout", branches[0])
    git("merge", branches[1])
    assert (kept(mine), len(mine.log())) == ([("carp", FISH)], 3)


def test_branches_merge_in_git(git, mine):
    git("init", "-b", "main")
    mine.add("saw", TOOL)
    git("add", mine.file, ".gitattributes")
    git("commit", "-m", "saw")
    git("checkout", "-b", "theirs")
    mine.add("carp", FISH)
    mine.remove("saw")
    git("commit", "-am", "carp")
    git("checkout", "main")
    mine.add("dog", DOG)
    mine.add("carp", FISH)
    git("commit", "-am", "dog")
    git("merge", "theirs")
    assert kept(mine) == [("dog", DOG), ("carp", FISH)]


def test_both_sides_of_a_conflict_count(mine):
    mine.add("saw", TOOL)
    mine.add("carp", FISH)
    ours, theirs = mine.file.read_bytes().splitlines(keepends=True)
    mine.file.write_bytes(b"<<<<<<< HEAD\n" + ours + b"=======\n" + theirs + b">>>>>>> theirs\n")
    assert kept(mine) == [("saw", TOOL), ("carp", FISH)]


def test_a_file_of_the_first_format_opens(write):
    start = '{"format":1,"time":"2027-01-02T12:00:00Z","by":"Ada",'
    file = write(
        "old.jsonl",
        start + '"id":"a1","action":"add","sense":{"word":"saw","kdml":"{tool|用具}","lang":"en"}}',
        start + '"id":"a2","action":"add","sense":{"word":"鲩","kdml":"{fish|鱼}","lang":"zh","pos":"n"}}',
        start + '"id":"a3","action":"remove","target":"bf8dbd1ed7"}',
    )
    assert kept(UserLexicon(file)) == [("鲩", FISH)]


def test_a_replaced_senses_id_is_refused_with_what_stands_in_its_place(lexicon, mine, plain, table):
    kb = table(("dog", "n", DOG))
    listed = plain(kb=kb).predict("dog").sense
    first = mine.add("dog", FISH, replaces=listed).sense
    mine.add("dog", WEATHER, replaces=first.id)
    for name in (listed, f"en:dog:{first.id}"):
        outcome = lexicon("add", "dog", TOOL, "--replaces", name, "--kb", kb)
        assert (outcome.status, WEATHER in outcome.err, kept(mine)) == (1, True, [("dog", WEATHER)])


def test_a_tree_that_two_senses_have_names_neither(lexicon, mine, plain, table):
    kb = table(("bank", "n", TOOL), ("bank", "v", TOOL))
    outcome = lexicon("add", "bank", FISH, "--replaces", TOOL, "--kb", kb)
    assert (outcome.status, mine.senses()) == (1, [])
    assert [sense.sense in outcome.err for sense in plain(kb=kb).predict("bank").senses] == [True, True]


def test_a_word_is_removed_only_as_it_is_spelt(mine):
    mine.add("Polish", DOG)
    mine.add("polish", TOOL)
    mine.remove("polish")
    with pytest.raises(InputError, match="Polish"):
        mine.remove("polish")
    assert kept(mine) == [("Polish", DOG)]


@pytest.mark.parametrize("name", ["我的 [v2] 词典.jsonl", "#a b!.jsonl"])
def test_git_is_told_to_merge_a_lexicon_of_any_name(git, tmp_path, name):
    git("init")
    UserLexicon(tmp_path / name).add("saw", TOOL)
    assert git("check-attr", "merge", name).stdout.endswith(b"union\n")


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf", b"<<<<<<< HEAD\n"])
def test_no_output_replaces_a_lexicon(sfcw, mine, write, tmp_path, mark):
    mine.add("saw", TOOL)
    mine.file.write_bytes(before := mark + mine.file.read_bytes())
    UserLexicon(other := tmp_path / "other.jsonl").add("carp", FISH)
    for command in (["batch", write("words.txt", "dog")], ["lexicon", "export"]):
        outcome = sfcw(*command, "-o", mine.file, "--force", "--kb", "starter", "--lexicon", other)
        assert (outcome.status, "is a lexicon" in outcome.err, mine.file.read_bytes()) == (1, True, before)


def test_undo_says_when_the_change_was_someone_elses(lexicon):
    lexicon("add", "saw", TOOL, "--author", "Bo")
    assert ", by Bo: added" in lexicon("undo", "--author", "Ada").out
