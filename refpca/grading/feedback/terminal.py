"""A grade, for the terminal."""

import io
from collections.abc import Iterator, Sequence

import numpy as np
from rich.console import Console
from rich.text import Text

from refpca.engine.records import Example, Place
from refpca.grading.feedback.wording import (
    FIX_PASSES,
    MORE_LINES,
    adjustment_text,
    causes,
    dedented,
    distinct_problems,
    error_text,
    for_student,
    how_it_ran,
    other_faulty_lines,
    output_name,
    passage_title,
    points_text,
    score_text,
    value_name,
    verdict_text,
)
from refpca.grading.result import ReadingNote, Result
from refpca.grading.rules import Rules
from refpca.reports.terminal import STYLES, WIDTH, Code, Line, one_line, print_lines
from refpca.reports.wording import how_to_decide, numbers, tally

_MOST_ENTRIES = 120


def print_result(console: Console, result: Result, *, details: bool = False) -> None:
    """Without `details`, a correct result does not say how it was called."""
    print_lines(console, _headline(result), _lines(result, details or result.verdict != "correct"))


def print_results(console: Console, results: Sequence[Result], rules: Rules) -> None:
    """One student's feedback, or a line for each of a class."""
    if len(results) == 1:
        print_result(console, for_student(results[0], rules))
    else:
        console.print(Text("\n").join(map(summary_line, results)), soft_wrap=True)


def as_text(result: Result, *, details: bool = False) -> str:
    text = io.StringIO()
    print_result(Console(file=text, width=WIDTH, color_system=None), result, details=details)
    return text.getvalue()


def summary_line(result: Result) -> Text:
    why = one_line(causes(result))
    return _headline(result) + Text(why and f"  {why}", "dim")


def _headline(result: Result) -> Text:
    verdict = (verdict_text(result), f"bold {STYLES[result.verdict]}")
    return Text.assemble(
        (one_line(result.source), "bold"), ": ", verdict, f", {score_text(result)}"
    )


def _lines(result: Result, details: bool) -> Iterator[Line]:
    gap = 0, "", ""
    several = len(result.readings) > 1
    for text in filter(None, map(adjustment_text, result.adjustments)):
        yield from (gap, (1, text, "bold"))
    if result.reason:
        yield from (gap, *_reason(result))
    for mistake in result.mistakes:
        where = f", in {mistake.where}" * bool(several and mistake.where)
        mark, style = ("✗", "red") if mistake.counts else ("! No points lost:", "yellow")
        yield from (gap, (1, f"{mark} {mistake.summary} [{mistake.id}{where}]", style))
        yield from (*_place(mistake.place), (2, mistake.hint, ""), *_example(mistake.example))
    for problem in distinct_problems(result):
        where = f" [in {problem.where}]" * bool(several and problem.where)
        yield from (gap, (1, f"✗ {problem.summary}{where}", "red"))
        yield from (*_place(problem.place), *_example(problem.example, problem.summary))
    yield from _fix(result)
    if result.advice or result.remarks:
        yield gap
    yield from ((1, f"! No points lost: {line}", "yellow") for line in result.advice)
    yield from ((1, f"Note: {line}", "") for line in result.remarks)
    if result.not_judged:
        yield from (gap, (1, "Not checked here:", "yellow"))
        yield from ((2, line, "") for line in result.not_judged)
    for reading in result.readings if details else ():
        yield gap
        yield from _reading(reading)
    if result.checks:
        yield gap
        yield 1, f"{tally(result.checks)}. {points_text(result.parts)}".rstrip(), "dim"


def _reason(result: Result) -> Iterator[Line]:
    mark = "?" if result.verdict == "review" else "✗"
    yield 1, f"{mark} {result.reason}", STYLES[result.verdict]
    yield from _place(result.place)
    if result.setting:
        yield 2, how_to_decide(result.setting), ""


def _place(place: Place | None) -> Iterator[Line]:
    if place:
        yield 2, Code(f"{place}: {place.text}"), "bold"


def _fix(result: Result) -> Iterator[Line]:
    if others := other_faulty_lines(result):
        yield from ((0, "", ""), (1, f"{MORE_LINES}:", "bold"))
        yield from (line for place in others for line in _place(place))
    passages = result.fix.passages if result.fix else []
    if passages:
        yield from ((0, "", ""), (1, f"{FIX_PASSES}:", "bold"))
    for passage in passages:
        yield 2, passage_title(passage), "dim"
        for line in dedented(passage):
            text = f"{line.number or '':>4} {line.mark} {line.text}".rstrip()
            yield 2, Code(text), {"-": "red", "+": "green"}.get(line.mark, "")


def _example(example: Example | None, summary: str = "") -> Iterator[Line]:
    if example is None:
        return
    n, d = np.shape(example.X)
    data = f"X = {numbers(example.X)}" if n * d <= _MOST_ENTRIES else f"the {n} × {d} X below"
    yield 2, f"On {data}" + ("" if example.k is None else f", k = {example.k:g}"), ""
    if example.new_rows and n * d <= _MOST_ENTRIES:
        yield 2, f"and the new rows Y = {numbers(example.new_rows)}", ""
    if example.error:
        yield 3, f"it stops with {error_text(example, summary)}", ""
    elif example.got is not None and np.size(example.got) <= _MOST_ENTRIES:
        yield 3, f"{value_name(example)} is {numbers(example.got)}", ""
        yield 3, f"and should be {numbers(example.expected)}", ""
    yield 2, "To see it, run this after your code:", ""
    yield from ((3, Code(line), "cyan") for line in example.code.split("\n"))


def _reading(reading: ReadingNote) -> Iterator[Line]:
    yield 1, f"How refpca ran {how_it_ran(reading)}.", "dim"
    yield from ((2, line, "dim") for line in reading.call.split("\n"))
    yield from (
        (2, f"{output_name(role)}: {text}", "dim") for role, text in reading.outputs.items()
    )
    if reading.not_judged:
        yield 2, f"not checked: {', '.join(reading.not_judged)}", "dim"
