"""A live function or class as a submission: its source, and that of all that it uses.

The source is graded in the sandbox like any other work. The object itself is never called.
"""

import ast
import builtins
import inspect
import json
import linecache
import pickle
import re
import symtable
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast

from refpca.core.errors import InputError
from refpca.engine.records import Place
from refpca.grading.result import Fix, Passage

_T = TypeVar("_T")
_NOTEBOOK = "work.ipynb"
_MOST_BYTES = 50_000
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


@dataclass(frozen=True)
class _Definition:
    """Its `text` starts with blank lines, so that each line has the number that it had."""

    origin: str
    text: str


class Live:
    """`also` names further functions and classes to take, if they are beside the subject."""

    def __init__(self, subject: object, also: Iterable[str]) -> None:
        subject = inspect.unwrap(subject) if callable(subject) else subject
        if not (isinstance(subject, FunctionType | type) and _is_own(subject)):
            raise InputError(
                f"refpca.grade takes a path, or a function or class of your own, not {subject!r}. "
                "For a library, use refpca.check"
            )
        self._imports: list[str] = []
        self._definitions: list[_Definition] = []
        self._taken: set[str] = set()
        self.name = self._define(subject)
        scope = _scope_of(subject)
        self._take({name: scope[name] for name in also if callable(scope.get(name))})

    @property
    def files(self) -> dict[str, bytes]:
        """A notebook with the imports in its first cell, and a cell for each definition."""
        texts = ["\n".join(self._imports), *(each.text for each in self._definitions)]
        cells = [{"cell_type": "code", "metadata": {}, "source": text} for text in texts]
        notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
        return {_NOTEBOOK: json.dumps(notebook).encode()}

    def relocated(self, value: _T) -> _T:
        """A result, or a part of one, with its places as the student knows them."""
        if isinstance(value, list):
            return cast(_T, [self.relocated(each) for each in value])
        if not is_dataclass(value) or isinstance(value, type):
            return value
        changes = {each.name: self.relocated(getattr(value, each.name)) for each in fields(value)}
        if isinstance(value, Place | Passage):
            changes |= {"file": self._origin(value.cell or 1), "cell": None}
        if isinstance(value, Fix):
            cells = rf"(?m)(?<=^[-+]{{3}} ){_NOTEBOOK}, cell (\d+)"
            changes["diff"] = re.sub(cells, lambda cell: self._origin(int(cell[1])), value.diff)
        return cast(_T, replace(value, **changes))

    def _origin(self, cell: int) -> str:
        return ["the imports", *(each.origin for each in self._definitions)][cell - 1]

    def _define(self, subject: FunctionType | type) -> str:
        """Add it after whatever it uses, and return the name that its source gives it."""
        file, node = _source_of(subject)
        name = node.name if not isinstance(node, ast.Assign) else ast.unparse(node.targets[0])
        self._taken.add(name)
        scope = _scope_of(subject)
        for decorator in (n for d in getattr(node, "decorator_list", ()) for n in ast.walk(d)):
            if isinstance(decorator, ast.Name) and decorator.id not in scope | vars(builtins):
                raise InputError(
                    f"{decorator.id}, which decorates {name}, must be at the top level"
                )
        self._take({each: scope[each] for each in _outer_names(node) if each in scope})
        first = _first_line(node)
        lines = "".join(linecache.getlines(file)[first - 1 : node.end_lineno])
        text = "\n" * (first - 1) + _unindented(lines, node.col_offset)
        is_cell = not Path(file).is_file() or "ipykernel" in file
        self._definitions.append(_Definition(f"the cell of {name}" if is_cell else file, text))
        written = {getattr(each, "lineno", 0) for each in ast.walk(node)}
        for attribute, member in vars(subject).items() if isinstance(subject, type) else ():
            code = member.__code__ if isinstance(member, FunctionType) and _is_own(member) else None
            is_attached = code and (code.co_filename != file or code.co_firstlineno not in written)
            if code and is_attached and linecache.getlines(code.co_filename):
                line = f"{name}.{attribute} = {self._define(member)}"
                self._definitions.append(_Definition(name, line))
        return name

    def _take(self, variables: Mapping[str, object]) -> None:
        for name, value in variables.items():
            if name in self._taken:
                continue
            self._taken.add(name)
            inner = inspect.unwrap(value) if callable(value) else value
            if isinstance(inner, FunctionType | type) and _is_own(inner):
                if (own := self._define(inner)) != name:
                    self._definitions.append(_Definition(name, f"{name} = {own}"))
            else:
                self._imports.append(_statement_for(name, value))


