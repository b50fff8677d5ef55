"""A candidate for a fix, and the code that it makes."""

import __future__

import ast
import marshal
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, TypeVar, cast

from refpca.grading.fixes.sites import HOLE, Site, Sites
from refpca.reader.source.program import Statement
from refpca.worker.crashes import OWN_CODE

_Node = TypeVar("_Node", bound=ast.AST)
_TRACED = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp, ast.ListComp)
#: The cost of a change that is tried only when the likelier ones have failed.
LAST_RESORT = 4


@dataclass(frozen=True)
class Edit:
    """Python `text` for a site, or statements beside it. The text may name sites within it."""

    site: Site
    text: str
    where: Literal["instead", "before", "after"] = "instead"


@dataclass(frozen=True)
class Change:
    """Edits that are tried together.

    Attributes:
        edits: Each is at a faulty line.
        helpers: Edits at innocent lines that those need, such as keeping the mean in `fit`.
        mends: The mistakes for which this is a usual repair.
        cost: Among changes that pass, the cheapest is shown: 1 for a slip of the pen, 2 for a
            missing term or step, and 3 for writing an expression anew.
        blamed: The faulty code, where the edit is beside it.
    """

    edits: tuple[Edit, ...]
    helpers: tuple[Edit, ...] = ()
    mends: tuple[str, ...] = field(default=(), compare=False)
    cost: float = field(default=1, compare=False)
    blamed: Site | None = field(default=None, compare=False)

    @property
    def faulty(self) -> list[Site]:
        return [self.blamed] if self.blamed else [edit.site for edit in self.edits]


def edits_by_site(changes: Iterable[Change]) -> dict[Site, list[Edit]]:
    found: dict[Site, list[Edit]] = {}
    for edit in dict.fromkeys(e for change in changes for e in (*change.helpers, *change.edits)):
        found.setdefault(edit.site, []).append(edit)
    return found


class Compiler:
    """Compiles statements with changes made. It builds anew only the parts that they touch."""

    def __init__(self, sites: Sites, *, traced: bool) -> None:
        self._sites, self._traced = sites, traced
        self._edits: dict[Site, list[Edit]] = {}
        self._touched: set[Site] = set()
        self._built: dict[ast.AST, list[ast.stmt]] = {}
        self._compiled: dict[Statement, bytes] = {}

    def use(self, changes: Sequence[Change]) -> None:
        self._edits = edits_by_site(changes)
        self._touched = {each for site in self._edits for each in (site, *site.ancestors)}

    def code(self, statement: Statement) -> bytes:
        if not self._is_touched(statement.node):
            if not (self._traced and self._sites.at(statement.node)):
                return statement.code
            if statement not in self._compiled:
                self._compiled[statement] = self._compile(statement)
            return self._compiled[statement]
        return self._compile(statement)

    def _compile(self, statement: Statement) -> bytes:
        module = ast.Module(self._statements(statement.node), [])
        name, lazy = f"{OWN_CODE}{statement.cell_index}", __future__.annotations.compiler_flag
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                return marshal.dumps(compile(module, name, "exec", lazy, dont_inherit=True))
            except SyntaxError:  # such as `return` outside a function, which the reader handles
                return statement.code

    def _is_touched(self, node: ast.AST) -> bool:
        """The reader's own statements may hold a copy of the student's code."""
        site = self._sites.at(node)
        if site is None or site.written:
            return site in self._touched
        return any(self._sites.at(each) in self._edits for each in ast.walk(node))

    def _statements(self, node: ast.stmt) -> list[ast.stmt]:
        touched, site = self._is_touched(node), self._sites.at(node)
        if site is None or not (touched or self._traced):
            return [node]
        if not touched and node in self._built:
            return self._built[node]
        own = self._copy(node, self._expression)
        if isinstance(own, ast.FunctionDef | ast.For):
            own.body = [*self._notes_of_variables(site), *own.body]
        body: list[ast.stmt] = [own]
        for edit in sorted(self._edits.get(site, ()), key=lambda each: each.where != "instead"):
            new = [self._filled(each, site, own) for each in _parsed(edit.text)]
            body = {"instead": new, "before": new + body, "after": body + new}[edit.where]
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign):
            body += self._notes_of_variables(site)
        if not touched:
            self._built[node] = body
        return body or [ast.copy_location(ast.Pass(), node)]

    def _expression(self, node: ast.AST) -> ast.AST:
        own, site = self._copy(node, self._expression), self._sites.at(node)
        if site is None:
            return own
        for edit in self._edits.get(site, ()):
            own = self._filled(cast(ast.Expr, _parsed(edit.text)[0]).value, site, own)
        is_callee = site.parent and getattr(site.parent.node, "func", None) is site.node
        is_noted = self._traced and site.is_read and isinstance(node, _TRACED) and not is_callee
        return _noted(site, cast(ast.expr, own)) if is_noted else own

    def _filled(self, template: _Node, site: Site, own: ast.AST) -> _Node:
        def fill(node: ast.AST) -> ast.AST:
            if not (isinstance(node, ast.Name) and (hole := HOLE.fullmatch(node.id))):
                return self._copy(node, fill, nested=False)
            other = self._sites.all[int(hole[1])]
            return own if other is site else self._expression(other.node)

        return cast(_Node, fill(template))

    def _copy(self, node: _Node, of: Callable[[ast.AST], ast.AST], *, nested: bool = True) -> _Node:
        new = type(node).__new__(type(node))
        fields: dict[str, Any] = vars(new)
        for name, value in vars(node).items():
            if not isinstance(value, list):
                fields[name] = of(value) if isinstance(value, ast.AST) else value
            elif nested and value and isinstance(value[0], ast.stmt):
                fields[name] = [each for old in value for each in self._statements(old)]
            else:
                fields[name] = [of(item) if isinstance(item, ast.AST) else item for item in value]
        return new

    def _notes_of_variables(self, site: Site) -> list[ast.stmt]:
        """For the variables that a statement sets, or a function's parameters."""
        edits = [edit for edit in self._edits.get(site, ()) if edit.where == "instead"]
        replaced = [edit.text.partition(" = ")[0].split(", ") for edit in edits]
        heads = (child for child in site.children if not isinstance(child.node, ast.stmt))
        return [
            ast.copy_location(ast.Expr(_noted(each, value)), site.node)
            for head in (heads if self._traced and getattr(site.node, "value", True) else ())
            for each in (head.walk() if isinstance(head.node, ast.Tuple | ast.List) else [head])
            if each.variable and not each.is_read and each.parent in (site, head)
            if all(each.variable in targets for targets in replaced)
            for value in [cast(ast.Expr, _parsed(each.variable)[0]).value]
        ]


def _noted(site: Site, value: ast.expr) -> ast.expr:
    parts = (ast.Name("__note__", ast.Load()), ast.Constant(site.number))
    name, number = (ast.copy_location(each, value) for each in parts)
    return ast.copy_location(ast.Call(name, [number, value], []), value)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> list[ast.stmt]:
    return ast.parse(text).body
