import gzip
import struct
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.processes import run_sfcw

from sfcw import Predictor
from sfcw.errors import DataError, InputError
from sfcw.vectors import open_vectors
from sfcw.vectors.memory import RememberingVectors
from sfcw.vectors.onnx import OnnxVectors

WORDS = {"dog": [1, 0, 0.5], "Ice_Cream": [0, -2, 0.25], "医": [0, 1, 0], "生": [3, 0, 0]}


def as_text(words):
    return "".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in words.items())


def as_binary(words, end=b"\n"):
    rows = (word.encode() + b" " + struct.pack("<3f", *vector) + end for word, vector in words.items())
    return f"{len(words)} 3\n".encode() + b"".join(rows)


FORMS = {
    "glove.txt": as_text(WORDS).encode(),
    "word2vec.vec": f"4 3\n{as_text(WORDS)}".replace("\n", " \n").encode(),
    "windows.txt": f"4 3\n{as_text(WORDS)}\n".replace("\n", "\r\n").encode("utf-8-sig"),
    "tabs.txt": as_text(WORDS).replace(" ", "\t").encode(),
    "word2vec.bin": as_binary(WORDS),
    "gensim.bin": as_binary(WORDS, end=b""),
}


@pytest.fixture
def load(tmp_path):
    def load_bytes(name, content):
        (tmp_path / name).write_bytes(content)
        return open_vectors(str(tmp_path / name), offline=True)

    return load_bytes


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_vectors(load, name, zipped):
    vectors = load(f"{name}.gz", gzip.compress(FORMS[name])) if zipped else load(name, FORMS[name])
    assert vectors.encode(list(WORDS)).tolist() == list(WORDS.values())


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    words=st.dictionaries(
        st.text("abZ9.#", min_size=1), st.lists(st.floats(-8, 8, width=32), min_size=3, max_size=3), min_size=1
    )
)
def test_any_vectors_are_read_back_exactly(load, words):
    assert load("any.txt", as_text(words).encode()).encode(list(words)).tolist() == list(words.values())


def test_a_word_is_found_in_another_spelling_or_by_its_parts(load):
    vectors = load("glove.txt", FORMS["glove.txt"])
    expected = [WORDS["Ice_Cream"], WORDS["dog"], [3, 1, 0], [0, 0, 0]]
    assert vectors.encode(["ice cream", "Big dog", "醫生", "cat"]).tolist() == expected
    assert vectors.recognises("DOG")
    assert not vectors.recognises("cat")


@pytest.mark.parametrize(("word", "gap"), [(". . .", " "), ("hot dog", " "), ("1\xa02", " "), ("Windows 7", "\t")])
def test_a_word_may_hold_spaces(load, word, gap):
    assert load("glove.txt", f"dog 1 0\n{word}{gap}3 4\n".encode()).encode([word]).tolist() == [[3, 4]]


def test_numbers_that_are_not_finite_count_as_zero(load):
    assert load("glove.txt", b"dog nan inf 1\n").encode(["dog"]).tolist() == [[0, 0, 1]]


@pytest.mark.parametrize("line", ["cat 1 2", "cat 1 two 3", "cat", "cat 0,5 1 2", "cat 0.5 1 2 3", "cat\t1\t2\t3\t4"])
def test_a_bad_line_is_reported_by_number(load, line):
    with pytest.raises(InputError, match=r"glove\.txt, line 3: expected a word and then 3 numbers"):
        load("glove.txt", f"dog 1 2 3\n\n{line}\nfox 1 2 3\n".encode())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.txt", b"", "has no vectors"),
        ("words.txt", b"dog\ncat\n", "line 1"),
        ("cut.bin", as_binary(WORDS)[:-5], "ends inside vector 4 of 4"),
        ("model.bin", b"\xba\x16\x4f\x2f\x0c\0\0\0", r"is a fastText model.*its \.vec file will do"),
        ("plain.gz", FORMS["glove.txt"], "not a word2vec or GloVe file"),
        ("cut.gz", gzip.compress(FORMS["glove.txt"], mtime=0)[:-12], "not a word2vec or GloVe file"),
        ("damaged.gz", gzip.compress(b"", mtime=0)[:10] + b"\xff" * 20, "not a word2vec or GloVe file"),
    ],
)
def test_a_broken_file_is_refused(load, name, content, message):
    with pytest.raises(InputError, match=message):
        load(name, content)


