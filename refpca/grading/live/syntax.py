"""A definition's text: the outer names that it uses, and edits that keep its line numbers."""

import ast
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

from refpca.grading.live.sources import Node, first_line

Names = frozenset[str]
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def outer_uses(
    node: ast.AST,
    skipped: Container[ast.AST],
    local: Names = frozenset(),
    enclosing: Names = frozenset(),
    at_once: bool = True,
) -> Iterator[tuple[ast.Name | ast.Global | ast.Nonlocal, bool]]:
    """Each use of a name from outside, and whether it is read as the definition runs.

    `local` are the names of the node's own scope, and `enclosing` those that a function inside
    it would see. They differ in the body of a class.
    """
    if node in skipped:
        return
    if isinstance(node, ast.Name) and node.id not in local:
        yield node, at_once
    if isinstance(node, ast.Global | ast.Nonlocal) and not local.issuperset(node.names):
        yield node, False
    inside: list[Any] = []
    scope = (local, enclosing, at_once)
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        inside = node.body if isinstance(node.body, list) else [node.body]
        names = _names_in(node, inside, enclosing)
        scope = (
            (names, enclosing, at_once) if isinstance(node, ast.ClassDef) else (names, names, False)
        )
    elif isinstance(node, _COMPREHENSIONS):
        first, *others = node.generators
        yield from outer_uses(first.iter, skipped, *scope)
        targets = (each for loop in node.generators for each in ast.walk(loop.target))
        names = enclosing | {each.id for each in targets if isinstance(each, ast.Name)}
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        for child in (*results, first.target, *first.ifs, *others):
            yield from outer_uses(child, skipped, names, names, at_once)
        return
    for child in ast.iter_child_nodes(node):
        where = scope if child in inside else (local, enclosing, at_once)
        yield from outer_uses(child, skipped, *where)


def _names_in(scope: ast.AST, body: Sequence[ast.AST], enclosing: Names) -> Names:
    """The names that do not lead outside the definition, in a function's or a class's body."""
    bound = (
        {each.arg for each in parameters(scope.args)} if isinstance(scope, _FUNCTIONS) else set()
    )
    bound |= {each.name for each in getattr(scope, "type_params", ())}
    globals_, nonlocals = set(), set()
    pending = list(body)
    for node in pending:
        match node:
            case ast.Name(name, ast.Store() | ast.Del()):
                bound.add(name)
            case ast.Global(names):
                globals_.update(names)
            case ast.Nonlocal(names):
                nonlocals.update(names)
            case ast.alias(name, alias):
                bound.add(alias or name.partition(".")[0])
            case _:  # def, class, except … as, and the captures of match
                bound.add(getattr(node, "name", None) or getattr(node, "rest", None) or "")
        if isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif not isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            pending += ast.iter_child_nodes(node)
    return (enclosing | (bound - nonlocals)) - globals_


def parameters(arguments: ast.arguments) -> list[ast.arg]:
    return [each for each in ast.iter_child_nodes(arguments) if isinstance(each, ast.arg)]


def edited(text: str, node: Node, name: str, edits: Mapping[Any, str]) -> str:
    """The definition alone, under `name`, with some nodes replaced and each line at its number."""
    lines = [line.encode() for line in text.split("\n")]  # ast counts columns in bytes
    in_strings = {
        number
        for each in ast.walk(node)
        if isinstance(each, ast.Constant | ast.JoinedStr)
        for number in range(each.lineno, each.end_lineno or 0)
    }
    last = (node.end_lineno or 0) - 1
    if isinstance(node, ast.Lambda):
        lines[last] = lines[last][: node.end_col_offset]
    for each in sorted(edits, key=lambda each: (each.lineno, each.col_offset), reverse=True):
        start, end, new = each.lineno - 1, each.end_lineno - 1, edits[each].encode()
        before, after = lines[start][: each.col_offset], lines[end][each.end_col_offset :]
        between = [b""] * (end - start - 1)
        lines[start : end + 1] = (
            [before + new + after]
            if start == end
            else [before + b"(" + new, *between, b")" + after]
        )
    first, head = first_line(node) - 1, node.lineno - 1
    if isinstance(node, ast.Lambda):
        code = b"\n".join([lines[first][node.col_offset :], *lines[first + 1 : last + 1]]).decode()
        return "\n" * first + (f"{name} = {code}" if first == last else f"{name} = ({code})")
    lines[head] = re.sub(
        rb"(def|class)\s+[^\s(:\[]+", rb"\1 " + name.encode(), lines[head], count=1
    )
    indent = re.compile(rb"^[ \t]{%d}" % node.col_offset)
    kept = (
        lines[i] if i in in_strings else indent.sub(b"", lines[i]) for i in range(first, last + 1)
    )
    return "\n" * first + b"\n".join(kept).decode()
