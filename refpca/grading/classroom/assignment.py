"""assignment.toml: its keys, and the rules that it makes."""
# ruff: noqa: RUF012 (pydantic copies each default)

import difflib
import re
import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, Literal, TypeAlias, cast, get_args

import numpy as np
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    ValidationError,
)

from refpca.core.errors import InputError
from refpca.core.inputs import real_matrix, rounded
from refpca.engine.reading import Divisor
from refpca.grading.classroom.sections import MAX_POINTS, Expression, Section, Statements, Weight
from refpca.grading.classroom.toml import read_toml
from refpca.grading.course.keys import CourseKeys, course_from
from refpca.grading.policy import ALIASES
from refpca.grading.rules import DEFAULT_WEIGHTS, Conventions, Reveal, Rules, ShownFix
from refpca.reader.search import MAX_FEATURES
from refpca.reader.settings import ReadingSettings
from refpca.spec.cases.case import Case, case_of
from refpca.spec.laws.answer import CourseRole, Role
from refpca.spec.laws.tolerance import LEVELS
from refpca.spec.mistakes.catalogue import MISTAKES
from refpca.tables import Choices, read_table

FORMAT = 1
MAX_DATA_SETS, MAX_DATA_ROWS = 50, 5000
_MAX_ERRORS = 20
_STEPS: dict[str, tuple[Role, ...]] = {
    "center": ("centered",),
    "covariance": ("covariance",),
    "eigenpairs": ("components", "variances"),
    "choose-k": ("count",),
    "project": ("scores",),
    "reconstruct": ("reconstruction",),
}


def _one_of(valid: Iterable[str]) -> AfterValidator:
    def check(word: str) -> str:
        if word not in valid:
            raise ValueError(f"{word!r} is not known{_nearest(word, valid)}")
        return word

    return AfterValidator(check)


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("it cannot hold a NUL character")
    return text


_Role: TypeAlias = Annotated[str, _one_of(get_args(CourseRole))]
_SystemName: TypeAlias = Annotated[str, AfterValidator(_without_nul)]
_Name: TypeAlias = Annotated[str, BeforeValidator(lambda x: str(x) if type(x) is int else x)]


def _existing(banned: str) -> str:
    """A misspelt ban would ban nothing. Only the packages that come with refpca are looked in."""
    first, *rest = banned.split(".")
    path = ALIASES.get(first, first)
    for name in rest if path in ("numpy", "scipy", "pandas", "sklearn") else ():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            owner = resolve_name(path)
            try:
                resolve_name(path := f"{path}.{name}")
            except (ImportError, AttributeError, ValueError):
                raise ValueError(f"there is no {path}{_nearest(name, dir(owner))}") from None
    return banned


def _penalty(value: object) -> float | str:
    is_percent = isinstance(value, str) and re.fullmatch(r"(100|[0-9]{1,2}(\.[0-9]+)?) ?%", value)
    is_points = type(value) in (int, float) and 0 <= cast(float, value) <= MAX_POINTS
    if not (is_percent or is_points):
        raise ValueError(f'{value!r} is neither points, such as 2, nor a share, such as "10%"')
    return cast(float | str, value)


class _Reading(Section):
    entry: str | None = None
    call: Statements | None = None
    outputs: dict[_Role, Expression] = {}
    samples_in: Literal["rows", "columns"] | None = None
    features: int | None = Field(default=None, ge=2, le=MAX_FEATURES)
    input_centered: bool | None = None
    whitened: bool | None = None


class _Require(Section):
    outputs: list[_Role] = []
    steps: list[Annotated[str, _one_of(_STEPS)]] = []
    divisor: Divisor | None = None
    standardize: bool | None = None


class _Policy(Section):
    banned: list[Annotated[str, Field(pattern=r"^\w+(\.\w+)*$"), AfterValidator(_existing)]] = []
    allowed: list[Annotated[str, _one_of(MISTAKES)]] = []
    late_penalty: Annotated[float | str, PlainValidator(_penalty)] = 0


class _Limits(Section):
    seconds: float = Field(default=Rules.seconds, gt=0, le=3600)
    memory_mb: int = Field(default=Rules.memory_mb, ge=64, le=2**20)


class _Feedback(Section):
    reveal: Reveal = Rules.reveal
    fix: ShownFix | None = None


class _Data(Section):
    path: _SystemName
    k: int = Field(2, ge=1)
    columns: list[_Name] = []
    exclude: list[_Name] = []
    drop_incomplete: bool = False
    header: int | None = Field(default=None, ge=0)
    first_line: int | None = Field(default=None, ge=1)
    last_line: int | None = Field(default=None, ge=1)
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: _SystemName | None = None
    sheet: _Name | None = None


class Assignment(CourseKeys):
    format: Literal[1] = 1
    title: str = Rules.title
    points: float = Field(Rules.points, gt=0, le=MAX_POINTS)
    seed: int = Rules.seed
    accuracy: Annotated[str, _one_of(LEVELS)] = Rules.level.name
    reading: _Reading = _Reading()
    students: dict[str, _Reading] = {}
    require: _Require = _Require()
    policy: _Policy = _Policy()
    weights: dict[Annotated[str, _one_of(DEFAULT_WEIGHTS)], Weight] = {}
    limits: _Limits = _Limits()
    feedback: _Feedback = _Feedback()
    data: list[_Data] = Field(default=[], max_length=MAX_DATA_SETS)


