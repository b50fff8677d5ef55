"""The keys of an assignment that hold its calls, and the course that they make."""
# ruff: noqa: RUF012 (pydantic copies each default)

import ast
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, Field, model_validator

from refpca.core.errors import InputError
from refpca.engine.quantities import Quantity
from refpca.engine.reading import Request, Standardization, variables_in
from refpca.engine.wide import MAX_FEATURES
from refpca.grading.classroom.sections import Expression, Section, Statements, Weight
from refpca.grading.course.course import Course, CourseCall
from refpca.grading.course.files import code_files
from refpca.spec.cases.classroom import Domain

MAX_CALLS, MAX_SAMPLES = 100, 5000
#: What k holds, in the assignment's words.
REQUESTS: dict[str, Request] = {
    "count": "count", "share": "fraction", "percent": "percent", "share of each": "each",
}  # fmt: skip
SCALINGS = {
    "none": Standardization(),
    "sd": Standardization("sd"),
    "sd, divisor n": Standardization("sd", "n"),
    "range": Standardization("range"),
}


def _quantity(text: str) -> str:
    Quantity.parse(text)
    return text


def _not_empty(code: str) -> str:
    if not ast.parse(code).body:
        raise ValueError("it has no statement")
    return code


_Results: TypeAlias = dict[Expression, Annotated[str, AfterValidator(_quantity)]]
_Function: TypeAlias = Annotated[str, Field(pattern=r"^([^:/]+:)?\w+(\.\w+)?$")]


class CallKeys(Section):
    function: _Function
    code: Annotated[Statements, AfterValidator(_not_empty)]
    results: _Results = {}
    after: _Results = {}
    k: (
        Literal["count", "share", "percent", "share of each"]
        | Annotated[int, Field(ge=1, le=6)]
        | None
    ) = None
    scaling: Literal["none", "sd", "sd, divisor n", "range"] = "none"
    new_rows: bool = False
    any_layout: list[Expression] = []
    features: int | None = Field(default=None, ge=2, le=MAX_FEATURES)
    samples: int | None = Field(default=None, ge=4, le=MAX_SAMPLES)
    skip: list[str] = []

    @model_validator(mode="after")
    def _results_have_names_of_their_own(self) -> "CallKeys":
        if self.new_rows and (reused := self.results.keys() & {"X", "Xc"}):
            raise ValueError(f"with new_rows, give the result another name than {min(reused)}")
        return self

    @model_validator(mode="after")
    def _any_layout_names_results(self) -> "CallKeys":
        if unknown := set(self.any_layout) - self.results.keys() - self.after.keys():
            raise ValueError(f"any_layout names {min(unknown)}, which is not one of its results")
        return self


class CourseKeys(Section):
    solution: str | None = Field(default=None, pattern=r"^[^\x00]+$")
    files: list[str] = []
    imports: Statements = ""
    helpers: list[_Function] = []
    supplied: list[_Function] = []
    size: list[Annotated[int, Field(ge=1)]] | None = Field(default=None, min_length=2, max_length=2)
    size_is_fixed: bool = False
    functions: dict[_Function, Weight] = {}
    calls: list[CallKeys] = Field(default=[], max_length=MAX_CALLS)


def course_from(keys: CourseKeys, path: Path) -> Course | None:
    """`path` is the assignment's."""
    calls = tuple(map(_call_from, keys.calls))
    called = dict.fromkeys((call.function for call in calls), 1.0)
    points = keys.functions or called
    if uncalled := points.keys() - called.keys():
        raise InputError(f"{path}: functions.{min(uncalled)} has points, but no call is for it")
    if unlisted := called.keys() - points.keys():
        raise InputError(f"{path}: {min(unlisted)} has a call, but no points under [functions]")
    if not calls:
        return None
    if not any(points.values()):
        raise InputError(f"{path}: one of the functions must have points above 0")
    if not any(call.results for call in calls):
        raise InputError(f"{path}: no call has results, so nothing would be checked")
    if not keys.solution and any(call.needs_solution for call in calls):
        raise InputError(f"{path}: a result is as in the solution, but no solution is named")
    solution = path.parent / keys.solution if keys.solution else None
    return Course(
        calls,
        points,
        keys.imports,
        tuple(keys.files),
        tuple(keys.helpers),
        tuple(keys.supplied),
        (keys.size[0], keys.size[1]) if keys.size else None,
        keys.size_is_fixed,
        code_files(solution) if solution and solution.exists() else None,
    )


def _call_from(keys: CallKeys) -> CourseCall:
    results, after = (
        {result: Quantity.parse(text) for result, text in table.items()}
        for table in (keys.results, keys.after)
    )
    takes_k = any(name == "k" or name.startswith("top_") for name in variables_in(keys.code))
    return CourseCall(
        keys.function,
        keys.code.strip(),
        results,
        after,
        REQUESTS[keys.k] if isinstance(keys.k, str) else "count" if takes_k else "own",
        keys.k if isinstance(keys.k, int) else None,
        SCALINGS[keys.scaling],
        keys.new_rows,
        Domain(keys.samples, keys.features),
        tuple(keys.skip),
        tuple(keys.any_layout),
    )
