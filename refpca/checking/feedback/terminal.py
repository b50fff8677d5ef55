"""A library's check, for the terminal."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from refpca.checking.checked import Checked, Failure
from refpca.checking.feedback.wording import (
    conventions_text,
    how_to_settle,
    level_text,
    members_lines,
    not_judged_lines,
    versions_text,
    where_text,
)
from refpca.reports import wording
from refpca.reports.terminal import STYLES, Code, Line, one_line, print_lines
from refpca.spec.cases.library import FAMILIES

_GAP = 0, "", ""
_MOST_ENTRIES = 24
_ROW = "{:12}{:13}{:>6}  {:>8}  {}"


def print_checked(console: Console, result: Checked, *, scripts_written: bool) -> None:
    verdict = result.verdict, f"bold {STYLES[result.verdict]}"
    source = one_line(result.source), "bold"
    headline = Text.assemble(source, ": ", verdict, f" at the level {result.accuracy}")
    print_lines(console, headline, _lines(result, scripts_written))


def _lines(result: Checked, scripts_written: bool) -> Iterator[Line]:
    if result.reason:
        yield from (_GAP, (1, result.reason, STYLES[result.verdict]))
    if result.setting:
        yield 1, how_to_settle(result.setting), ""
    if result.families and result.verdict != "broken":
        header = _ROW.format("family", "best level", "digits", "judged", "kind of data")
        yield from (_GAP, (1, Code(header), "bold"))
        for family in result.families:
            digits = "" if family.digits is None else f"{family.digits:.0f}"
            judged, phrase = f"{family.judged} of {family.cases}", FAMILIES[family.name].phrase
            row = _ROW.format(family.name, level_text(family), digits, judged, phrase)
            yield 1, Code(row), "red" if family.judged and not family.level else ""
    for mistake in result.mistakes:
        yield from (_GAP, (1, f"✗ {mistake.summary} [{mistake.id}]", "red"), (2, mistake.hint, ""))
    for failure in result.failures:
        yield _GAP
        yield from _failure(result, failure)
    if result.failures and not scripts_written:
        yield from (_GAP, (1, "Add --scripts DIR to get a script that shows each failure.", ""))
    if result.warnings:
        yield from (_GAP, (1, "It gives warnings:", "yellow"))
        for note in result.warnings:
            yield from ((2, str(note), ""), (3, where_text(result, note.cases), "dim"))
    yield _GAP
    if result.checks:
        yield 1, f"{wording.tally(result.checks)}. {conventions_text(result)}", "dim"
    if not result.declared:
        yield from ((2, line, "dim") for line in result.call.splitlines())
        yield from ((2, f"{role}: {text}", "dim") for role, text in result.outputs.items())
    yield from ((1, line, "dim") for line in members_lines(result))
    if result.not_judged:
        yield 1, "Not judged:", "dim"
        yield from ((1, f"· {line}", "dim") for line in not_judged_lines(result.not_judged))
    yield 1, versions_text(result.versions), "dim"


def _failure(result: Checked, failure: Failure) -> Iterator[Line]:
    example = failure.example
    yield 1, f"✗ {failure.heading}", "red"
    yield 2, failure.summary, ""
    others = len(failure.laws) - 1
    also = {0: "", 1: " So does one other law."}.get(others, f" So do {others} other laws.")
    yield 2, f"That fails {where_text(result, failure.cases)}.{also}", ""
    X = example.X
    small = X and len(X) * len(X[0]) <= _MOST_ENTRIES
    data = f"X = {X}" if small else f"a {len(X)} × {len(X[0])} input" if X else "a large input"
    yield 2, f"On {data}, k = {example.k}", ""
    if example.error:
        yield 3, f"it stops with {example.error}", ""
    elif example.got is not None and len(wording.numbers(example.got)) < 200:
        yield 3, f"{example.expression} is {wording.apart(example.got, example.expected)}", ""
        yield 3, f"and should be {wording.apart(example.expected, example.got)}", ""
