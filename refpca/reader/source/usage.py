"""What the code does with a parameter, which says more of what it is than its name does."""

import ast
from collections.abc import Callable, Iterator
from typing import Literal, TypeAlias

from refpca.reader.source.facts import Function, last_name, paired, walk

#: What the code does with a parameter.
Use: TypeAlias = Literal[
    "read",  # anything at all
    "slice",  # V[:, :k]
    "range",  # range(k)
    "share",  # k < 1, or isinstance(k, float)
    "bound",  # total >= share
    "flag",  # if whiten:
    "array",  # len(X)
    "matrix",  # X @ W
    "samples",  # X.mean(axis=0)
    "square",  # np.trace(C)
    "altered",  # X / 255, np.log(X), or X[:, 1:]
    "file",  # open(path)
]

_CALLS: dict[str, Use] = {
    **dict.fromkeys(("open", "load", "loadtxt", "genfromtxt", "read_csv", "read_table"), "file"),
    **dict.fromkeys(("len", "shape", "mean", "DataFrame", "array", "asarray", "mat"), "array"),
    **dict.fromkeys(("dot", "matmul", "svd", "eig", "eigh", "fit_transform"), "matrix"),
    "range": "range", "cov": "samples", "corrcoef": "samples", "trace": "square",
}  # fmt: skip
_ALTERING = {"log", "log1p", "log2", "log10", "sqrt", "exp", "tanh", "diff", "normalize", "divide"}
_OF_ARRAYS = {
    "T", "transpose", "shape", "mean", "sum", "dot", "astype", "values", "reshape", "copy",
}  # fmt: skip
# The keywords with which a library's solver is told how many to find.
_COUNTS = ("k", "n_components", "eigvals", "subset_by_index")
_MAX_DEPTH = 3

#: The submission's own functions of a name, each with whether it is a method.
Lookup: TypeAlias = Callable[[str], list[tuple[Function, bool]]]


def uses_of(name: str, scope: ast.AST, owner: ast.AST, own: Lookup, depth: int = 0) -> set[Use]:
    """Followed through copies, through `self.k = k` in the class `owner`, and into own calls."""
    found: set[Use] = set()

    def is_it(node: ast.AST | None) -> bool:
        if isinstance(node, ast.Attribute):
            return f"{last_name(node.value)}.{node.attr}" == name
        return isinstance(node, ast.Name) and node.id == name

    for node in walk(scope):
        if is_it(node) and isinstance(getattr(node, "ctx", None), ast.Load):
            found.add("read")
        if not (isinstance(node, ast.Call) and own(getattr(node.func, "id", ""))):
            found.update(use for use, operand in _operands(node) if is_it(operand))
        match node:
            case ast.Assign([targets], values) if depth < _MAX_DEPTH:
                for target, value in paired(targets, values):
                    is_copy = any(map(is_it, _terms(value, copies=True))) and not is_it(target)
                    if is_copy and isinstance(target, (ast.Name, ast.Attribute)):
                        where = owner if isinstance(target, ast.Attribute) else scope
                        found |= uses_of(ast.unparse(target), where, owner, own, depth + 1)
            case ast.Call(callee, arguments, keywords) if depth < _MAX_DEPTH:
                for function, is_method in own(last_name(callee)):
                    names = [each.arg for each in function.args.args][is_method:]
                    passed = [*zip(names, arguments, strict=False)]
                    passed += [(word.arg or "", word.value) for word in keywords]
                    for inner in (inner for inner, value in passed if is_it(value)):
                        found |= uses_of(inner, function, owner, own, depth + 1)
    return found


def alters(expression: ast.AST | None) -> bool:
    """Whether it gives other numbers or fewer rows, as `X - 1`, `np.log(X)` and `X[1:]` do."""
    match expression:
        case ast.Subscript(_, ast.Slice() as rows):
            return ast.unparse(rows) != ":"
        case ast.Call(callee):
            return last_name(callee) in _ALTERING
    return isinstance(expression, ast.BinOp)


