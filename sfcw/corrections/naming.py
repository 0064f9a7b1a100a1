"""Finds the sense that `replaces` names. It must be one of the word's, so that a slip does not pass unseen."""

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict, replace

from sfcw.corrections.answers import Answers
from sfcw.errors import InputError
from sfcw.languages import HOWNET, word_key
from sfcw.lexicon.changes import UserSense
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.correcting import Proposal, own_sense, replaced_name
from sfcw.lexicon.draft import Draft
from sfcw.lexicon.ids import SenseId, tag_named
from sfcw.prediction import KnownSense
from sfcw.query import SENSE_ID
from sfcw.thesauri import Thesauri
from sfcw.thesauri.ids import looks_like_id, require_id


def is_number(name: str) -> bool:
    """An id may have only digits too, but it is longer."""
    return name.isdecimal() and len(name) < UserSense.ID_LENGTH


class Naming:
    def __init__(self, draft: Draft, answers: Answers, thesauri: Thesauri) -> None:
        self._draft, self._answers, self._thesauri = draft, answers, thesauri

    def replacing(self, sense: UserSense, name: str, word: str, shown: Sequence[KnownSense] = ()) -> Proposal:
        """`word` is as the user typed it, perhaps an id. `shown` has the senses that their row lists."""
        if is_number(name):
            senses = shown or next(self._listings(word, sense.lang, ()))
            if not 0 < int(name) <= len(senses):
                raise InputError(f"{word!r} has no sense {name}; {'its row' if shown else 'sfcw'} lists {len(senses)}")
            return self._in_place_of(senses[int(name) - 1], sense, word)
        proposal = self.unverified(sense, name)
        wanted = proposal.sense.replaces
        # The draft refuses a sense that is already replaced, and says what stands in its place.
        if proposal.target or wanted in (sense.synset, sense.babelnet) or self._draft.rivals(proposal.sense):
            return proposal
        if wanted and wanted.startswith("bn:"):
            wanted = self._thesauri.wordnet_ids.get(wanted) or wanted
        for senses in self._listings(word, sense.lang, shown):
            found = [each for each in senses if wanted in (each.kdml, each.synset, each.sense)]
            if len(found) > 1:
                ids = ", ".join(each.sense or str(senses.index(each) + 1) for each in found)
                raise InputError(f"{name!r} fits {len(found)} senses of {word!r}; name one by its id: {ids}")
            if found:
                is_synset = wanted == found[0].synset and found[0].origin != "checked"
                return proposal if is_synset else self._in_place_of(found[0], sense, word)
        raise InputError(f"{word!r} has no sense {name!r} in the knowledge bases in use; `sfcw predict` lists its own")

    def unverified(self, sense: UserSense, name: str) -> Proposal:
        """Like `replacing`, without checking that the sense is listed: an export may be from other knowledge bases."""
        key = name if name.isalnum() else tag_named(name)
        if own := self._draft.ever(sense.name).get(key) or self._draft.senses.get(key):
            if self._words(own).isdisjoint(self._words(sense)):
                raise InputError(f"{name} is a sense of {own.name!r}, not of {sense.name!r}")
            return _correcting(own, sense)
        return _of_same_word(sense, self._spelt(name))

    def _words(self, sense: UserSense) -> set[str]:
        synset = self._thesauri.wordnet.get(sense.synset) if sense.synset else None
        names = sense.word, sense.synset, sense.babelnet, *(synset.words if synset else ())
        return {word_key(name) for name in names if name}

    def _listings(self, word: str, lang: str, shown: Sequence[KnownSense]) -> Iterator[Sequence[KnownSense]]:
        """The word's senses as its row shows them, as they are now, and as they were before the user replaced any."""
        if shown:
            yield shown
        yield self._answers.with_own.predict(word, lang=lang).senses
        yield self._answers.without_own.predict(word, lang=lang).senses

    def _in_place_of(self, listed: KnownSense, sense: UserSense, word: str) -> Proposal:
        if own := own_sense(listed, self._draft, word):
            return _correcting(own, sense)
        if not (name := (looks_like_id(word) and listed.synset) or replaced_name(listed)):
            raise InputError(f"that sense of {word!r} is only a guess, which nothing lists; add yours beside it")
        return _of_same_word(sense, name)

    def _spelt(self, name: str) -> str:
        if "{" in name:
            return check_tree(name).kdml
        if SENSE_ID.fullmatch(name):
            return name
        if not looks_like_id(name):
            raise InputError(f"cannot replace {name!r}: give a sense's number, its id, its synset or its tree")
        found = require_id(name)
        return found if found.startswith(("wn:", "bn:")) else self._thesauri.wordnet.require(found).id or found


def _correcting(own: UserSense, sense: UserSense) -> Proposal:
    """What is not given again stays as it was, and so does the listed sense that is replaced."""
    given = {name: fact for name, fact in asdict(sense).items() if fact}
    # English and Chinese are assumed where no language is given.
    is_assumed = sense.lang in HOWNET and own.lang not in HOWNET and sense.word == own.word
    refined = replace(own, **given | {"replaces": own.replaces, "lang": own.lang if is_assumed else sense.lang})
    if own.synset and not sense.synset and (own.replaces or word_key(sense.word) != word_key(own.word)):
        # The synset's other words keep the user's sense.
        return Proposal(replace(refined, synset=None, babelnet=None, replaces=own.synset))
    return Proposal(replace(refined, babelnet=sense.babelnet) if sense.synset else refined, own.id)


def _of_same_word(sense: UserSense, name: str) -> Proposal:
    lemma = SenseId.parse(name).lemma if SENSE_ID.fullmatch(name) else sense.word
    if not sense.synset and word_key(lemma) != word_key(sense.word):
        raise InputError(f"{name} is a sense of {lemma!r}, not of {sense.word!r}")
    return Proposal(replace(sense, replaces=name))
