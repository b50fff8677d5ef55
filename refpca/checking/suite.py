"""The whole check of one library: every law on every case, then a verdict and its reasons."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from importlib.metadata import version
from typing import Any

from refpca.checking import editions
from refpca.checking.accuracy import RANKS, best_level, right_digits, signs_of
from refpca.checking.checked import CaseNote, Checked, Failure, FamilyNote
from refpca.checking.examiner import Examiner
from refpca.checking.failures import failures_of
from refpca.checking.findings import Finding
from refpca.checking.libraries.adapter import CONVENTIONS
from refpca.checking.libraries.target import AN_ADAPTER, Target
from refpca.checking.survey import findings_on
from refpca.checking.unjudged import not_judged
from refpca.checking.warned import warning_notes
from refpca.core.package import __version__
from refpca.engine.decide import Doubt, Tested, decide
from refpca.engine.outcome import Outcome
from refpca.engine.records import MistakeNote, Problem
from refpca.engine.replies import Crash
from refpca.spec.cases.case import Case
from refpca.spec.cases.library import FAMILIES, family_of
from refpca.spec.laws.checks import LAWS
from refpca.spec.laws.tolerance import CLASSROOM, Level, fair_depth
from refpca.spec.mistakes.diagnose import diagnose, diagnose_offsets
from refpca.spec.mistakes.evidence import Observation

# At this offset a one-pass covariance has no right digit.
_FAR = 1e7
TOO_LITTLE = Doubt("too few of its outputs could be judged to show that it is a PCA", AN_ADAPTER)


def check_target(target: Target, level: Level, cases: Mapping[str, Case], *, core: bool) -> Checked:
    """`core` leaves out the other ways of calling it."""
    adapter = target.adapter
    record = partial(
        Checked, source=adapter.name, accuracy=level.name, core=core, edition=editions.CURRENT
    )
    if target.obstacle:
        return record(versions=_versions(target), **_decided([], target.obstacle))
    examiner = Examiner(adapter, target.subject, level)
    outcomes, findings = [], list[Finding]()
    for case in cases.values():
        findings += findings_on(examiner, case, core=core).values()
        outcomes.append(examiner.plain(case))
    notes = [_case_note(outcome) for outcome in outcomes]
    breaches = [breach for finding in findings for breach in finding.breaches]
    is_shown = any(map(shows_pca, outcomes))
    doubt = target.doubt or (target.doubt_about_members if is_shown else TOO_LITTLE)
    crash = _crash_on_every_ordinary_case(outcomes)
    failures = [] if crash else list(failures_of(examiner, breaches))
    failures.sort(key=lambda each: -len(each.cases))
    warned = [(warning, f.case.name) for f in findings for warning in f.warnings]
    return record(
        **_decided([Tested(passed=not breaches), Tested(passed=True, doubt=doubt)], crash),
        versions=_versions(target),
        failures=failures,
        mistakes=list(_mistakes(outcomes, failures)) if failures and adapter.center else [],
        declared=target.declared,
        conventions={name: getattr(adapter, name) for name in CONVENTIONS},
        call=adapter.fit,
        outputs={str(role): text for role, text in adapter.outputs.items()},
        members={**target.recognized, **dict.fromkeys(target.unrecognized)},
        not_judged=[] if crash else not_judged(target, findings, core=core),
        families=[note for family in FAMILIES if (note := _family_note(family, notes)).cases],
        cases=notes,
        checks=[finding.note() for finding in findings if finding.checks],
        warnings=warning_notes([*((each, None) for each in target.subject.on_import), *warned]),
    )


def _decided(tested: Sequence[Tested], obstacle: Crash | Doubt | None) -> dict[str, Any]:
    stop = Problem(f"It stops with {obstacle}") if isinstance(obstacle, Crash) else obstacle
    decision = decide(tested, stop)
    return {"verdict": decision.verdict, "reason": decision.reason, "setting": decision.setting}


def _crash_on_every_ordinary_case(outcomes: Sequence[Outcome]) -> Crash | None:
    ordinary = [outcome for outcome in outcomes if family_of(outcome.case) == "ordinary"]
    if any(outcome.answer for outcome in ordinary):
        return None
    return next((outcome.crash for outcome in ordinary if outcome.crash), None)


def shows_pca(outcome: Outcome) -> bool:
    """Whether it passes a check that pins down more than the first component."""
    return any(
        LAWS[check.law].shows_pca and (len(check.resolved) > 1 or check.law == "captured")
        for check in outcome.checks
        if check.status == "pass" and check.law in LAWS
    )


def _case_note(outcome: Outcome) -> CaseNote:
    case, family = outcome.case, family_of(outcome.case)
    content = f"{case.X.shape} {case.k}".encode() + case.X.tobytes() + case.new_rows.tobytes()
    return CaseNote(
        case.name,
        family,
        hashlib.sha256(content).hexdigest()[:16],
        bool(outcome.answer or outcome.failures),
        best_level(outcome),
        right_digits(outcome),
        # Elsewhere a sign can hang on a tie, which rounding decides.
        signs_of(outcome) if family == "ordinary" else "",
    )


def _family_note(family: str, notes: Sequence[CaseNote]) -> FamilyNote:
    own = [note for note in notes if note.family == family]
    judged = [note for note in own if note.judged]
    level = max((note.level for note in judged), key=RANKS.index, default=None)
    digits = min((note.digits for note in judged if note.digits is not None), default=None)
    return FamilyNote(family, len(own), len(judged), level, digits)


def _mistakes(outcomes: Sequence[Outcome], failures: Sequence[Failure]) -> Iterator[MistakeNote]:
    seen = [
        (family_of(o.case), Observation(o.answer, o.truth, bool(o.failures)))
        for o in outcomes
        if o.answer and o.truth and o.answer.captures is None
    ]
    easy = [
        each
        for family, each in seen
        if family in ("ordinary", "dtype")
        and fair_depth(each.truth, CLASSROOM) >= each.truth.case.k
    ]
    named = [(mistake, easy) for mistake in diagnose(easy).mistakes]
    if not any(each.failed for each in easy):
        # Where a tie is the trouble, or only a few digits are lost, nothing points to cancellation.
        shifted = [each for family, each in seen if family == "shifted"]
        far = [e for e in shifted if "tie" not in e.truth.case.tags and e.truth.mean.min() > _FAR]
        named += [(mistake, far) for mistake in diagnose_offsets(far)]
    for mistake, evidence in named:
        cases = {each.truth.case.name for each in evidence if each.failed}
        examples = (failure.example for failure in failures if cases & set(failure.cases))
        yield MistakeNote.of(mistake, "", next(examples, None))


def _versions(target: Target) -> dict[str, str]:
    return target.subject.versions() | {"refpca": __version__, "hypothesis": version("hypothesis")}