def _operands(node: ast.AST) -> Iterator[tuple[Use, ast.AST | None]]:
    match node:
        case ast.Slice(lower, upper):
            yield from (("slice", term) for each in (lower, upper) for term in _terms(each))
        case ast.If(test) | ast.IfExp(test):
            yield from (("flag", term) for term in _terms(test))
        case ast.Attribute(inner, attribute) if attribute in _OF_ARRAYS:
            yield "array", inner
        case ast.Subscript(inner, ast.Tuple() as index):
            yield "matrix", inner
            if ast.unparse(index) in ("(:, 1:)", "(:, :-1)", "(:, 0:-1)"):
                yield "altered", inner
        case ast.Subscript(inner, index) if not isinstance(getattr(index, "value", 0), str):
            yield "array", inner
        case ast.Compare(left, [test, *_], others):
            sides = [left, *others]
            if any(getattr(side, "value", 0) == 1 for side in sides):
                yield from (("share", side) for side in sides)
            elif isinstance(test, (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
                yield from (("bound", each) for side in sides for each in walk(side))
        case ast.Call(ast.Name("isinstance" | "type"), [tested, *_]):
            yield "share", tested
        case ast.BinOp(left, ast.MatMult(), right):
            yield from (("matrix", term) for each in (left, right) for term in _terms(each))
        case ast.BinOp(inner, ast.Div()) | ast.AugAssign(inner, ast.Div()):
            yield from (("altered", term) for term in _shifted(inner))
        case ast.For(iter=items) | ast.comprehension(iter=items):
            yield "array", items
        case ast.Call(callee, arguments, keywords):
            name = last_name(callee)
            for word in (word for word in keywords if word.arg in _COUNTS):
                bounds = getattr(word.value, "elts", [word.value])
                yield from (("slice", term) for each in bounds for term in _terms(each))
            if name == "mean" and (
                keywords or len(arguments) != 1 or isinstance(arguments[0], ast.Constant)
            ):
                yield "samples", getattr(callee, "value", None)
                yield "samples", next(iter(arguments), None)
            if name == "searchsorted":
                yield from (("bound", each) for each in arguments[-1:])
            if name in _ALTERING:
                yield from (("altered", term) for each in arguments[:1] for term in _shifted(each))
            if use := _CALLS.get(name):
                for argument in arguments[: 2 if name in ("dot", "matmul", "range") else 1]:
                    terms = _terms(argument) if use in ("range", "matrix") else [argument]
                    yield from ((use, term) for term in terms)


def _shifted(node: ast.AST) -> list[ast.AST | None]:
    """`X` in `X - median` or in `abs(X) + 1`."""
    match node:
        case ast.BinOp(inner, ast.Add() | ast.Sub()):
            return _shifted(inner)
        case ast.Call(callee, [inner]) if last_name(callee) in ("abs", "absolute"):
            return _shifted(inner)
    return _terms(node, copies=True)


def _terms(node: ast.AST | None, *, copies: bool = False) -> list[ast.AST | None]:
    """The values that an expression only passes on: `k` in `-k - 1` or in `min(k, d)`."""
    match node:
        case ast.UnaryOp(_, inner) if not copies:
            parts = [inner]
        case ast.BinOp(left, ast.Add() | ast.Sub(), right) if not copies:
            parts = [left, right]
        case ast.BoolOp(_, parts) | ast.Call(ast.Name("min" | "int"), parts):
            pass
        case ast.IfExp(_, one, other):
            parts = [one, other]
        case ast.Call(ast.Attribute(inner, "astype" | "copy")):
            parts = [inner]
        case ast.Call(callee, [inner, *_]) if last_name(callee) in ("array", "asarray"):
            parts = [inner]
        case _:
            return [node]
    return [term for part in parts for term in _terms(part, copies=copies)]
