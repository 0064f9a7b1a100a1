"""The parts of speech that tagged corpora use, as universal ones."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from sfcw.languages import HAN
from sfcw.tables.tagsets import PKU
from sfcw.text.conllu import UNIVERSAL_TAGS

_BE = frozenset(["be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"])
_HAVE_AND_DO = frozenset(["have", "has", "had", "having", "'ve", "'d", "do", "does", "did"])


def _tagset(**tags: str) -> dict[str, str]:
    return {tag: universal for universal, own in tags.items() for tag in own.split()}


_UNIVERSAL = {tag.lower(): tag for tag in UNIVERSAL_TAGS} | {"prt": "PART", ".": "PUNCT"}
_OF_POS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV", None: "X"}
_PEKING = {tag: _OF_POS[pos] for tag, pos in PKU.items()} | _tagset(
    PROPN="nr nr1 nr2 nrf nrj nrt nrfg ns nsf nt nz",
    NOUN="n j nl nw nh ni nd n_new",
    VERB="v i l vi vl vx vf vyou",
    ADJ="a al bl",
    PRON="r rr rz ry",
    ADP="p f",
    NUM="m",
    AUX="vshi",
    PUNCT="w wp wj wd ww wt wn wm wf x",
)
_CHINESE_TREEBANK = _tagset(
    NOUN="nn nt",
    PROPN="nr",
    VERB="vv ve",
    ADJ="va jj",
    ADV="ad",
    AUX="vc",
    PRON="pn",
    ADP="p lc ba lb sb",
    NUM="cd od m",
    PUNCT="pu",
    X="as cc cs dec deg der dev dt etc fw ij msp on sp",
)
# The Penn Treebank's, with those that the Brown corpus, the BNC and CLAWS add.
_ENGLISH = _tagset(
    NOUN="nn nns nn$ nns$ nr nn0 nn1 nn2 nnt1 nnt2 n",
    PROPN="nnp nnps np nps np$ np0 np1 np2",
    VERB="vb vbd vbg vbn vbp vbz vv vv0 vvb vvd vvg vvi vvn vvp vvz hv hvd hvz vh0 vhb vhd vhz v",
    ADJ="jj jjr jjs jjt aj0 ajc ajs a j",
    ADV="rb rbr rbs rbt ql av0 rr r",
    AUX="md vm vm0 be bed bedz beg bem ben ber bez",
    PRON="prp prp$ wp wp$ ex pp pp$ pps ppss ppo pnp",
    ADP="in ii rp",
    DET="dt wdt pdt at at0 at1",
    NUM="cd",
    PUNCT=". , : `` '' ( ) -lrb- -rrb- pun hyph",
    X="cc cs cjc to pos uh fw wrb sym ls $ #",
)


def tagset_of(words: Sequence[tuple[str, str]]) -> tuple[Mapping[str, str], float]:
    """The set that explains most of these words' tags, and the share that it explains."""
    is_chinese = 4 * sum(bool(HAN.search(word)) for word, _ in words) > len(words)
    tags = Counter(tag for _, tag in words)
    sets = (_UNIVERSAL, _CHINESE_TREEBANK, _PEKING) if is_chinese else (_UNIVERSAL | _ENGLISH,)
    counts = [sum(count for tag, count in tags.items() if universal(tag, each)) for each in sets]
    return sets[counts.index(max(counts))], max(counts) / max(len(words), 1)


def universal(tag: str, tagset: Mapping[str, str]) -> str | None:
    """Brown's `nn-tl` is `nn`, and a subclass such as `ude1` is its class."""
    tag = tag.lower()
    subclass = tagset.get(tag[:1]) if tagset is _PEKING and len(tag) <= 5 else None
    return tagset.get(tag) or tagset.get(tag.partition("-")[0]) or subclass


def universal_tags(words: Iterable[tuple[str, str]], tagset: Mapping[str, str]) -> list[str]:
    """The universal tags of a sentence's words. Auxiliaries are told here, since most sets tag them as verbs."""
    pairs = [(word.lower(), universal(tag, tagset) or "X") for word, tag in words]
    tags = [tag for _, tag in pairs]
    for at, (word, tag) in enumerate(pairs):
        if tag == "VERB":
            following = next((each for each in tags[at + 1 : at + 4] if each not in ("ADV", "PRON", "PART")), None)
            if word in _BE or word == "是" or (word in _HAVE_AND_DO and following == "VERB"):
                tags[at] = "AUX"
    return tags
