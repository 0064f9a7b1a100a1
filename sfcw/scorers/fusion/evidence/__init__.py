"""The kinds of evidence. To add one, subclass `EvidenceGroup`, list it here, and refit the weights."""

from collections.abc import Callable

from sfcw.scorers.fusion.batch import FusionData
from sfcw.scorers.fusion.evidence.associations import AssociationEvidence
from sfcw.scorers.fusion.evidence.base import EvidenceGroup
from sfcw.scorers.fusion.evidence.centres import CentreEvidence
from sfcw.scorers.fusion.evidence.definition import DefinitionEvidence
from sfcw.scorers.fusion.evidence.fields import FieldEvidence
from sfcw.scorers.fusion.evidence.names import SememeNameEvidence
from sfcw.scorers.fusion.evidence.neighbours import NeighbourEvidence
from sfcw.scorers.fusion.evidence.thesaurus import ThesaurusEvidence
from sfcw.scorers.fusion.evidence.translations import translation_evidence
from sfcw.scorers.fusion.evidence.word import WordEvidence

GROUPS: dict[str, Callable[[FusionData], EvidenceGroup]] = {
    "associations": AssociationEvidence,
    "centres": CentreEvidence,
    "definition": DefinitionEvidence,
    "fields": FieldEvidence,
    "names": SememeNameEvidence,
    "neighbours": NeighbourEvidence,
    "thesaurus": ThesaurusEvidence,
    "translations": translation_evidence,
    "word": WordEvidence,
}
"""By their names in `fusion.without`."""
