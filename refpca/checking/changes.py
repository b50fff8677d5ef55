"""What changed between two snapshots of a check, beyond rounding."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from refpca.checking.accuracy import RANKS
from refpca.checking.checked import CaseNote, LibraryCheck
from refpca.checking.outputs import causes, with_consequences
from refpca.checking.phrases import law_text, output_text
from refpca.checking.snapshots import Snapshot
from refpca.checking.warned import gist
from refpca.core.errors import InputError
from refpca.engine.records import CheckNote
from refpca.spec.laws.tolerance import NOISE_DIGITS, NOISE_FACTOR, THRESHOLD

CHANGES_FORMAT = 1
Kind: TypeAlias = Literal[
    "new failure",
    "no longer checked",
    "lost digits",
    "convention",
    "fix",
    "note",
    "new check",
    "warning",
]


@dataclass(frozen=True)
class Change:
    kind: Kind
    summary: str
    cases: list[str]
    regression: bool


def changes(old: Snapshot, new: Snapshot) -> list[Change]:
    if old.accuracy != new.accuracy:
        raise InputError(
            f"the snapshots were judged at different levels, {old.accuracy} and {new.accuracy}; "
            "save both with the same --accuracy"
        )
    if old.core != new.core:
        raise InputError("one snapshot was saved with --core and one without; save both alike")
    if not (old.cases and new.cases):  # a subject that could not be called has only a verdict
        return [_of_verdict(old, new, worse=not new.cases)] if old.verdict != new.verdict else []
    before = {note.name: note for note in old.cases}
    pairs = [
        (before[n.name], n)
        for n in new.cases
        if n.name in before and before[n.name].digest == n.digest
    ]
    if not (shared := {note.name for note, _ in pairs}):
        raise InputError("the snapshots have no case in common, so nothing can be compared")
    found = [
        *_of_checks(old, new, shared),
        *_of_members(old, new),
        *_of_warnings(old, new),
        *_of_digits(pairs),
        *_of_conventions(old, new),
        *_of_signs(
            pairs, promised=bool(old.conventions.get("signs") or new.conventions.get("signs"))
        ),
    ]
    is_newly_doubted = (old.verdict, new.verdict) == ("correct", "review")
    if is_newly_doubted and old.edition == new.edition and all(not c.regression for c in found):
        found.append(_of_verdict(old, new, worse=old.members is not None))
    if apart := sorted({note.name for note in (*old.cases, *new.cases)} - shared):
        found.append(Change("note", "not compared, as the snapshots' cases differ", apart, False))
    return sorted(found, key=lambda change: not change.regression)


def _of_verdict(old: Snapshot, new: Snapshot, *, worse: bool) -> Change:
    summary = f"the verdict was {old.verdict}, and is {new.verdict}"
    return Change("new failure" if worse else "note", summary, [], worse)


def _of_checks(old: Snapshot, new: Snapshot, shared: set[str]) -> Iterator[Change]:
    before, after = ({(c.law, c.case): c for c in s.checks if c.case in shared} for s in (old, new))
    # A new failure, such as a crash, is reason enough for the case's other checks to be missing.
    failing = {
        now.case for key, now in after.items() if _fails(now) and not _fails(before.get(key))
    }
    laws = {check.law for check in new.checks}
    gathered: dict[tuple[Kind, str], list[str]] = {}
    for law, case in before | after:
        was, now, what = before.get((law, case)), after.get((law, case)), law_text(law)
        kind: Kind | None = None
        if now and _fails(now) and not _fails(was) and not _on_the_edge(was, now):
            kind = "new check" if _is_new_check(old, new, was, now) else "new failure"
            what += " fails in a check that the older snapshot lacks" * (kind == "new check")
        elif was and now and _fails(was) and (further := _further_outputs(was, now)):
            kind = "new check" if _is_drawn_anew(old, new, now) else "new failure"
            what += f", now for {', '.join(map(output_text, further))} too"
        elif _fails(was) and now and now.status == "pass" and not _on_the_edge(was, now):
            kind = "fix"
        elif was and was.status == "pass" and case not in failing and _gone(now):
            is_unknown = new.edition < old.edition and law not in laws
            kind = None if is_unknown else "no longer checked"
        if kind:
            gathered.setdefault((kind, what), []).append(case)
    for (kind, what), cases in gathered.items():
        yield Change(kind, what, cases, kind in ("new failure", "no longer checked"))


def _is_new_check(old: Snapshot, new: Snapshot, was: CheckNote | None, now: LibraryCheck) -> bool:
    if old.edition < new.edition:
        return now.since > old.edition or was is None or was.status != "pass"
    return _is_drawn_anew(old, new, now)


def _is_drawn_anew(old: Snapshot, new: Snapshot, now: LibraryCheck) -> bool:
    """Another release of Hypothesis may draw other sequences from the same seed."""
    return now.drawn and old.versions.get("hypothesis") != new.versions.get("hypothesis")


def _further_outputs(was: LibraryCheck, now: LibraryCheck) -> list[str]:
    """The outputs that fail clearly now, and that the earlier failure does not account for."""
    clear = {o for o, ratio in now.outputs.items() if not ratio or ratio > THRESHOLD * NOISE_FACTOR}
    return causes(clear - with_consequences(was.outputs)) if was.outputs else []


def _of_members(old: Snapshot, new: Snapshot) -> Iterator[Change]:
    was_recorded = old.members is not None
    for path, now in (new.members or {}).items():
        was = (old.members or {}).get(path, "")
        if now is None and was is not None:
            kind: Kind = "new failure" if was_recorded else "new check"
            yield Change(kind, f"{path} is not recognized as a right result", [], was_recorded)
        elif was and now != was:
            yield Change("convention", f"{path} held the {was}, and holds the {now}", [], True)


def _of_warnings(old: Snapshot, new: Snapshot) -> Iterator[Change]:
    before, after = ({gist(note): note for note in s.warnings or ()} for s in (old, new))
    for key, note in after.items():
        if key not in before:
            news = "it gives" if old.warnings is None else "it now gives"
            yield Change("warning", f"{news} {str(note).rstrip('.')}", note.cases, False)
    for key, note in before.items():
        if key not in after and new.warnings is not None:
            yield Change("warning", f"it no longer gives {str(note).rstrip('.')}", [], False)


def _fails(check: CheckNote | None) -> bool:
    return check is not None and check.status in ("fail", "error")


def _gone(check: CheckNote | None) -> bool:
    """The output has vanished, or the input is now refused."""
    return check is None or (check.status == "unchecked" and check.ratio is None)


def _on_the_edge(*checks: CheckNote | None) -> bool:
    """Whether each is so near the threshold that rounding may decide it."""
    low, high = THRESHOLD / NOISE_FACTOR, THRESHOLD * NOISE_FACTOR
    return all(check and check.ratio and low < check.ratio < high for check in checks)


def _of_digits(pairs: list[tuple[CaseNote, CaseNote]]) -> Iterator[Change]:
    """Within `svd` or `covariance` the digits vary by luck, which is what those levels allow."""
    lost: dict[str, list[tuple[CaseNote, CaseNote]]] = {}
    for was, now in pairs:
        if was.level and was.digits is not None and now.digits is not None:
            luck = RANKS.index(now.level) <= RANKS.index(was.level) <= RANKS.index("covariance")
            if was.digits - now.digits >= NOISE_DIGITS and not luck:
                lost.setdefault(now.family, []).append((was, now))
    for found in lost.values():
        was, now = max(found, key=lambda pair: (pair[0].digits or 0) - (pair[1].digits or 0))
        summary = f"from {was.digits:.0f} to {now.digits:.0f} at worst"
        yield Change("lost digits", summary, [note.name for _, note in found], True)


def _of_conventions(old: Snapshot, new: Snapshot) -> Iterator[Change]:
    # A declared output's expression is the adapter's doing, but a discovered one is the subject's.
    settings = [(old.conventions, new.conventions)]
    settings += [(old.outputs, new.outputs)] if not (old.declared or new.declared) else []  # type: ignore[list-item]
    for before, after in settings:
        for name in sorted(before.keys() & after.keys()):
            # With no variances to read, the divisor was only the default.
            is_default = name == "divisor" and not old.declared and "variances" not in old.outputs
            if before[name] != after[name] and not is_default:
                summary = f"{name} was {before[name]}, and is {after[name]}"
                yield Change("convention", summary, [], True)


def _of_signs(pairs: list[tuple[CaseNote, CaseNote]], *, promised: bool) -> Iterator[Change]:
    flipped = [
        now.name
        for was, now in pairs
        if any({a, b} == {"+", "-"} for a, b in zip(was.signs, now.signs, strict=False))
    ]
    if flipped:
        excuse = "" if promised else ", which no declared rule fixes"
        yield Change("convention", f"the components' signs changed{excuse}", flipped, promised)
