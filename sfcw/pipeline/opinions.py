"""Makes one verdict of two: that on a word's spelling, and that on its definition in HowNet's other language."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from sfcw.pipeline.memory import Opinion
from sfcw.prediction import Alternative, RankedSememe
from sfcw.scorers import Verdict
from sfcw.sememes import parse_kdml

_ALTERNATIVES = 7


def combined(spelling: Opinion | None, gloss: Opinion | None, *, is_main_sense: bool) -> Opinion | None:
    """The tree, of those that either proposes, that best fits their sememes' chances together.

    A spelling is evidence only for its word's main sense, so for any other the gloss decides alone.
    """
    if not (spelling and gloss and is_main_sense):
        return gloss or spelling
    verdicts = spelling.verdict, gloss.verdict
    if not all(verdict.kdml for verdict in verdicts):
        return spelling
    if not all(verdict.confidence for verdict in verdicts):
        return gloss
    chances = _pooled_chances(verdicts)

    def expected_f1(kdml: str) -> float:
        sememes = parse_kdml(kdml).sememes
        return round(2 * sum(chances.get(name, 0) for name in sememes) / (len(sememes) + sum(chances.values())), 4)

    trees = (kdml for each in verdicts for kdml in (each.kdml, *(other.kdml for other in each.alternatives)) if kdml)
    best, *others = sorted(dict.fromkeys(trees), key=lambda kdml: -expected_f1(kdml))
    verdict = replace(
        spelling.verdict,
        kdml=best,
        sememes=parse_kdml(best).sememes,
        confidence=expected_f1(best),
        alternatives=[Alternative(kdml, expected_f1(kdml)) for kdml in others[:_ALTERNATIVES]],
        ranking=[RankedSememe(name, round(chances[name], 4)) for name in sorted(chances, key=lambda s: -chances[s])],
        evidence=[*gloss.verdict.evidence, *spelling.verdict.evidence],
        warnings=[*spelling.verdict.warnings, *gloss.verdict.warnings],
    )
    return Opinion(spelling.scorer, verdict)


def _pooled_chances(verdicts: Sequence[Verdict]) -> dict[str, float]:
    """Each sememe's mean score, where a verdict weighs as the square of its confidence."""
    weights = [(verdict.confidence or 0) ** 2 for verdict in verdicts]
    chances: dict[str, float] = defaultdict(float)
    for verdict, weight in zip(verdicts, weights, strict=True):
        for ranked in verdict.ranking:
            chances[ranked.sememe] += ranked.score * weight / sum(weights)
    return chances
