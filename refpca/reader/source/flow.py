"""Which statements of a block feed which: the data flow of straight-line code."""

import ast
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property

from refpca.reader.source.facts import Function, Optional, last_name, root_name, walk
from refpca.reader.source.program import Statement
from refpca.reader.source.quiet import unwrapped
from refpca.reader.source.work import CallGraph, Work

_TO_FRAME = {
    "read_csv", "read_excel", "read_table", "read_json", "DataFrame", "concat", "get_dummies",
    "iloc", "loc", "ix", "drop", "dropna", "fillna", "select_dtypes", "load_dataset",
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
                names |= {
                    n
                    for f in callees
                    for g in walk(f)
                    if isinstance(g, ast.Global)
                    for n in g.names
                }
                match statement.node:  # a method of the submission's own may store anything
                    case ast.Expr(ast.Call(ast.Attribute() as method)) if callees:
                        names.add(root_name(method))
            written.append(names - {""})
        return written

    @cached_property
    def _writers(self) -> dict[str, list[int]]:
        """For each name, the statements that write it, in order."""
        writers: dict[str, list[int]] = {}
        for index, names in enumerate(self.writes):
            for name in names:
                writers.setdefault(name, []).append(index)
        return writers

    def sources(self, index: int, name: str) -> list[int]:
        """The statements whose values of `name` can reach this one, latest first."""
        writers, found = self._writers.get(name, []), []
        for position in reversed(range(bisect_left(writers, index))):
            found.append(writers[position])
            if self.overwrites(writers[position], name):
                break
        # A notebook's cells may have been run in another order than they are written.
        return found or [i for i in writers if i > index and self.statements[i].is_definition][:1]

    def overwrites(self, index: int, name: str) -> bool:
        statement = self.statements[index]
        plain = isinstance(statement.node, (ast.Assign, ast.AnnAssign)) or statement.is_definition
        return plain and name in statement.facts.binds

    def feeding(self, index: int, names: Iterable[str] | None = None) -> set[int]:
        """All the statements that this one depends on, or that these names do at that point."""
        found: set[int] = set()
        pending = [(index, name) for name in (self.reads(index) if names is None else names)]
        while pending:
            for source in self.sources(*pending.pop()):
                if source not in found:
                    found.add(source)
                    pending += [(source, name) for name in self.reads(source)]
        return found

    def value_of(self, index: int, name: str) -> tuple[int, ast.expr] | None:
        """The expression last assigned to a name before this statement, and where."""
        for source in self.sources(index, name):
            if (
                isinstance(node := self.statements[source].node, (ast.Assign, ast.AnnAssign))
                and self.overwrites(source, name)
                and node.value
            ):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                    pairs = zip(target.elts, node.value.elts, strict=False)
                    return next(
                        ((source, value) for each, value in pairs if last_name(each) == name), None
                    )
                return source, node.value
        return None

    def is_frame(self, index: int, expression: ast.expr) -> bool:
        """Whether an expression there is a pandas table, as far as the source shows."""
        match expression:
            case ast.Name(name):
                found = self.value_of(index, name)
                return self.is_frame(*found) if found else name.startswith("df")
            case ast.Attribute(_, name) | ast.Call(ast.Attribute(_, name) | ast.Name(name)) if (
                name in _TO_FRAME | _TO_ARRAY
            ):
                return name in _TO_FRAME
            case ast.Attribute(inner) | ast.Subscript(inner) | ast.BinOp(inner):
                return self.is_frame(index, inner)
            case ast.Call(callee, arguments):
                work = self.graph.work_of(expression)
                if work.functions and (work.calls | work.attributes) & (_TO_FRAME | _TO_ARRAY):
                    return not (work.calls | work.attributes) & _TO_ARRAY
                if isinstance(callee, ast.Attribute) and self.is_frame(index, callee.value):
                    return True
                return (
                    bool(arguments)
                    and root_name(callee) not in ("np", "numpy")
                    and self.is_frame(index, arguments[0])
                )
        return False


def body_of(definition: Statement, function: Function) -> list[Statement]:
    return [definition.replaced_by(node) for node in opened(unwrapped(function.body))]


def opened(body: Iterable[ast.stmt]) -> list[ast.stmt]:
    """The statements, with the insides of `try` blocks in their place."""
    return [
        inner
        for node in body
        for inner in (opened(node.body) if type(node) is ast.Try and len(node.body) > 2 else [node])
    ]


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
