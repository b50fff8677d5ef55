"""What a source says about the size of its data."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod

from refpca.engine.decide import Doubt
from refpca.engine.reading import Call
from refpca.engine.wide import MAX_NARROW
from refpca.reader import names
from refpca.reader.source.facts import last_name, paired, walk
from refpca.reader.source.program import Program
from refpca.spec.cases.classroom import Domain

MAX_ROWS = 5000
_FEWEST_ROWS, _WIDEST, _MOST_TRIED = 9, 2**12, 10
_TAKE_SIZES = {
    "range", "arange", "reshape", "zeros", "ones", "empty", "eye", "identity", "rand", "randn",
}  # fmt: skip


@dataclass(frozen=True)
class Size:
    """A number of samples, of features, or of both, that code may be written for."""

    n: int | None = None
    d: int | None = None

    def of(self, call: Call) -> Call:
        if self.d and self.d > MAX_NARROW:
            return replace(call, domain=Domain(self.n), width=self.d)
        return replace(call, domain=Domain(self.n, self.d or call.domain.d))

    @property
    def doubt(self) -> Doubt:
        reason = "the code seems written for data of one size, and refpca had to guess that size"
        return Doubt(reason, "reading.features")


def sizes_written_in(nodes: Sequence[ast.AST], program: Program) -> list[Size]:
    """From `range(4)`, `reshape(-1, PIXELS)`, `/ 149` or a list of four names. Widths first."""
    spelt = list(dict.fromkeys(size for size in _numbers(nodes, program) if size and size >= 2))
    divisors = [
        _number(node.right, program) or 0
        for root in nodes
        for node in walk(root)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)
    ]
    narrow = [size for size in spelt if size <= MAX_NARROW][:3]
    rows = [*(n + more for n in divisors for more in (0, 1)), *spelt]
    rows = [n for n in dict.fromkeys(rows) if _FEWEST_ROWS <= n <= MAX_ROWS][:4]
    return [
        *(Size(d=d) for d in narrow),
        *(Size(n, d) for n in rows for d in (None, *narrow) if n > (d or 0) + 1),
    ][:_MOST_TRIED] + [Size(d=d) for d in spelt if MAX_NARROW < d <= _WIDEST][:2]


def _numbers(nodes: Sequence[ast.AST], program: Program) -> Iterator[int | None]:
    columns = [0]
    parameters = {n.arg for root in nodes[:1] for n in walk(root) if isinstance(n, ast.arg)}
    for node in (node for root in nodes for node in walk(root)):
        match node:
            case ast.Call(callee, arguments) if last_name(callee) in _TAKE_SIZES:
                sizes = [_number(n, program) for a in arguments for n in getattr(a, "elts", [a])]
                yield from sizes
                if last_name(callee) == "reshape" and len(sizes) > 1:  # a picture's sides
                    yield prod(size or 1 for size in sizes[-2:])
            case ast.List(items) if all(isinstance(getattr(i, "value", 0), str) for i in items):
                yield len(items)
            case ast.For(ast.Tuple(targets), ast.Name(name)) | ast.comprehension(
                ast.Tuple(targets), ast.Name(name)
            ) if name in parameters:
                yield len(targets)
            case ast.Assign([ast.Name(name)], size) if names.says_features(name):
                yield _number(size, program)
            case ast.Subscript(_, ast.Tuple([ast.Slice(None, None), ast.Constant(int(column))])):
                columns.append(column + 1)
            case ast.Subscript(
                ast.Name(name), ast.Tuple([ast.Slice(None, None), ast.Slice(_, ast.expr() as size)])
            ) if name in parameters:
                yield _number(size, program)
    yield max(columns)


def _number(node: ast.expr, program: Program, depth: int = 3) -> int | None:
    """A whole number that is spelt out, is a constant's, or is a product of such."""
    match node:
        case ast.Constant(int(number) | float(number)) if abs(number) < 2**31:
            return int(number) if number == int(number) else None
        case ast.BinOp(left, ast.Mult(), right) if depth:
            return prod(_number(each, program, depth - 1) or 0 for each in (left, right))
        case ast.Name(name) if depth:
            for statement in program.binders_of(name)[:1]:
                if isinstance(statement.node, ast.Assign):
                    pairs = paired(statement.node.targets[0], statement.node.value)
                    values = (value for target, value in pairs if last_name(target) == name)
                    return next((_number(value, program, depth - 1) for value in values), None)
    return None