def read_assignment(path: Path) -> Assignment:
    document = read_toml(path)
    if document.get("format", FORMAT) != FORMAT:
        raise InputError(
            f"{path} has format {document['format']!r}, and this refpca reads format {FORMAT}"
        )
    try:
        assignment = Assignment.model_validate(document)
    except ValidationError as error:
        lines = [_in_words(each) for each in error.errors()[:_MAX_ERRORS]]
        if more := error.error_count() - len(lines):
            lines.append(f"and {more} more")
        raise InputError("\n".join(f"{path}: {line}" for line in lines)) from None
    readings = (assignment.reading, *assignment.students.values())
    if any(each.outputs and not (each.call or assignment.reading.call) for each in readings):
        raise InputError(
            f"{path}: reading.outputs needs reading.call, the statement that they follow"
        )
    if assignment.calls and (assignment.reading.model_fields_set or assignment.weights):
        raise InputError(
            f"{path}: with [[calls]], the calls say how work is read and [functions] what it is "
            "worth; take out [reading] and [weights]"
        )
    if assignment.feedback.reveal == "score" and assignment.feedback.fix in ("change", "line"):
        raise InputError(
            f'{path}: feedback.reveal = "score" shows nothing else; take out feedback.fix'
        )
    if not any(
        (DEFAULT_WEIGHTS | assignment.weights)[part]
        for part in ("centering", "components", "interface")
    ):
        raise InputError(
            f"{path}: weights: one of centering, components and interface must be above 0"
        )
    return assignment


def rules_from(path: Path) -> Rules:
    assignment = read_assignment(path)
    require = assignment.require
    required: Any = (*require.outputs, *(role for step in require.steps for role in _STEPS[step]))
    stepwise = {"centered", "covariance", *(r for step in require.steps for r in _STEPS[step])}
    weights: Any = DEFAULT_WEIGHTS | assignment.weights
    reading = ReadingSettings(
        **dict(assignment.reading), steps=tuple(role for role in required if role in stepwise)
    )
    penalty = assignment.policy.late_penalty
    if isinstance(penalty, str):
        penalty = assignment.points * float(penalty.removesuffix("%")) / 100
    return Rules(
        title=assignment.title,
        level=LEVELS[assignment.accuracy],
        seed=assignment.seed,
        seconds=assignment.limits.seconds,
        memory_mb=assignment.limits.memory_mb,
        reading=reading,
        students={
            name: replace(reading, **own.model_dump(exclude_unset=True))
            for name, own in assignment.students.items()
        },
        conventions=Conventions(require.divisor, require.standardize),
        required=tuple(dict.fromkeys(required)),
        points=assignment.points,
        weights=weights,
        allowed=tuple(assignment.policy.allowed),
        banned=tuple(assignment.policy.banned),
        late_penalty=penalty,
        own_cases=tuple(_case(path.parent / data.path, data) for data in assignment.data),
        reveal=assignment.feedback.reveal,
        shown_fix=assignment.feedback.fix,
        course=course_from(assignment, path),
    )


def _case(path: Path, data: _Data) -> Case:
    try:
        table = read_table(path, Choices(**data.model_dump(exclude={"path", "k"})))
    except InputError as error:
        keys = " (as a key under [[data]]: --last-line 9 is last_line = 9)"
        raise InputError(f"{error}{keys * (' --' in str(error))}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    k, (n, d) = data.k, table.values.shape
    if not (2 <= n <= MAX_DATA_ROWS and 2 <= d <= MAX_FEATURES):
        raise InputError(
            f"{path} has {n} rows and {d} columns of numbers; a data set may have 2 to "
            f"{MAX_DATA_ROWS} rows and 2 to {MAX_FEATURES} columns"
        )
    if k > min(n - 1, d):
        raise InputError(
            f"k = {k} is too many components for {path}, which has at most {min(n - 1, d)}"
        )
    account = " ".join(replace(table, source=path.name).account())
    X = rounded(real_matrix(np.array(table.values)))
    return case_of(path.name, f"A data set of the assignment's. {account}", X, k)


def _in_words(error: Any) -> str:
    keys = [str(key) for key in error["loc"] if key != "[key]" and not isinstance(key, int)]
    if error["type"] != "extra_forbidden":
        return f"{'.'.join(keys)}: {error['msg'].removeprefix('Value error, ')}"
    if keys[0] == "students":  # which takes the keys of [reading]
        return f"there is no key {'.'.join(keys)}{_nearest(keys[-1], _Reading.model_fields)}"
    # The key may be misspelt, or right but under the wrong heading.
    known = _all_keys()
    siblings = [key for key in known if key.split(".")[:-1] == keys[:-1]]
    exact = [key for key in known if key.rpartition(".")[2] == keys[-1]]
    by_word = {key.rpartition(".")[2]: key for key in (*known, *siblings)}
    close = difflib.get_close_matches(keys[-1], by_word, n=1, cutoff=0)
    return (
        f"there is no key {'.'.join(keys)}; did you mean "
        f"{exact[0] if exact else by_word[close[0]]}?"
    )


def _all_keys() -> list[str]:
    keys = list(Assignment.model_fields)
    for name, field in Assignment.model_fields.items():
        for section in (field.annotation, *get_args(field.annotation)):
            keys += [f"{name}.{key}" for key in getattr(section, "model_fields", ())]
    return keys


def _nearest(word: str, valid: Iterable[str]) -> str:
    return f"; did you mean {difflib.get_close_matches(word, list(valid), n=1, cutoff=0)[0]!r}?"
