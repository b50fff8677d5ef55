"""What `refpca init --from` tells the instructor."""

from collections.abc import Iterator

from refpca.grading.course.course import Course, CourseCall
from refpca.grading.feedback.settings import toml_value
from refpca.grading.points import scores_of_parts
from refpca.grading.rules import Rules
from refpca.grading.solution.draft import Draft
from refpca.reports.terminal import Code, Line

_GAP: Line = 0, "", ""
_K = {
    "count": "k is a number of components",
    "fraction": "k is a share of the variance to reach",
    "percent": "k is a percentage of the variance to reach",
    "each": "k is a share of the variance that each component must exceed",
}
_SCALED = {"sd": "standardized", "range": "scaled to each feature's range"}
_LEGEND = (
    "X is the data, with a sample in each row, and Xc is X centered. true_... is the right result "
    "of an earlier step, and top_... is the same for the first k components."
)
_PROPOSED = (
    "The solution never calls itself, so refpca proposes the calls. Check them against the handout."
)
_UNREACHED = (
    "No call reaches these, so they are not graded. To grade one, call it at the end of the "
    "solution and run this again."
)
_ALLOWED = (
    "The handout may ask for what the solution does, so it costs students nothing. If it should "
    "cost points, correct the solution and run this again. The assignment's policy.allowed is now:"
)
_UNSOUND = (
    "The solution fails its own assignment, so no class can be graded yet. Correct it, and run "
    "this again."
)
_OFFERED = "If the handout asks for what it does, set policy.allowed in the assignment instead:"


def lines_about(draft: Draft) -> Iterator[Line]:
    if draft.proposed:
        yield 1, _PROPOSED, "yellow"
    for stop in draft.stops[:1]:
        yield 1, f"The solution's own code stops at {stop}. Calls may be missing.", "yellow"
    yield 1, _LEGEND, "dim"
    yield from _calls(draft.course)
    if draft.supplied:
        supplied = ", ".join(draft.supplied)
        yield from (_GAP, (1, f"In the starter already, and worth nothing: {supplied}.", ""))
    if draft.unreached:
        yield from (_GAP, (1, _UNREACHED, "yellow"), *((2, each, "") for each in draft.unreached))
    if draft.allowed:
        yield from (_GAP, (1, _ALLOWED, "yellow"), (2, Code(_allowing(draft.allowed)), "cyan"))
    if not draft.is_sound:
        yield from (_GAP, (1, _UNSOUND, "red"))
    if draft.offered:
        yield from (
            (1, _OFFERED, "red"),
            (2, Code(_allowing(draft.allowed + draft.offered)), "cyan"),
        )
    yield _GAP


def _calls(course: Course) -> Iterator[Line]:
    for part in scores_of_parts(Rules.points, course.points, lost=()):
        function = part.part
        yield from (_GAP, (1, f"{function}: {part.max_score:g} points", "bold"))
        for number, called in enumerate(each for each in course.calls if each.function == function):
            yield from [_GAP] * bool(number)
            yield from ((2, Code(line), "cyan") for line in called.code.split("\n"))
            yield from ((3, f"{name}: {meaning}", "") for name, meaning in called.results.items())
            if notes := "; ".join(_notes(called)):
                yield 3, f"({notes})", "dim"


def _allowing(mistakes: list[str]) -> str:
    return f"allowed = {toml_value(mistakes)}"


def _notes(called: CourseCall) -> Iterator[str]:
    if not called.results:
        yield "it must run, and later calls show what it stored"
    if called.request in _K:
        yield _K[called.request]
    if called.fixed_k:
        yield f"{called.fixed_k} component{'s' * (called.fixed_k > 1)}"
    for result in called.any_layout:
        yield from [f"{result} may be in rows or in columns"] * (result in called.results)
    if called.scaling.scaling in _SCALED:
        yield _SCALED[called.scaling.scaling]
    if called.new_rows:
        yield "also on rows that were not in the training data"
    for size, what in ((called.domain.n, "samples"), (called.domain.d, "features")):
        yield from [f"on {size} {what}"] * bool(size)
    if called.skip:
        yield f"not on the cases {', '.join(called.skip)}, where the solution fails"