def test_a_missing_file_is_not_taken_for_a_model():
    with pytest.raises(InputError, match="no vector file"):
        open_vectors("glove.6B.txt", offline=True)


def test_a_changed_file_is_read_again(load):
    load("glove.txt", b"dog 1 2\n")
    assert load("glove.txt", b"dog 3 4.5\n").encode(["dog"]).tolist() == [[3, 4.5]]


def test_a_model_that_the_user_named_is_not_done_without(starter):
    with pytest.raises(DataError, match="not downloaded"):
        Predictor(**starter, vectors="Xenova/not-a-model").predict("tree doctor")


def test_without_the_default_model_there_is_a_result_and_a_warning(starter, home, tmp_path):
    (home / "settings.toml").unlink()
    arguments = ("predict", "eye doctor", "--kb", "starter", "--offline", "--json")
    done = run_sfcw(*arguments, HF_HOME=tmp_path, HF_HUB_CACHE=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Going on without embeddings" in done.stderr
    assert "predicted without embeddings" in done.stdout
    assert '"predicted"' in done.stdout


def test_a_models_vector_does_not_depend_on_its_batch(minilm):
    model, texts = open_vectors(minilm, offline=True), ["dog", "a person who treats teeth", "word " * 500]
    assert np.array_equal(model.encode(texts), [model.encode([text])[0] for text in texts])


class Lengths:
    name, version, reads_sentences = "lengths", "1", True

    def encode(self, texts):
        return np.array([[len(text), 1234.5] for text in texts], np.float32)


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: whole[:5000],
        lambda whole: whole[::-1],
        lambda whole: whole.replace(struct.pack("f", 1234.5), b"oops"),
    ],
)
def test_remembered_vectors_that_are_damaged_are_made_again(home, damage):
    expected = RememberingVectors(Lengths()).encode(["dog", "puppy"]).tolist()
    (file,) = home.glob("indexes/*.vectors")
    file.write_bytes(damage(file.read_bytes()))
    assert RememberingVectors(Lengths()).encode(["dog", "puppy"]).tolist() == expected == [[3, 1234.5], [5, 1234.5]]


def test_adding_a_row_embeds_only_that_row(minilm, write, monkeypatch):
    texts, encode = [], OnnxVectors.encode
    monkeypatch.setattr(OnnxVectors, "encode", lambda self, batch: texts.extend(batch) or encode(self, batch))

    def embedded_for(*words):
        texts.clear()
        kb = write("kb.tsv", "word\tkdml", *(f"{word}\t{{animal|兽}}" for word in words))
        Predictor(kb=kb, vectors=minilm, backend="none", scorer="aspsw", offline=True).predict("puppy")
        return set(texts) - {"puppy"}

    assert embedded_for("dog", "cat") == {"dog", "cat"}
    assert embedded_for("dog", "cat") == set()
    assert embedded_for("dog", "fox", "cat") == {"fox"}


def test_the_senses_that_notes_add_are_predicted_without_running_the_model(real_data, home, minilm, monkeypatch):
    (home / "settings.toml").unlink()
    predictor = Predictor()
    predictor.prepare("en", contexts=False)
    monkeypatch.delattr(OnnxVectors, "encode")
    results = predictor.predict_many(["crowdfunding", "cloud", "troll"], explain=True)
    assert all(any(":+" in sense.sense and sense.kdml for sense in result.senses) for result in results)


def test_a_model_that_failed_to_load_is_tried_again(minilm):
    code = f"""
import onnxruntime, pytest
from sfcw.vectors import open_vectors
model, session = open_vectors({minilm!r}, offline=True), onnxruntime.InferenceSession
del onnxruntime.InferenceSession
with pytest.raises(AttributeError):
    model.encode(["no table has this"])
onnxruntime.InferenceSession = session
assert model.encode(["no table has this"]).any()
"""
    subprocess.run([sys.executable, "-c", code], check=True)
