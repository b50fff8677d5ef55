"""Read assignment.toml, and make the rules from it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import (
    ValidationError,
)

from refpca.core.errors import InputError
from refpca.core.inputs import real_matrix, rounded
from refpca.engine.wide import MAX_NARROW
from refpca.grading.classroom.assignment_keys import STEPS, Assignment, DataKeys, in_words
from refpca.grading.classroom.toml import read_toml
from refpca.grading.course.keys import course_from
from refpca.grading.rules import DEFAULT_WEIGHTS, Conventions, Rules
from refpca.reader.settings import ReadingSettings
from refpca.spec.cases.case import Case, case_of
from refpca.spec.laws.tolerance import LEVELS
from refpca.tables import Choices, read_table

FORMAT = 1
MAX_DATA_ROWS = 5000
_MAX_ERRORS = 20


def read_assignment(path: Path) -> Assignment:
    document = read_toml(path)
    if document.get("format", FORMAT) != FORMAT:
        raise InputError(
            f"{path} has format {document['format']!r}, and this refpca reads format {FORMAT}"
        )
    try:
        assignment = Assignment.model_validate(document)
    except ValidationError as error:
        lines = [in_words(each) for each in error.errors()[:_MAX_ERRORS]]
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
    required: Any = (*require.outputs, *(role for step in require.steps for role in STEPS[step]))
    stepwise = {"centered", "covariance", *(r for step in require.steps for r in STEPS[step])}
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


def _case(path: Path, data: DataKeys) -> Case:
    try:
        table = read_table(path, Choices(**data.model_dump(exclude={"path", "k"})))
    except InputError as error:
        keys = " (as a key under [[data]]: --last-line 9 is last_line = 9)"
        raise InputError(f"{error}{keys if ' --' in str(error) else ''}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    k, (n, d) = data.k, table.values.shape
    if not (2 <= n <= MAX_DATA_ROWS and 2 <= d <= MAX_NARROW):
        raise InputError(
            f"{path} has {n} rows and {d} columns of numbers; a data set may have 2 to "
            f"{MAX_DATA_ROWS} rows and 2 to {MAX_NARROW} columns"
        )
    if k > min(n - 1, d):
        raise InputError(
            f"k = {k} is too many components for {path}, which has at most {min(n - 1, d)}"
        )
    account = " ".join(replace(table, source=path.name).account())
    X = rounded(real_matrix(np.array(table.values)))
    return case_of(path.name, f"A data set of the assignment's. {account}", X, k)