def _statement_for(name: str, value: object) -> str:
    if isinstance(value, ModuleType):
        return f"import {value.__name__} as {name}" if name != value.__name__ else f"import {name}"
    module, called = getattr(value, "__module__", None) or "numpy", getattr(value, "__name__", "")
    if callable(value) and getattr(sys.modules.get(module), called, None) is value:
        return f"from {module} import {called} as {name}"
    with suppress(ValueError, SyntaxError):
        if len(text := repr(value)) <= _MOST_BYTES and type(ast.literal_eval(text)) is type(value):
            return f"{name} = {text}"
    try:
        stored = pickle.dumps(value)
    except Exception:  # whatever the object's own methods raise
        stored = b""
    if not 0 < len(stored) <= _MOST_BYTES or type(value).__module__ == "__main__":
        raise InputError(
            f"the code uses the variable {name}, which is too large or cannot be copied. Pass it "
            "as an argument, or grade the file: refpca.grade(path)"
        )
    return f"{name} = __import__('pickle').loads({stored!r})"


def _functions_of(subject: FunctionType | type) -> list[FunctionType]:
    members: Iterable[Any] = vars(subject).values() if isinstance(subject, type) else [subject]
    inner = (getattr(each, "__func__", getattr(each, "fget", each)) for each in members)
    return [inspect.unwrap(each) for each in inner if isinstance(each, FunctionType)]


def _is_own(subject: FunctionType | type) -> bool:
    module = sys.modules.get(subject.__module__)
    file = getattr(module, "__file__", None) or ""
    is_built_in = subject.__module__ in sys.builtin_module_names
    return subject.__module__ == "__main__" or not (is_built_in or file.startswith(_LIBRARIES))


def _scope_of(subject: FunctionType | type) -> dict[str, object]:
    """The variables that its code can see."""
    scope = dict(vars(sys.modules.get(subject.__module__, builtins)))
    for function in filter(_is_own, _functions_of(subject)):
        scope |= function.__globals__
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            with suppress(ValueError):  # it is not set yet
                scope[name] = cell.cell_contents
    return {name: v for name, v in scope.items() if v is not vars(builtins).get(name, builtins)}


def _outer_names(node: ast.stmt) -> Iterator[str]:
    """Those that it reads and does not set."""

    def within(table: symtable.SymbolTable) -> Iterator[str]:
        for symbol in table.get_symbols():
            if symbol.is_referenced() and (symbol.is_global() or table.get_type() != "function"):
                yield symbol.get_name()
        for child in table.get_children():
            yield from within(child)

    return within(symtable.symtable(ast.unparse(node), "", "exec"))


def _source_of(
    subject: FunctionType | type,
) -> tuple[str, ast.FunctionDef | ast.ClassDef | ast.Assign]:
    """A class in a notebook does not know its cell, but its methods do."""
    from IPython.core.inputtransformer2 import TransformerManager

    wanted = ast.ClassDef if isinstance(subject, type) else ast.FunctionDef | ast.Assign
    starts = [(f.__code__.co_filename, f.__code__.co_firstlineno) for f in _functions_of(subject)]
    with suppress(OSError, TypeError):
        if isinstance(subject, type):
            starts.append((inspect.getfile(subject), inspect.getsourcelines(subject)[1]))
    for file, line in starts:
        text = "".join(linecache.getlines(file, _scope_of(subject)))
        padding = "\n" * (len(text) - len(text.lstrip("\n")))
        with suppress(SyntaxError):
            code = padding + TransformerManager().transform_cell(text)  # type: ignore[no-untyped-call]
            for node in ast.walk(ast.parse(code)):
                if isinstance(node, wanted) and _is_at(node, subject.__name__, line):
                    return file, cast(ast.FunctionDef, node)
    raise InputError(
        f"Python has not kept the source of {subject.__name__}. Define it in a file or a "
        "notebook's cell, or grade the file: refpca.grade(path)"
    )


def _is_at(node: Any, name: str, line: int) -> bool:
    is_lambda = isinstance(getattr(node, "value", None), ast.Lambda)
    called = "<lambda>" if is_lambda else getattr(node, "name", None)
    return bool(called == name and _first_line(node) <= line <= node.end_lineno)


def _first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def _unindented(text: str, columns: int) -> str:
    return re.sub(rf"(?m)^[ \t]{{{columns}}}", "", text)
