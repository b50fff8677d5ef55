"""A whole submission: its statements, its definitions, and what each of those needs."""

import __future__

import ast
import builtins
import marshal
import re
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from refpca.engine.records import Place
from refpca.reader.source.cells import Cell, cells_of, place_in
from refpca.reader.source.facts import Facts, Function, facts_of, walk
from refpca.reader.source.older import allow_older_numpy
from refpca.reader.source.parse import parse
from refpca.reader.source.quiet import quieted
from refpca.worker.crashes import OWN_CODE

# An annotation may name a package that is missing, or a stand-in for a plot.
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    cell: Cell
    cell_index: int

    @cached_property
    def facts(self) -> Facts:
        return facts_of(self.node)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, (ast.Import, ast.ImportFrom))

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, (Function, ast.ClassDef))

    @property
    def place(self) -> Place:
        return place_in(self.cell, self.node.lineno)

    @cached_property
    def text(self) -> str:
        """Its source, with the comments inside it and just above it."""
        lines = self.cell.text.split("\n")
        start = self.node.lineno - 1
        while start and lines[start - 1].lstrip().startswith(("#", "@")):
            start -= 1
        return "\n".join(lines[start : self.node.end_lineno])

    @cached_property
    def code(self) -> bytes:
        allow_older_numpy(self.node)
        name = f"{OWN_CODE}{self.cell_index}"
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                code = compile(
                    ast.Module([self.node], []), name, "exec", _LAZY_ANNOTATIONS, dont_inherit=True
                )
            except (SyntaxError, RecursionError, ValueError) as error:
                # Such as `return` outside a function: it fails only if it is needed.
                line = getattr(error, "lineno", None) or self.node.lineno
                message = getattr(error, "msg", "it cannot be compiled")
                code = compile("\n" * (line - 1) + f"raise SyntaxError({message!r})", name, "exec")
        return marshal.dumps(code)

    def replaced_by(self, node: ast.stmt) -> "Statement":
        return Statement(node, self.cell, self.cell_index)

    def assigning(self, name: str, value: ast.expr) -> "Statement":
        """`name = value`, in this statement's place."""
        node = ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], value), self.node)
        return self.replaced_by(ast.fix_missing_locations(node))


@dataclass(frozen=True)
class Unreadable:
    place: Place
    message: str
    cell: Cell


