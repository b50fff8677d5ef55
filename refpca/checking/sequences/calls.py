"""Small changes to an adapter's source."""

import ast
from functools import lru_cache

from refpca.engine.reading import renamed


@lru_cache(maxsize=256)
def without_k(source: str) -> str:
    """With k left out of the calls that take it by keyword, or as their last plain argument."""
    tree, is_changed = ast.parse(source), False
    for call in ast.walk(tree):
        if isinstance(call, ast.Call):
            keywords = [keyword for keyword in call.keywords if not _is_k(keyword.value)]
            arguments = call.args[:-1] if call.args and _is_k(call.args[-1]) else call.args
            is_changed |= (arguments, keywords) != (call.args, call.keywords)
            call.args, call.keywords = arguments, keywords
    return ast.unparse(tree) if is_changed else source


def with_k(source: str, word: str) -> str:
    """With this word passed for k."""
    return renamed(source, k=repr(word))


def assigned(source: str) -> set[str]:
    """The variables that it sets."""
    names = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _is_k(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id == "k"
