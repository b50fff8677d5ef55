"""Which statements of a block feed which: the data flow of straight-line code."""

import ast
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TypeAlias

from refpca.reader.source.facts import (
    DECOMPOSITIONS,
    Function,
    Optional,
    facts_of,
    last_name,
    root_name,
    walk,
)
from refpca.reader.source.graph import reached
from refpca.reader.source.program import Statement
from refpca.reader.source.quiet import at, unwrapped
from refpca.reader.source.work import CallGraph, Work

#: A name, as the statement at an index finds it.
Use: TypeAlias = tuple[int, str]

_TO_FRAME = {
    "read_csv", "read_excel", "read_table", "read_json", "DataFrame", "concat", "get_dummies",
    "iloc", "loc", "ix", "drop", "dropna", "fillna", "select_dtypes", "load_dataset", "__frame__",
}  # fmt: skip
_TO_ARRAY = {
    "values", "to_numpy", "as_matrix", "array", "asarray", "tolist", "fit_transform", "transform",
    "mat", "matrix", "scale",
}  # fmt: skip


class Flow:
    def __init__(self, statements: Sequence[Statement], graph: CallGraph) -> None:
        self.statements, self.graph = list(statements), graph

    def work(self, index: int) -> Work:
        statement = self.statements[index]
        return self.graph.work_of(statement.node, statement.facts)

    def reads(self, index: int) -> frozenset[str]:
        """A definition reads nothing until it is called, and then its caller does."""
        statement = self.statements[index]
        if not statement.is_definition:
            return self.work(index).uses
        node = statement.node
        assert isinstance(node, (Function, ast.ClassDef))
        header = [
            *node.decorator_list,
            *(node.bases if isinstance(node, ast.ClassDef) else node.args.defaults),
        ]
        return frozenset(n.id for part in header for n in ast.walk(part) if isinstance(n, ast.Name))

    @cached_property
    def writes(self) -> list[set[str]]:
        written = []
        for index, statement in enumerate(self.statements):
            names = statement.facts.binds | statement.facts.changes
            if not statement.is_definition:
                callees = self.work(index).functions
                shared = (n for f in callees for n in walk(f) if isinstance(n, ast.Global))
                names |= {name for node in shared for name in node.names}
                match statement.node:  # a method of the submission's own may store anything
                    case ast.Expr(ast.Call(ast.Attribute() as method)) if callees:
                        names.add(root_name(method))
            changed = (name for name in names if name not in statement.facts.binds)
            written.append(names - {"", *filter(self.graph.program.origin_of, changed)})
        return written

    @cached_property
    def _writers(self) -> dict[str, list[int]]:
        """For each name, the statements that write it, in order."""
        writers: dict[str, list[int]] = {}
        for index, names in enumerate(self.writes):
            for name in names:
                writers.setdefault(name, []).append(index)
        return writers

    def sources(self, index: int, name: str) -> Iterator[int]:
        """The statements whose values of `name` can reach this one, latest first."""
        writers = self._writers.get(name, [])
        earlier = bisect_left(writers, index)
        if not earlier:  # a notebook's cells may have been run in another order
            later = (i for i in writers if i > index and self.statements[i].is_definition)
            yield from islice(later, 1)
        for position in reversed(range(earlier)):
            yield writers[position]
            if self.overwrites(writers[position], name):
                break

    def overwrites(self, index: int, name: str) -> bool:
        statement = self.statements[index]
        plain = isinstance(statement.node, (ast.Assign, ast.AnnAssign)) or statement.is_definition
        return plain and name in statement.facts.binds

    def feeding(self, index: int, names: Iterable[str] | None = None) -> set[int]:
        """All the statements that this one depends on, or that these names do at that point."""
        names = self.reads(index) if names is None else names
        return self._behind((index, name) for name in names)

    def feeding_any(self, indices: Iterable[int]) -> set[int]:
        """All the statements that one of these depends on."""
        return self._behind((index, name) for index in indices for name in self.reads(index))

    def fed_by(self, indices: Iterable[int]) -> set[int]:
        """All the statements that depend on one of these."""
        return {index for index, name in self.uses_fed_by(indices) if name in self.reads(index)}

    def uses_fed_by(self, indices: Iterable[int]) -> set[Use]:
        """Each name, with the statement that reads it, whose value depends on one of these."""
        sources = set(indices)
        direct = (use for use, source in self._latest.items() if source in sources)
        return reached(direct, lambda use: self._dependents.get(use, ()))

    def _behind(self, uses: Iterable[Use]) -> set[int]:
        sources = (next(self.sources(*use), None) for use in reached(uses, self._needs))
        return {source for source in sources if source is not None}

    def _needs(self, use: Use) -> list[Use]:
        """What the name's latest writer reads, and the name itself if it only changes it."""
        index, name = use
        source = next(self.sources(index, name), None)
        if source is None:
            return []
        only_changes = self._writers[name][0] < source < index and not self.overwrites(source, name)
        return [(source, each) for each in (*self.reads(source), *[name] * only_changes)]

    @cached_property
    def _latest(self) -> dict[Use, int | None]:
        """The latest writer for every use in the block."""
        reads = ((i, name) for i in range(len(self.statements)) for name in self.reads(i))
        return {use: next(self.sources(*use), None) for use in reached(reads, self._needs)}

    @cached_property
    def _dependents(self) -> dict[Use, list[Use]]:
        dependents: dict[Use, list[Use]] = {}
        for use in self._latest:
            for needed in self._needs(use):
                dependents.setdefault(needed, []).append(use)
        return dependents

    def value_of(self, index: int, name: str) -> tuple[int, ast.expr] | None:
        """The expression last assigned to a name before this statement, and where."""
        for source in self.sources(index, name):
            node = self.statements[source].node
            if isinstance(node, (ast.Assign, ast.AnnAssign)) and self.overwrites(source, name):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                    values = dict(zip(map(last_name, target.elts), node.value.elts, strict=False))
                    return (source, values[name]) if name in values else None
                return (source, node.value) if node.value else None
        return None

    def is_frame(self, index: int, expression: ast.expr) -> bool:
        """Whether an expression there is a pandas table, as far as the source shows."""
        origins = reached([(index, expression)], lambda origin: self._kind_of(*origin)[1])
        return any(self._kind_of(*origin)[0] for origin in origins)

    def _kind_of(self, index: int, expression: ast.expr) -> tuple[bool, list[tuple[int, ast.expr]]]:
        """Whether it is plainly a table, and else the expressions whose kind it keeps."""
        match expression:
            case ast.Name(name):
                found = self.value_of(index, name)
                return (False, [found]) if found else (name.startswith("df"), [])
            case ast.Attribute(_, name) | ast.Call(ast.Attribute(_, name) | ast.Name(name)) if (
                name in _TO_FRAME | _TO_ARRAY
            ):
                return name in _TO_FRAME, []
            case ast.Attribute(inner) | ast.Subscript(inner) | ast.BinOp(inner):
                return False, [(index, inner)]
            case ast.Call(callee, arguments):
                work = self.graph.work_of(expression)
                if work.functions and (work.calls | work.attributes) & (_TO_FRAME | _TO_ARRAY):
                    return not (work.calls | work.attributes) & _TO_ARRAY, []
                owner = [callee.value] if isinstance(callee, ast.Attribute) else []
                first = [] if root_name(callee) in ("np", "numpy") else arguments[:1]
                return False, [(index, each) for each in (*owner, *first)]
        return False, []


