"""A tiny WordNet in the real file format, to be given as `--thesaurus`."""

import zipfile
from collections import Counter, defaultdict

# name: (words, gloss, links). A word's senses are in this order.
SYNSETS = {
    "animal.n": ("animal beast", "a living thing that moves", {}),
    "dog.n": ("dog hound pooch", "a tame animal that barks", {"@": ["animal.n"]}),
    "puppy.n": ("puppy", "a young dog", {"@": ["dog.n"]}),
    "mouse.n": ("mouse", "a small rodent", {"@": ["animal.n"]}),
    "tool.n": ("tool implement", "a thing that helps with work", {}),
    "clamp.n": ("clamp dog", "a metal device that grips timber", {"@": ["tool.n"]}),
    "porcelain.n": ("porcelain china", "fine white pottery", {"@": ["tool.n"]}),
    "country.n": ("country", "the land of one nation", {}),
    "China.n": ("China", "a large nation of Asia", {"@i": ["country.n"]}),
    "chase.v": ("chase dog", "go after in order to catch", {}),
    "game.n": ("game", "a contest with rules", {}),
    "game.a": ("game", "willing to face danger", {}),
    "helium.n": ("helium He", "a very light gas", {}),
    "WHO.n": ("WHO", "an agency for health", {}),
    "can.n": ("can tin", "a metal container for food", {}),
    "Banks.n": ("Banks", "a botanist", {}),
    "bank.n": ("bank", "the edge of a river", {}),
    "big.a": ("big", "of great size", {"&": ["huge.s"]}),
    "huge.s": ("huge big", "very great in size", {"&": ["big.a"]}),
    "fast.r": ("fast", "at speed", {}),
}
_FILES = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
_HEADER = "  1 WordNet 3.0 Copyright: a miniature that was written for tests.\n"


def _line(name, offsets):
    words, gloss, links = SYNSETS[name]
    lemmas = [f"{word} 0" for word in words.split()]
    pointers = [f"{kind} {offsets[to]:08} {to[-1].replace('s', 'a')} 0000" for kind in links for to in links[kind]]
    columns = [f"{offsets[name]:08}", "00", name[-1], f"{len(lemmas):02x}", *lemmas, f"{len(pointers):03}", *pointers]
    return f"{' '.join(columns)} | {gloss}\n"


def _offsets():
    """A synset's offset is its line's place in its file. Offsets have a fixed width, so any will do to measure."""
    offsets, ends = {}, defaultdict(lambda: len(_HEADER))
    for name in SYNSETS:
        offsets[name] = ends[_FILES[name[-1]]]
        ends[_FILES[name[-1]]] += len(_line(name, defaultdict(int)))
    return offsets


OFFSETS = _offsets()
IDS = {name: f"wn:{offset:08}{name[-1].replace('s', 'a')}" for name, offset in OFFSETS.items()}


def _senses():
    """The lines of `index.sense`. Only the first sense of `dog` was ever tagged."""
    ranks = Counter()
    for name, (words, _, _) in SYNSETS.items():
        for word in words.lower().split():
            ranks[word, _FILES[name[-1]]] += 1
            rank, kind = ranks[word, _FILES[name[-1]]], " nvars".index(name[-1])
            yield f"{word}%{kind}:00:{rank - 1:02}:: {OFFSETS[name]:08} {rank} {9 * (name == word + '.n' == 'dog.n')}\n"


def write_wordnet(archive):
    files = {"lexnames": "00\tall.things\t1\n", "index.sense": "".join(sorted(_senses()))}
    for part in dict.fromkeys(_FILES.values()):
        names = [name for name in SYNSETS if _FILES[name[-1]] == part]
        files[f"data.{part}"] = _HEADER + "".join(_line(name, OFFSETS) for name in names)
        files[f"{part}.exc"] = "mice mouse\n" if part == "noun" else ""
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, text in files.items():
            zipped.writestr(f"wordnet/{name}", text)
    return archive
