"""Parts of speech."""

import re
from functools import lru_cache
from typing import Literal

from sfcw.errors import RowError

Pos = Literal["n", "v", "a", "r"]

_POS_NAMES: dict[Pos, str] = {
    "n": "n noun nouns nn nns nnp nnps propn propernoun name nr ns nt nz 名 名词 名詞",
    "v": "v verb verbs vb vbd vbg vbn vbp vbz vt vi vv 动 动词 動詞",
    "a": "a s adj adjective adjectives jj jjr jjs va 形 形容词 形容詞",
    "r": "r ad adv adverb adverbs rb rbr rbs d 副 副词 副詞",
}
# HowNet annotates these classes too, but no field is filtered by them.
_OTHER_POS_NAMES = (
    "prep preposition pron pronoun conj conjunction int interj interjection intj det determiner article art num "
    "numeral aux auxiliary part particle classifier adp cconj sconj phrase idiom expr pp prefix suffix abbr "
    "abbreviation x 介词 代词 连词 叹词 数词 量词 助词 拟声词 成语 短语"
)
_PARTS_OF_SPEECH: dict[str, Pos | None] = dict.fromkeys(_OTHER_POS_NAMES.split()) | {
    name: pos for pos, names in _POS_NAMES.items() for name in names.split()
}


@lru_cache(256)
def parse_pos(text: str) -> Pos | None:
    """As people write it: `Noun`, `vt. & vi.`, `NN`, `名词`. A closed class, or several, gives None."""
    pieces = re.findall(r"[^\W\d_]+", re.sub(r"(?<=\w)[\s.]*[\[(].*", "", text.lower()))
    if _PARTS_OF_SPEECH.keys().isdisjoint(pieces):
        raise RowError(f"unknown part of speech {text!r}; use n, v, a or r")
    classes = set(map(_PARTS_OF_SPEECH.get, pieces)) - {None}
    return classes.pop() if len(classes) == 1 else None
