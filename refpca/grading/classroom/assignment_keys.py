"""The keys of assignment.toml, and what to say of a wrong one."""
# ruff: noqa: RUF012 (pydantic copies each default)

import difflib
import re
import warnings
from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Annotated, Any, Literal, TypeAlias, cast, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
)

from refpca.engine.reading import Divisor
from refpca.engine.wide import MAX_NARROW
from refpca.grading.classroom.sections import MAX_POINTS, Expression, Section, Statements, Weight
from refpca.grading.course.keys import CourseKeys
from refpca.grading.policy import ALIASES
from refpca.grading.rules import DEFAULT_WEIGHTS, Reveal, Rules, ShownFix
from refpca.spec.laws.answer import CourseRole, Role
from refpca.spec.laws.tolerance import LEVELS
from refpca.spec.mistakes.catalogue import MISTAKES

_MAX_DATA_SETS = 50
#: The outputs that show each step of `require.steps`.
STEPS: dict[str, tuple[Role, ...]] = {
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
    features: int | None = Field(default=None, ge=2, le=MAX_NARROW)
    input_centered: bool | None = None
    whitened: bool | None = None


class _Require(Section):
    outputs: list[_Role] = []
    steps: list[Annotated[str, _one_of(STEPS)]] = []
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


class DataKeys(Section):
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
    data: list[DataKeys] = Field(default=[], max_length=_MAX_DATA_SETS)


def in_words(error: Any) -> str:
    """One of pydantic's errors, as a line for the instructor."""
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
