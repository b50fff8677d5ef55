"""Route through the worker's stand-ins the few things that numpy once allowed and now refuses."""

import ast
import copy

from refpca.reader.source.facts import Idle, Optional, last_name, walk

_SCALAR, _LENIENT, _WITH_PTP = "__scalar_for__", "__lenient__", "__with_ptp__"
# These took generators, or ragged lists.
_ONCE_LENIENT = {"array", "asarray", "hstack", "vstack", "dstack", "stack", "column_stack", "sum"}


def allow_older_numpy(root: ast.stmt) -> None:
    """Change the tree in place. Doing so twice changes nothing more."""
    for node in list(walk(root)):
        match node:
            case ast.Assign([ast.Subscript(container)]) | ast.AugAssign(ast.Subscript(container)):
                # As in `C[i, j] = a.T @ b`, where the product is an array of one element.
                if not any(isinstance(inner, ast.Call) for inner in walk(container)):
                    node.value = _through(_SCALAR, container, node.value)
            case ast.Call(ast.Name("float" | "int") | ast.Attribute(ast.Name("math")), [value]):
                node.args = [_through(_SCALAR, ast.Name("float", ast.Load()), value)]
            case ast.Call(callee, [_], [ast.keyword("newshape"), *others]):
                if last_name(callee) == "reshape":
                    node.args, node.keywords = [*node.args, node.keywords[0].value], others
            case ast.Call(ast.Name() | ast.Attribute(ast.Name()) as callee, [_, *_]):
                if last_name(callee) in _ONCE_LENIENT:
                    node.func = _through(_LENIENT, callee)
            case ast.Attribute(array, "ptp"):  # once a method
                node.value = _through(_WITH_PTP, array)


def as_written(node: ast.stmt) -> str:
    """Source for a statement, without anything that refpca added to it."""
    return ast.unparse(_Plain().visit(copy.deepcopy(node)))


def _through(helper: str, *arguments: ast.expr) -> ast.expr:
    value = arguments[-1]
    if isinstance(value, ast.Constant) or is_helped(value):
        return value
    call = ast.Call(ast.Name(helper, ast.Load()), list(arguments), [])
    return ast.fix_missing_locations(ast.copy_location(call, value))


def is_helped(node: ast.AST) -> bool:
    """Whether it is a call such as `__lenient__(np.array)`, which ends in the student's code."""
    called = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
    return called in (_SCALAR, _LENIENT, _WITH_PTP)


class _Plain(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, Optional):
            return ast.Pass()
        if isinstance(node, Idle):
            return self.visit(node.body[0])
        if isinstance(node, ast.Call) and is_helped(node):
            return self.visit(node.args[-1])
        return self.generic_visit(node)
