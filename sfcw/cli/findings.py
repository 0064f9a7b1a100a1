"""What `sfcw lexicon check` prints."""

from collections.abc import Iterator

from sfcw.cli.display import as_json, caption
from sfcw.cli.running import open_predictor
from sfcw.lookup.audit import Audit, Finding
from sfcw.settings.options import Options


def print_findings(options: Options, *, as_lines: bool, most: int | None) -> None:
    # The starter lexicon may be evidence for a check of the user's lexicon, but must not be checked in place of --kb.
    audit = Audit(open_predictor(options if options.lexicon else options.replace(starter_fallback=False)))
    findings = audit.findings(entries := audit.entries())
    if as_lines:
        print("".join(f"{as_json(finding)}\n" for finding in findings), end="")
        return
    for finding in findings[:most]:
        print(*_lines(finding), "", sep="\n")
    rest = "; --all or --json shows the rest" if findings[:most] != findings else ""
    print(f"{len(findings):,} doubtful, of {len(entries):,} checked{rest}")


def _lines(finding: Finding) -> Iterator[str]:
    yield " ".join(f"{finding.word} {caption(finding.pos, finding.definition, finding.synset)}".split())
    yield f"  has:    {finding.kdml or ', '.join(finding.sememes)}"
    yield f"  doubt:  {finding.reason}"
    if finding.suggestion:
        yield f"  better: {finding.suggestion}"
    if finding.sense:
        yield f"  sense:  {finding.sense}"
