"""The roles that tie a sememe to its parent."""

# Those in BabelSememe's trees and in HowNet's Taxonomy files, the commonest first.
_NAMES = """
    domain modifier whole instrument patient agent PartPosition belong scope host CoEvent content location RelateTo
    manner PlaceSect possession HostOf concerning LocationFin cause PatientProduct material ResultEvent MaterialOf time
    means PatientValue experiencer TimeSect degree purpose adjunct existent restrictive quantity target result
    ContentProduct possessor StateFin partner equiv frequency duration relevant PatientAttribute aspect TimeFeature isa
    OfPart PartOfTouch method PatientPart LocationIni TimeAfter SourceWhole contrast comment StateIni direction cost
    LocationThru ResultIsa succeeding AccordingTo emphasis source descriptive coagent condition TimeBefore ResultWhole
    besides PersonPro sequence distance but beneficiary EventProcess accompaniment TimeIni concession range
    ResultContent state will times except and TimeFin DurationAfterEvent
"""
ROLES = tuple(_NAMES.split())
