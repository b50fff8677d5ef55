"""An assignment's calls, as the text of assignment.toml."""

from collections.abc import Iterator, Mapping, Sequence

from refpca.grading.course.course import Course, CourseCall
from refpca.grading.course.keys import REQUESTS, SCALINGS
from refpca.grading.feedback.settings import toml_value
from refpca.grading.points import scores_of_parts
from refpca.grading.rules import Rules

_HEAD = """\
# Grade with:  refpca grade submissions.zip --assignment assignment.toml --out grades
# Students may have this file: it holds none of the solution's code.

format = 1
title = "{title}"   # also the gradebook's column, where it has several
points = {points:g}
"""
_CALLS = """\
# Every student's work gets these calls, on many data sets. In a call's code:
#   X is the data, with a sample in each row, and Xc is X centered, and scaled if `scaling` says so;
#   k is a number of components or, where the key k says so, a share of the variance;
#   true_... is the right result of an earlier step, with each component in a row, and top_... is
#   the same for the first k components.
# Signs are free, and so is the divisor n or n - 1."""


def assignment_text(
    course: Course, solution: str, allowed: Sequence[str], offered: Sequence[str]
) -> str:
    """`allowed` are the solution's own mistakes that cost nothing, and `offered` the others."""
    keys = [
        ("solution", solution, "keep it from students"),
        ("files", course.files, "or else any file that defines the functions"),
        ("imports", course.imports, "for the calls below"),
        ("size", course.size, "the samples and features of the course's data"),
        ("helpers", course.helpers, "work that lacks one of these is for review"),
        ("supplied", course.supplied, "used by the calls, and not graded"),
    ]
    lines = [_HEAD.format(title=Rules.title, points=Rules.points)]
    for key, value, comment in keys:
        lines += [f"{key} = {toml_value(value)}   # {comment}"] if value else []
        if key == "size" and value:
            fixed = toml_value(course.size_is_fixed)
            lines.append(f"size_is_fixed = {fixed}   # whether code may be written for that size")
    lines += ["", "[functions]   # what each is worth, in proportion"]
    shares = scores_of_parts(Rules.points, course.points, lost=())
    lines += [f"{_key(each.part)} = {each.max_score:g}" for each in shares]
    lines += ["", "[policy]", '# banned = ["np.linalg.svd"]']
    if allowed:
        lines.append(f"allowed = {toml_value(allowed)}   # the solution does this too")
    if offered or not allowed:
        example = [*allowed, *offered] or ["mutates-input"]
        lines.append(f"# allowed = {toml_value(example)}   # mistakes that cost nothing")
    lines += ["", _CALLS]
    for called in course.calls:
        lines += ["", "[[calls]]", *_call_lines(called)]
    return "\n".join(lines) + "\n"


def _call_lines(called: CourseCall) -> Iterator[str]:
    yield f"function = {toml_value(called.function)}"
    is_block = (
        "\n" in called.code
        and "'''" not in called.code
        and called.code.replace("\n", "").isprintable()
    )
    block = f"'''\n{called.code}\n'''"
    yield f"code = {block if is_block else toml_value(called.code)}"
    request = next((word for word, each in REQUESTS.items() if each == called.request), None)
    scaling = next(word for word, each in SCALINGS.items() if each == called.scaling)
    keys = {
        "k": called.fixed_k or request,
        "scaling": scaling != "none" and scaling,
        "new_rows": called.new_rows,
        "any_layout": called.any_layout,
        "features": called.domain.d,
        "samples": called.domain.n,
        "skip": called.skip,
    }
    yield from (f"{key} = {toml_value(value)}" for key, value in keys.items() if value)
    tables: Mapping[str, Mapping[str, object]] = {"results": called.results, "after": called.after}
    for name, table in tables.items():
        yield from (
            f"{name}.{_key(result)} = {toml_value(str(meaning))}"
            for result, meaning in table.items()
        )


def _key(name: str) -> str:
    return name if name.isascii() and name.isidentifier() else toml_value(name)