def body_of(definition: Statement, function: Function) -> list[Statement]:
    return [definition.replaced_by(node) for node in opened(unwrapped(function.body))]


def opened(body: Iterable[ast.stmt]) -> list[ast.stmt]:
    """The statements, with the insides of `try` blocks in their place. So too for a block that
    both loads and decomposes, as a loop over pictures does, since the data must go in between."""
    found = []
    for node in body:
        calls = facts_of(node).calls if isinstance(node, (ast.For, ast.With, ast.If)) else set()
        if calls & DECOMPOSITIONS and any(re.search("read|load|^open$", name) for name in calls):
            if isinstance(node, ast.For):
                first = f"{ast.unparse(node.target)} = next(iter({ast.unparse(node.iter)}))"
                found.append(at(node, first))
            found += opened(getattr(node, "body", ()))
        else:
            found += opened(node.body) if type(node) is ast.Try and len(node.body) > 2 else [node]
    return found


def drawn_expressions(node: ast.stmt) -> list[ast.expr]:
    """The coordinates of a scatter plot."""
    match node.body[0] if isinstance(node, Optional) else None:
        case ast.Expr(ast.Call(callee, drawn)) if last_name(callee).startswith("scatter"):
            return [each for each in drawn if not isinstance(each, ast.Starred)]
    return []


def shown_expressions(node: ast.stmt) -> list[ast.expr]:
    """What a statement prints or displays."""
    inner = node.body[0] if isinstance(node, Optional) else node
    match inner:
        case ast.Expr(
            ast.Call(ast.Name("print" | "display"), shown) | ast.Tuple([ast.Name("print"), *shown])
        ):
            return list(shown)
        case ast.Expr(value) if inner is node:
            return [value]
    return []
