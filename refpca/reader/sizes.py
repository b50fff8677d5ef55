"""What a source says about the size of its data."""

import ast
from typing import Literal

from refpca.reader import names
from refpca.reader.entries import Entry
from refpca.reader.source.facts import last_name, root_name, walk


def dropped_column(entry: Entry) -> Literal["first", "last"] | None:
    """The column, of names or labels, that a function cuts off one of its parameters."""
    parameters = {parameter.name for parameter in entry.parameters}
    for node in walk(entry.node):
        match node:
            case ast.Subscript(table, ast.Tuple([ast.Slice(None, None), ast.Slice() as kept])) if (
                root_name(table) in parameters
            ):
                span = ast.unparse(kept)
                if span in ("1:", ":-1", "0:-1"):
                    return "first" if span == "1:" else "last"
    return None


def sizes_written_in(nodes: list[ast.AST]) -> list[int]:
    """Numbers that may be a built-in count of features: `range(4)`, `reshape(4, 1)`, four names."""
    sizes, columns = [], [0]
    parameters = {
        node.arg for root in nodes[:1] for node in walk(root) if isinstance(node, ast.arg)
    }
    for node in (node for root in nodes for node in walk(root)):
        match node:
            case ast.Call(callee, arguments) if last_name(callee) in (
                "range",
                "reshape",
                "zeros",
                "ones",
                "empty",
                "eye",
                "identity",
                "arange",
                "rand",
                "randn",
            ):
                sizes += [
                    n.value
                    for a in arguments
                    for n in (a.elts if isinstance(a, (ast.Tuple, ast.List)) else [a])
                    if isinstance(n, ast.Constant)
                ]
            case ast.List(items) if items and all(
                isinstance(i, ast.Constant) and isinstance(i.value, str) for i in items
            ):
                sizes.append(len(items))
            case ast.Compare(ast.Subscript(ast.Attribute(_, "shape")), _, [ast.Constant(size)]):
                sizes.append(size)
            case ast.Assign([ast.Tuple(targets)], ast.Attribute(_, "T")):
                sizes.append(len(targets))
            case ast.For(ast.Tuple(targets), ast.Name(name)) | ast.comprehension(
                ast.Tuple(targets), ast.Name(name)
            ) if name in parameters:
                sizes.append(len(targets))
            case ast.Assign([ast.Name(name)], ast.Constant(size)) if names.says_features(name):
                sizes.append(size)
            case ast.Subscript(_, ast.Tuple([ast.Slice(None, None), ast.Constant(int(column))])):
                columns.append(column + 1)
            case ast.Subscript(
                ast.Name(name), ast.Tuple([ast.Slice(None, None), ast.Slice(_, ast.Constant(size))])
            ) if name in parameters:
                sizes.append(size)
    return list(
        dict.fromkeys(size for size in [*sizes, max(columns)] if type(size) is int and size >= 2)
    )
