"""A live function or class as a submission: its source, and that of all that it uses.

The source is graded in the sandbox like any other work. The object itself is never called.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from functools import partial
from types import MethodType, ModuleType
from typing import TypeVar, cast

from refpca.core.errors import InputError
from refpca.engine.records import Place
from refpca.grading.live.objects import definition_of, is_own
from refpca.grading.live.program import Program
from refpca.grading.result import Passage

_T = TypeVar("_T")
_NOTEBOOK = "work.ipynb"


class Live:
    """`also` names further functions and classes to take, if they are beside the subject."""

    def __init__(self, subject: object, also: Iterable[str]) -> None:
        if definition_of(subject) is None:
            raise InputError(
                f"refpca.grade takes a path, or a function or class of your own. {_advice(subject)}"
            )
        program = Program(subject, also)
        self.name, self._cells = program.name, program.cells()

    @property
    def files(self) -> dict[str, bytes]:
        """A notebook with the imports in its first cell, and a cell for each definition."""
        cells = [{"cell_type": "code", "metadata": {}, "source": each.text} for each in self._cells]
        notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
        return {_NOTEBOOK: json.dumps(notebook).encode()}

    def relocated(self, value: _T) -> _T:
        """A result, or a part of one, with its places as the student knows them."""
        if isinstance(value, list):
            return cast(_T, [self.relocated(each) for each in value])
        if isinstance(value, str) and _NOTEBOOK in value:
            return cast(_T, re.sub(rf"{_NOTEBOOK}, cell (\d+)", self._origin_of_match, value))
        if not is_dataclass(value) or isinstance(value, type):
            return value
        changes = {each.name: self.relocated(getattr(value, each.name)) for each in fields(value)}
        if isinstance(value, Place | Passage):
            changes |= {"file": self._cells[(value.cell or 1) - 1].origin, "cell": None}
        return cast(_T, replace(value, **changes))

    def _origin_of_match(self, cell: re.Match[str]) -> str:
        number = int(cell[1])  # a student's own output may hold any number
        return self._cells[number - 1].origin if 0 < number <= len(self._cells) else cell[0]


def _advice(subject: object) -> str:
    """What to pass in place of something that cannot be graded."""
    owner = subject.__self__ if isinstance(subject, MethodType) else subject
    kind = owner if isinstance(owner, type) else type(owner)
    if is_own(kind) and not isinstance(subject, tuple):
        return f"Pass the class itself: refpca.grade({kind.__name__})"
    if isinstance(subject, partial):
        return "Pass the function itself, without functools.partial"
    if isinstance(subject, ModuleType) and is_own(subject):
        return f"Pass the module's file: refpca.grade({subject.__name__}.__file__)"
    if callable(subject) or isinstance(subject, ModuleType) or hasattr(subject, "fit"):
        return "For a library, use refpca.check"
    if isinstance(subject, list | tuple) and subject and all(map(callable, subject)):
        return SEVERAL
    return (
        f"It was given a value of type {kind.__name__}. Pass the function without calling it, as "
        "in refpca.grade(my_pca)"
    )


SEVERAL = (
    "To grade separate steps, pass a function that calls them, or the notebook's file: "
    "refpca.grade('pca.ipynb')"
)