class Program:
    #: Otherwise only its functions can be run, each as a whole, and its statements are only read.
    is_python = True

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.cells = cells_of(files)
        self.unreadable: list[Unreadable] = []
        self.python2 = False
        trees: dict[int, list[ast.stmt]] = {}
        for index, cell in enumerate(self.cells):
            try:
                parsed = parse(cell) if not cell.prose else None
            except SyntaxError as error:
                place = place_in(cell, error.lineno or 1)
                self.unreadable.append(Unreadable(place, error.msg, cell))
            else:
                trees[index] = parsed.statements if parsed else []
                self.python2 |= bool(parsed and parsed.python2)
        quiet = quieted(list(trees.values()), " ".join(each.cell.text for each in self.unreadable))
        statements = [
            Statement(node, self.cells[index], index)
            for index, nodes in zip(trees, quiet, strict=True)
            for node in nodes
        ]
        self.modules = _imported_first(statements) or [cell.module for cell in self.cells[:1]]
        self.statements = [
            statement
            for module in self.modules
            for statement in _in_running_order([s for s in statements if s.cell.module == module])
        ]

    @cached_property
    def definitions(self) -> list[Statement]:
        """The functions and classes. Where a file defines a name twice, the later one stands."""
        latest = {(s.cell.module, *s.facts.binds): s for s in self.statements if s.is_definition}
        return list(latest.values())

    def needed_for(self, names: Iterable[str], *, variables: bool = True) -> list[Statement]:
        """The statements to run, in order, for these names to have their values."""
        chosen = {s for s in self.statements if s.is_import and "*" in s.facts.binds}
        seen: set[str] = set()
        wanted = set(names)
        while wanted:
            seen.add(name := wanted.pop())
            for statement in self._binders.get(name, ()):
                if variables or statement.is_import or statement.is_definition:
                    chosen.add(statement)
                    wanted |= self._references(statement) - seen
        return [statement for statement in self.statements if statement in chosen]

    def libraries(self, names: Iterable[str]) -> set[str]:
        """The dotted names that are imported for these names' sake."""
        needed = self.needed_for(names)
        found = {self.origin_of(name) for s in needed if s.is_import for name in s.facts.binds}
        for node in (node for s in needed if s.is_definition for node in walk(s.node)):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                found |= {package + alias.name for alias in node.names}
        return found

    def binders_of(self, name: str) -> list[Statement]:
        return self._binders.get(name, [])

    def origin_of(self, name: str) -> str:
        """The dotted name that an import gives to `name`, or "" when none does."""
        return self._origins.get(name, "")

    @cached_property
    def _origins(self) -> dict[str, str]:
        origins = {}
        for name, binders in self._binders.items():
            for statement in binders:
                match statement.node:
                    case ast.Import([ast.alias(module)]):
                        origins[name] = module
                    case ast.ImportFrom(module, [ast.alias(member)]):
                        origins[name] = f"{module}.{member}"
        return origins

    def place_of(self, code: str | None, line: int | None) -> Place | None:
        """Where a fault happened, from the file name that its code was compiled under."""
        index = re.fullmatch(rf"{OWN_CODE}([0-9]{{1,6}})", code or "")
        if not index or not line or int(index[1]) >= len(self.cells):
            return None
        return place_in(self.cells[int(index[1])], line)

    def _references(self, statement: Statement) -> set[str]:
        names = set(statement.facts.uses)
        if len(self.modules) > 1:  # it may reach into another of the submission's files
            names |= statement.facts.attributes & self.defined
            if isinstance(statement.node, ast.ImportFrom):
                names.add(statement.node.names[0].name)
        return names

    @cached_property
    def defined(self) -> set[str]:
        return {name for statement in self.definitions for name in statement.facts.binds}

    @cached_property
    def _binders(self) -> dict[str, list[Statement]]:
        """A definition outranks whatever else takes its name, such as a library's `PCA`."""
        defined = {(s.cell.module, *s.facts.binds) for s in self.definitions}
        imported = {name for s in self.statements if s.is_import for name in s.facts.binds}
        definitions = set(self.definitions)
        binders: dict[str, list[Statement]] = {}
        for statement in self.statements:
            module = statement.cell.module
            for name in statement.facts.binds | (statement.facts.changes - imported):
                outranked = (module, name) in defined and name in statement.facts.binds
                if statement in definitions or not outranked or _wraps(statement.node, name):
                    binders.setdefault(name, []).append(statement)
        return binders


def _wraps(node: ast.stmt, name: str) -> bool:
    """`pca = timed(pca)`, which is a decorator spelt out."""
    match node:
        case ast.Assign(_, ast.Call(_, [ast.Name(wrapped), *_])):
            return wrapped == name
    return False


def _imported_first(statements: list[Statement]) -> list[str]:
    imports: dict[str, list[str]] = {statement.cell.module: [] for statement in statements}
    for statement in statements:
        if isinstance(statement.node, (ast.Import, ast.ImportFrom)):
            dotted = f"{getattr(statement.node, 'module', '')}.{statement.node.names[0].name}"
            imports[statement.cell.module] += dotted.split(".")
    seen: set[str] = set()

    def visit(module: str) -> Iterator[str]:
        if module in imports and module not in seen:
            seen.add(module)
            for imported in imports[module]:
                yield from visit(imported)
            yield module

    return [module for first in imports for module in visit(first)]


def _in_running_order(statements: list[Statement]) -> list[Statement]:
    """A cell that reads a variable which only a later cell sets was run after that one."""
    cells = [list(group) for _, group in groupby(statements, lambda s: s.cell_index)]
    sets = [set().union(*(s.facts.binds for s in cell)) for cell in cells]
    working = [[s for s in cell if not (s.is_definition or s.is_import)] for cell in cells]
    variables = set().union(*(s.facts.binds for cell in working for s in cell))
    needs = [
        (set().union(*(s.facts.uses for s in cell)) & variables) - own
        for cell, own in zip(working, sets, strict=True)
    ]
    known, pending, ordered = set(dir(builtins)), deque(range(len(cells))), []
    while pending:
        ready = next((i for i in pending if needs[i] <= known), None)
        if ready is None:
            return statements
        pending.remove(ready)
        known |= sets[ready]
        ordered += cells[ready]
    return ordered
