"""Phrases about a grade."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from refpca.engine.reading import readable
from refpca.engine.records import Example, Place, Problem, Verdict
from refpca.grading.feedback.reveal import revealed, shown_fix
from refpca.grading.result import Adjustment, PartScore, Passage, PassageLine, ReadingNote, Result
from refpca.grading.rules import Rules

FIX_PASSES = "With this change, every check passes"
MORE_LINES = "These lines need a change"
_BY_HAND = "graded by hand"
_OUTPUTS = {
    "new_scores": "scores of the new rows",
    "centered": "centered data",
    "input": "input, after the call",
    "count": "number of components",
    "retained": "share retained",
}


def score_text(result: Result) -> str:
    return "no score yet" if result.score is None else f"{result.score:g} / {result.max_score:g}"


def verdict_text(result: Result) -> str:
    """A review is over once the instructor has given it a score."""
    is_settled = result.verdict == "review" and result.score is not None
    return _BY_HAND if is_settled else result.verdict


def verdict_counts(results: Sequence[Result]) -> dict[str, int]:
    counts = Counter(map(verdict_text, results))
    return {each: counts[each] for each in (*get_args(Verdict), _BY_HAND) if counts[each]}


def how_it_ran(reading: ReadingNote) -> str:
    """Its name, and any conventions."""
    return reading.label + f": {'; '.join(reading.conventions)}" * bool(reading.conventions)


def causes(result: Result) -> str:
    """Why it is not correct, in a line."""
    named = ", ".join(mistake.id for mistake in result.mistakes if mistake.counts)
    others = [*(problem.summary for problem in result.problems), *filter(None, [result.reason])]
    return "; ".join(filter(None, [named, " ".join(others)]))


def output_name(role: str) -> str:
    return _OUTPUTS.get(role, role)


def value_name(example: Example) -> str:
    """The expression that the example prints, with its meaning unless that is its name too."""
    expression, meaning = readable(example.expression), output_name(example.output)
    return expression if meaning in ("result", expression) else f"{expression} (the {meaning})"


def error_text(example: Example, summary: str) -> str:
    """An error that the summary has just quoted is not quoted again."""
    error = example.error or ""
    return "that error" if summary.endswith(error) else error


def points_text(parts: Sequence[PartScore]) -> str:
    short = [f"{p.score:g} of {p.max_score:g} for {p.part}" for p in parts if p.score < p.max_score]
    rest = "; full marks for the rest" * (len(short) < len(parts))
    return f"Points: {', '.join(short)}{rest}." if short else ""


def who(result: Result) -> str:
    student = result.student
    name = result.name or (student.name if student else result.source)
    return f"{name} ({student.id})" if student and student.id not in ("", name) else name


def for_student(result: Result, rules: Rules) -> Result:
    """However little is revealed, a student sees their name and the instructor's changes."""
    fix = shown_fix(rules, may_hand_in_again=result.student is not None)
    shown = revealed(result, rules.reveal, fix)
    if result.verdict == "review" and result.score is not None:  # a person has looked
        shown = replace(shown, reason=None, setting=None)
    if result.student and result.setting == "--single":  # the platform says whose each file is
        shown = replace(shown, setting=None)
    return replace(shown, name=result.name, adjustments=result.adjustments)


def distinct_problems(result: Result) -> list[Problem]:
    """The problems, less any whose line is shown already for a mistake or an earlier problem.
    A function that lost points always keeps a reason."""
    told = {each.place for each in result.mistakes if each.counts}
    unexplained = {part.part for part in result.parts if part.score < part.max_score}
    unexplained -= {each.where for each in result.mistakes if each.counts}
    problems = []
    for problem in result.problems:
        if problem.place is None or problem.place not in told or problem.where in unexplained:
            problems.append(problem)
        told.add(problem.place)
    return problems


def other_faulty_lines(result: Result) -> list[Place]:
    """Where the change is hidden, the fix's lines that no mistake or problem shows."""
    told = {each.place for each in result.mistakes} | {each.place for each in result.problems}
    places = result.fix.places if result.fix and not result.fix.passages else []
    return [place for place in places if place not in told]


def passage_title(passage: Passage) -> str:
    return passage.file + (f", cell {passage.cell}" if passage.cell else "")


def dedented(passage: Passage) -> list[PassageLine]:
    """With no indentation that all its lines share, and no blank lines at its ends."""
    texts = textwrap.dedent("\n".join(line.text.expandtabs(4) for line in passage.lines)).split(
        "\n"
    )
    shown = [i for i, text in enumerate(texts) if text or passage.lines[i].mark != " "]
    return [replace(passage.lines[i], text=texts[i]) for i in range(shown[0], shown[-1] + 1)]


def adjustment_text(change: Adjustment) -> str:
    if change.after == change.before or change.after is None:
        return f"From your instructor: {change.comment}" if change.comment else ""
    start = "" if change.before is None else f" from {change.before:g}"
    cause = "It was late, which changed" if change.cause == "late" else "Your instructor changed"
    return f"{cause} the score{start} to {change.after:g}. {change.comment}".strip()


def brief(result: Result) -> str:
    """The feedback in a few sentences."""
    lines = [
        f"{each.summary} {each.hint}" + (f" See {each.place}." if each.place else "")
        for each in result.mistakes
    ]
    where = f" ({result.place})" if result.place else ""
    lines += [problem.summary for problem in distinct_problems(result)] + (
        [f"{result.reason}{where}"] if result.reason else []
    )
    lines += filter(None, map(adjustment_text, result.adjustments))
    return " ".join([f"{verdict_text(result).capitalize()}.", *lines])
