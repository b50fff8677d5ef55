"""The functions that a solution or a starter defines, and the attributes that it shows."""

import ast
from collections import Counter
from typing import TypeAlias

from refpca.reader.recording import as_written
from refpca.reader.source.facts import Function, facts_of
from refpca.reader.source.program import Program
from refpca.reader.source.quiet import PLOT_METHODS

#: By the names that an assignment gives them.
Functions: TypeAlias = dict[str, Function]


def functions_in(program: Program) -> Functions:
    found: dict[tuple[str, str], Function] = {}
    for statement in as_written(program):
        node, module = statement.node, statement.cell.module
        if isinstance(node, Function):
            found[module, node.name] = node
        elif isinstance(node, ast.ClassDef):
            bases = [base.id for base in node.bases if isinstance(base, ast.Name)]
            inherited = [m for (_, name), m in found.items() if name.rpartition(".")[0] in bases]
            methods = [*inherited, *(each for each in node.body if isinstance(each, Function))]
            found |= {(module, f"{node.name}.{method.name}"): method for method in methods}
    uses = Counter(name for _, name in found)
    return {f"{m}:{name}" if uses[name] > 1 else name: node for (m, name), node in found.items()}


def name_in(functions: Functions, module: str, name: str) -> str:
    return f"{module}:{name}" if f"{module}:{name}" in functions else name


def same_code(one: Function, other: Function) -> bool:
    """Whether their bodies are the same, apart from docstrings and comments."""

    def code(node: Function) -> list[str]:
        return [ast.dump(each) for each in node.body[ast.get_docstring(node) is not None :]]

    return code(one) == code(other)


def only_draws(node: Function) -> bool:
    """Whether it plots, and stores nothing itself."""
    return bool(facts_of(node).calls & PLOT_METHODS) and not attributes_set_in({"": node})


def attributes_read_outside_classes(program: Program) -> set[str]:
    outside = (s.node for s in as_written(program) if not isinstance(s.node, ast.ClassDef))
    return {n.attr for node in outside for n in ast.walk(node) if isinstance(n, ast.Attribute)}


def attributes_set_in(functions: Functions) -> set[str]:
    return _attributes(functions, ast.Store)


def attributes_read_in(functions: Functions) -> set[str]:
    return _attributes(functions, ast.Load)


def _attributes(functions: Functions, use: type[ast.expr_context]) -> set[str]:
    nodes = (each for node in functions.values() for each in ast.walk(node))
    return {n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, use)}
