"""The statements and expressions of the code that was run, each with its place in the source."""

import ast
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from refpca.reader.source.cells import Cell
from refpca.reader.source.older import as_written, is_helped
from refpca.reader.source.program import Statement

#: How a site is spelt in an edit's text.
HOLE = re.compile(r"__site(\d+)__")
# Nothing in these fields is arithmetic that a fix could change.
_SKIPPED = ("annotation", "returns", "decorator_list", "defaults", "kw_defaults", "bases", "cases")


@dataclass(eq=False)
class Site:
    """In an f-string it stands for its own code: f"{site}.T".

    Attributes:
        number: Its place in the order of the source.
        written: The student wrote it; the reader adds and rewrites some code.
        in_test: It is part of what an `if`, a `while` or an `assert` tests.
    """

    number: int
    node: ast.AST
    cell: Cell
    cell_index: int
    parent: "Site | None"
    written: bool
    in_test: bool
    children: list["Site"] = field(default_factory=list)

    def __format__(self, _: str) -> str:
        return f"__site{self.number}__"

    @property
    def lines(self) -> tuple[int, int]:
        return getattr(self.node, "lineno", 1), getattr(self.node, "end_lineno", 1)

    @cached_property
    def text(self) -> str:
        """Its code on one line, without what the reader added."""
        return as_written(cast(ast.stmt, self.node))

    @cached_property
    def ancestors(self) -> list["Site"]:
        return [self.parent, *self.parent.ancestors] if self.parent else []

    @cached_property
    def statement(self) -> "Site":
        return next(each for each in (self, *self.ancestors) if isinstance(each.node, ast.stmt))

    @cached_property
    def function(self) -> "Site | None":
        return next((s for s in self.ancestors if isinstance(s.node, ast.FunctionDef)), None)

    @property
    def outermost(self) -> "Site":
        """The statement around it that is in no loop or branch."""
        return next(each for each in (self, *self.ancestors) if each.parent is self.function)

    @cached_property
    def owner(self) -> "Site | None":
        return next((s for s in self.ancestors if isinstance(s.node, ast.ClassDef)), None)

    @cached_property
    def variable(self) -> str | None:
        """Its spelling, if it is a name, a parameter, or an attribute such as `self.mean`."""
        match self.node:
            case ast.Name(name) | ast.arg(name) if not name.endswith("__"):
                return name
            case ast.Attribute(ast.Name("self"), attribute):
                return f"self.{attribute}"
        return None

    @property
    def is_read(self) -> bool:
        context = getattr(self.node, "ctx", ast.Load())
        return isinstance(self.node, ast.expr) and isinstance(context, ast.Load)

    @cached_property
    def callee(self) -> str:
        """For a call, the last name of what it calls: "mean" in `np.mean(X)`."""
        called = self.node.func if isinstance(self.node, ast.Call) else None
        if isinstance(called, ast.Call) and is_helped(called):
            called = called.args[-1]
        return str(getattr(called, "attr", getattr(called, "id", "")))

    def walk(self) -> Iterator["Site"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Sites:
    """Several calls may each hold a copy of one statement. The copies share their sites."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self.all: list[Site] = []
        self._by_node: dict[ast.AST, Site] = {}
        self._by_span: dict[tuple[object, ...], Site] = {}
        for statement in statements:
            if not statement.is_import and statement.code:  # compiling completes its tree
                self._add(statement.node, statement, None, in_test=False)

    def __getitem__(self, node: ast.AST) -> Site:
        """The site of a node, or of what the reader has wrapped in it."""
        while isinstance(node, ast.Call) and is_helped(node):
            node = node.args[-1]
        return self._by_node[node]

    def at(self, node: ast.AST) -> Site | None:
        return self._by_node.get(node)

    def _add(self, node: ast.AST, source: Statement, parent: Site | None, *, in_test: bool) -> None:
        if node in self._by_node:
            return
        if isinstance(node, ast.Call) and is_helped(node):
            self._add(node.args[-1], source, parent, in_test=in_test)
            return
        if isinstance(node, (ast.stmt, ast.expr, ast.arg)):
            parent = self._by_node[node] = self._site_for(node, source, parent, in_test=in_test)
        for name, value in ast.iter_fields(node) if not isinstance(node, ast.JoinedStr) else ():
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and name not in _SKIPPED:
                    self._add(child, source, parent, in_test=in_test or name in ("test", "ifs"))

    def _site_for(
        self,
        node: ast.stmt | ast.expr | ast.arg,
        source: Statement,
        parent: Site | None,
        *,
        in_test: bool,
    ) -> Site:
        written = _is_written(node, source.cell)
        span = (source.cell_index, type(node), *span_of(node))
        if written and span in self._by_span:
            return self._by_span[span]
        site = Site(len(self.all), node, source.cell, source.cell_index, parent, written, in_test)
        self.all.append(site)
        if parent:
            parent.children.append(site)
        if written:
            self._by_span[span] = site
        return site


def span_of(node: ast.AST) -> tuple[int, int, int, int]:
    """The first line and column, and the last. Columns count the bytes of UTF-8."""
    first, start, last, end = (
        getattr(node, name, 0) or 0
        for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")
    )
    return first, start, last, end


def column_in(line: str, offset: int, *, expanded: bool) -> int:
    """The index of the character at a node's column. Python 2 is read with its tabs `expanded`."""
    if not expanded:
        return len(line.encode()[:offset].decode(errors="ignore"))
    widths = (len(line[:i].expandtabs().encode()) for i in range(len(line) + 1))
    return next((i for i, width in enumerate(widths) if width >= offset), len(line))


def is_expanded(node: ast.AST, cell: Cell) -> bool:
    return not _names_match(node, cell, expanded=False)


def _is_written(node: ast.AST, cell: Cell) -> bool:
    if type(node).__module__ not in ("ast", "_ast"):
        return False
    return _names_match(node, cell, expanded=False) or _names_match(node, cell, expanded=True)


def _names_match(node: ast.AST, cell: Cell, *, expanded: bool) -> bool:
    """Whether its first name is where it says. What the reader adds has another node's place."""
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    name = next((each for each in names if not each.id.endswith("__")), None)
    first, start, last, end = span_of(name or node)
    lines = cell.text.split("\n", first)
    if not 0 < first <= len(lines):
        return False
    line = lines[first - 1]
    text = line[slice(*(column_in(line, each, expanded=expanded) for each in (start, end)))]
    if name:
        return first == last and unicodedata.normalize("NFKC", text) == name.id  # as Python does
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return text == str(node.value)
    return not (isinstance(node, ast.Name) and node.id in ("__data__", "__k__"))
