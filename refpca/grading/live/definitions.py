"""One function or class as source, edited so that it means what the live object means.

A default, a base class and a class's attribute were evaluated when the definition ran. The names
in them may have changed since, so their values are taken from the object.
"""

import ast
import builtins
import copy
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any

from refpca.grading.live.objects import (
    Definition,
    functions_in,
    globals_of,
    is_own,
    name_of,
    refusal,
)
from refpca.grading.live.sources import codes_in, source_of
from refpca.grading.live.syntax import edited, outer_uses
from refpca.grading.live.values import is_scalar

UNDEFINED = object()


@dataclass(frozen=True)
class Variable:
    """`home` is the id of what holds it: a module's globals, a closure's cell, or the value."""

    name: str
    value: object
    home: int


@dataclass(frozen=True)
class Cell:
    origin: str
    text: str


@dataclass
class Binding:
    """The cells that set a name. `needs` must be set before they run, and `uses` before a call."""

    imports: list[str] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)


Namer = Callable[[Variable], str]


class Rewriter:
    """`value` is the definition, or what a library's decorators made of it.

    `namer` gives a variable's name in the program, and `decorator` is one to put on top.
    """

    def __init__(
        self, name: str, value: object, definition: Definition, namer: Namer, decorator: str
    ) -> None:
        self._name, self._definition, self._namer = name, definition, namer
        self._source = source_of(definition)
        self._node = node = copy.copy(self._source.node)
        self._edits: dict[ast.AST, str] = {}
        self._after: list[str] = []
        self.binding = Binding()
        if isinstance(definition, FunctionType):
            self._function(value, definition)
        elif isinstance(node, ast.ClassDef):
            self._class(definition, node)
        self._quote_annotations()
        self._rename()
        own = name_of(definition)
        origin = self._source.file or f"the cell of {own if own.isidentifier() else name}"
        text = edited(self._source.text, node, name, self._edits)
        if decorator:  # on the blank line above, if there is one
            code = text.lstrip("\n")
            text = "\n" * (len(text) - len(code) - 1) + f"@{decorator}\n{code}"
        self.binding.cells += [Cell(origin, each) for each in (text, *self._after)]

    def _function(self, value: object, function: FunctionType) -> None:
        node: Any = self._node
        code = function.__code__
        has_private_names = any("__" in n and n not in self._source.text for n in code.co_names)
        if has_private_names or "__class__" in code.co_freevars:
            raise refusal(f"{code.co_name} works only inside its class. Define the class again")
        # The student's own decorators have left functions of their own, which are copied too.
        kept: list[ast.expr] = []
        if value is not function:
            for decorator in reversed(getattr(node, "decorator_list", [])):
                if not self._is_a_librarys(decorator):
                    break
                kept.insert(0, decorator)
            if not kept:
                raise refusal(
                    f"a library has wrapped {name_of(function)}, and refpca cannot repeat that. "
                    "Grade the plain function"
                )
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = kept
        self._defaults(function, node.args)
        for attribute, each in vars(function).items():
            if not attribute.startswith("__"):
                self._set_afterwards(attribute, each)

    def _class(self, cls: type, node: ast.ClassDef) -> None:
        for expression, base in zip(node.bases, cls.__bases__, strict=False):
            if is_own(base):
                self._pin(expression, base, base.__name__)
        statements = {_member_set_by(each): each for each in node.body}
        for attribute, member in vars(cls).items():
            statement = statements.get(attribute)
            if isinstance(member, type):
                if is_own(member) and not attribute.startswith("__"):
                    self._set_afterwards(attribute, member)
            elif functions := functions_in(member):
                if _is_written(attribute, functions[0]):
                    self._method(attribute, member, statement)
            elif not (hasattr(type(member), "__get__") or issubclass(cls, Enum)):
                self._attribute(cls, attribute, member, statement)

    def _method(self, attribute: str, member: object, statement: ast.stmt | None) -> None:
        """The class's body gives the method, unless it or its decorators have changed since."""
        functions = functions_in(member)
        written = [each for each in functions if each in self._source.methods]
        wrappers = [each.__code__ for each in functions if each not in written]
        makers = []
        if isinstance(statement, ast.FunctionDef):
            written = [each for each in written if name_of(each) == attribute]
            names = (ast.unparse(each).partition("(")[0] for each in statement.decorator_list)
            makers = [each for name in names for each in functions_in(self._find(name).value)[:1]]
            if written:
                self._defaults(written[-1], statement.args)
        made = [code for each in makers for code in codes_in(each.__code__)]
        is_decorated_alike = len(wrappers) <= len(makers) and bool(wrappers) == bool(made)
        if not (statement and written and is_decorated_alike and set(wrappers) <= set(made)):
            self._set_afterwards(attribute, member)

    def _attribute(self, cls: type, name: str, value: object, statement: ast.stmt | None) -> None:
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            # A dataclass keeps a field's default apart from the class's attribute.
            field = vars(cls).get("__dataclass_fields__", {}).get(name)
            default = field.default if field else value
            self._pin(_default_in(statement.value), default, name)
            if default is not value:
                self._set_afterwards(name, value)
        elif not name.startswith("_"):
            self._set_afterwards(name, value)

    def _defaults(self, function: FunctionType, arguments: ast.arguments) -> None:
        values = function.__defaults__ or ()
        last = [*arguments.posonlyargs, *arguments.args][::-1]
        for parameter, expression, value in zip(
            last, arguments.defaults[::-1], values[::-1], strict=False
        ):
            self._pin(expression, value, parameter.arg)
        for parameter, keyword in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
            if keyword and parameter.arg in (keywords := function.__kwdefaults__ or {}):
                self._pin(keyword, keywords[parameter.arg], parameter.arg)

    def _pin(self, expression: ast.expr, value: object, role: str) -> None:
        """Make an expression give the value that the object holds."""
        with suppress(ValueError, TypeError):
            if repr(ast.literal_eval(expression)) == repr(value):
                return
        if isinstance(expression, ast.Name) and (named := self._find(expression.id)).value is value:
            self._edits[expression] = self._need(named)
        elif is_scalar(value) and not isinstance(value, float):
            self._edits[expression] = repr(value)
        else:
            self._edits[expression] = self._need(Variable(f"{self._name}_{role}", value, id(value)))

    def _set_afterwards(self, attribute: str, value: object) -> None:
        kind = (
            type(value).__name__ if isinstance(value, staticmethod | classmethod | property) else ""
        )
        inner = functions_in(value)[0] if kind and functions_in(value) else value
        held = self._need(Variable(f"{self._name}_{attribute}", inner, id(inner)))
        self._after.append(f"{self._name}.{attribute} = {f'{kind}({held})' if kind else held}")

    def _quote_annotations(self) -> None:
        """An annotation may name a class that is defined later, or never."""
        for node in ast.walk(self._node):
            for each in (getattr(node, "annotation", None), getattr(node, "returns", None)):
                if each and not self._is_a_librarys(each):
                    self._edits[each] = repr(ast.unparse(each))

    def _rename(self) -> None:
        """Give each outer name the one that its variable has in the program."""
        parents = {n.value: n for n in ast.walk(self._node) if isinstance(n, ast.Attribute)}
        for use, at_once in list(outer_uses(self._node, self._edits)):
            if not isinstance(use, ast.Name):
                names = [self._namer(self._find(each)) for each in use.names]
                self.binding.uses += names
                self._edits[use] = f"global {', '.join(names)}"
                continue
            if use.id == "get_ipython":
                raise refusal(f"{self._name} has a % or ! line, which needs IPython. Remove it")
            node: ast.expr = use
            variable = self._find(use.id)
            while isinstance(module := variable.value, ModuleType) and node in parents:
                if not is_own(module):
                    self._import_submodule(module, variable.name, parents[node].attr)
                    break
                node = attribute = parents[node]
                name, scope = attribute.attr, vars(module)
                variable = Variable(
                    f"{variable.name}_{name}", scope.get(name, UNDEFINED), id(scope)
                )
            if at_once and variable.value is UNDEFINED:
                raise refusal(
                    f"{use.id}, which {self._name} is built with, must be at the top level"
                )
            name = self._namer(variable)
            (self.binding.needs if at_once else self.binding.uses).append(name)
            if name != use.id:
                self._edits[node] = name

    def _import_submodule(self, module: ModuleType, name: str, attribute: str) -> None:
        """`import matplotlib` does not bring in matplotlib.pyplot."""
        inner = getattr(vars(module).get(attribute), "__name__", None)
        if inner == f"{name}.{attribute}" and self._namer(self._find(name)) == name:
            self.binding.imports.append(f"import {inner}")

    def _need(self, variable: Variable) -> str:
        self.binding.needs.append(name := self._namer(variable))
        return name

    def _is_a_librarys(self, expression: ast.expr) -> bool:
        names = (each.id for each in ast.walk(expression) if isinstance(each, ast.Name))
        values = [self._find(name).value for name in names]
        return not any(each is UNDEFINED or is_own(each) for each in values)

    def _find(self, name: str) -> Variable:
        definition = self._definition
        functions = self._source.methods if isinstance(definition, type) else [definition]
        for function in functions:
            if name in (names := function.__code__.co_freevars):
                cell = (function.__closure__ or ())[names.index(name)]
                with suppress(ValueError):  # it is not set yet
                    return Variable(name, cell.cell_contents, id(cell))
                return Variable(name, UNDEFINED, id(cell))
        scope = globals_of(functions[0] if functions else definition)
        return Variable(name, scope.get(name, vars(builtins).get(name, UNDEFINED)), id(scope))


def _member_set_by(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return getattr(statement, "name", None)


def _default_in(value: ast.expr) -> ast.expr:
    """The K of a dataclass's `field(default=K)`, or else the whole value."""
    if isinstance(value, ast.Call) and ast.unparse(value.func).endswith("field"):
        return next((each.value for each in value.keywords if each.arg == "default"), value)
    return value


def _is_written(name: str, function: FunctionType) -> bool:
    """False of what dataclass and namedtuple generate, and of Python 3.14's lazy annotations."""
    return function.__code__.co_filename != "<string>" and not name.startswith("__annotate")
