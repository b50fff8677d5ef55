"""From all that was tried to the PCAs to grade, or to why there are none."""

import re
from dataclasses import dataclass, field, replace

from refpca.engine.decide import Doubt, Ledger
from refpca.engine.records import Problem
from refpca.reader import names
from refpca.reader.caveats import with_caveats
from refpca.reader.cores import takes_covariance
from refpca.reader.finding import Discovery, Finding, Unanswered
from refpca.reader.problems import cannot_be_read, obstacle_of
from refpca.reader.search import Reader
from refpca.reader.unused import unused_in

_MENTIONS_PCA = re.compile(r"\b(eigh?|svd)\s*\(|(def|class)\s+\w*pca", re.IGNORECASE)
_MENTIONS_PRODUCT = re.compile(r"dot\s*\(|matmul|[\w)\]] *@ *\w|def\s+(project|transform)")
_NOTHING_FOUND = Doubt(
    "no call of eig, eigh or svd was found that test data can reach", "reading.entry"
)


@dataclass
class Tally:
    """`doubtful` are wrong but not named as a PCA; `named_unanswered` are so named, and crash."""

    findings: list[Finding] = field(default_factory=list)
    doubtful: list[Finding] = field(default_factory=list)
    unanswered: list[Unanswered] = field(default_factory=list)
    named_unanswered: list[Unanswered] = field(default_factory=list)


def hopeless(reader: Reader) -> Problem | Doubt | None:
    """What makes it broken before anything is run. A notebook survives a bad cell."""
    program, wanted = reader.source.program, reader.settings.entry
    for unreadable in program.unreadable:
        text = unreadable.cell.text
        is_the_work = len(program.cells) == 1 or _MENTIONS_PCA.search(text)
        holds_wanted = wanted and wanted not in program.defined and wanted in text
        if (unreadable.cell.number is None and is_the_work) or holds_wanted:
            return cannot_be_read(unreadable)
    if not (program.statements or program.unreadable):
        return Problem("there is no code in it")
    if wanted and wanted not in program.defined:
        return Problem(f"it has no function or class named {wanted}")
    return None


def conclude(reader: Reader, tally: Tally) -> Discovery:
    tally.findings = [with_caveats(reader.source, each) for each in tally.findings]
    tally.doubtful = [with_caveats(reader.source, each) for each in tally.doubtful]
    cells = reader.source.program.unreadable
    remarks = tuple(f"{cell.place} was skipped: SyntaxError: {cell.message}" for cell in cells)
    projects = any(each.projects for finding in tally.findings for each in finding.readings)
    signs = [_MENTIONS_PCA, *[_MENTIONS_PRODUCT] * bool(tally.findings and not projects)]
    unreadable = next((c for sign in signs for c in cells if sign.search(c.cell.text)), None)
    stopped = [_stopped_by(reader, each) for each in tally.named_unanswered]
    broken = next((each for each in stopped if isinstance(each.obstacle, Problem)), None)
    if tally.findings and not (broken and _only_its_steps_run(tally)):
        reason = None
        if broken and isinstance(problem := broken.obstacle, Problem):
            reason = f"a second PCA in it does not run ({problem.place}: {problem.summary})"
        elif unreadable:
            reason = f"{unreadable.place} has a syntax error, in what may be part of the PCA"
        elif second := [*tally.named_unanswered, *filter(_picks_components, tally.unanswered)]:
            reason = f"{second[0].label} looks like a second PCA, and could not be run"
        elif rival := next((each for each in tally.doubtful if not _named_otherwise(each)), None):
            reason = f"{tally.findings[0].label} is a PCA, and {rival.label} may be a wrong one"
        doubt = Doubt(reason, "reading.entry") if reason else None
        scripts = (f"{u.label} could not be run" for u in tally.unanswered if not u.entries)
        unused = unused_in(reader.source, tally.findings) + Ledger(listed=tuple(scripts))
        return Discovery(tuple(tally.findings), doubt, remarks, ledger=unused)
    if broken:
        return broken
    if unreadable:
        return Discovery(obstacle=cannot_be_read(unreadable))
    if tally.doubtful:
        return Discovery((_best_guess(tally.doubtful),), None, remarks)
    stopped += [_stopped_by(reader, each) for each in tally.unanswered]
    return replace(next(iter(stopped), Discovery(obstacle=_NOTHING_FOUND)), remarks=remarks)


def _picks_components(unanswered: Unanswered) -> bool:
    """Whether it decomposes a covariance matrix and takes a k, as `get_eig(S, share)` does."""
    entries = [each for each in unanswered.entries if each.parameters and takes_covariance(each)]
    takes_k = any(
        p.may_count or p.meaning in ("count", "fraction") for e in entries for p in e.parameters
    )
    return takes_k and not _named_otherwise(unanswered)


def _named_otherwise(finding: Finding | Unanswered) -> bool:
    return names.says_other_method(finding.label) or names.says_driver(finding.label)


def _stopped_by(reader: Reader, unanswered: Unanswered) -> Discovery:
    return Discovery(obstacle=obstacle_of(reader, unanswered), crash=unanswered.crash)


def _only_its_steps_run(tally: Tally) -> bool:
    failed = [entry for unanswered in tally.named_unanswered for entry in unanswered.entries]
    running = [entry for finding in tally.findings for entry in finding.entries]
    inside = any(outer.reaches(inner) for outer in failed for inner in running)
    return inside and all(finding.is_partial for finding in tally.findings)


def _best_guess(doubtful: list[Finding]) -> Finding:
    """The only code that decomposes the data is the PCA, whatever it is called."""
    finding = doubtful[0]
    if len(doubtful) == 1 and any(entry.work.decomposes for entry in finding.entries):
        return finding
    reason = f"{finding.label} is not a correct PCA, but may be meant to do something else"
    return finding.noting(Ledger(assumed=(Doubt(reason, "reading.entry"),)))
