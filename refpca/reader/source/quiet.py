"""Let the lines that only show something fail: they may need labels, or a second component.

Nothing is taken out. Each line runs as it was written, and the worker notes any that raises.
"""

import ast
import builtins
import re
from collections.abc import Iterable

from refpca.reader.source.facts import (
    DECOMPOSITIONS,
    Function,
    Idle,
    Optional,
    facts_of,
    last_name,
    returned,
    root_name,
    walk,
)
from refpca.worker.standins import PLOT_PACKAGES

PLOT_METHODS = {
    "plot", "scatter", "hist", "imshow", "show", "savefig", "add_subplot", "boxplot", "waitKey",
}  # fmt: skip
_SHOWING = re.compile(
    r"p?print|display|(raw_)?input|info|debug|warn(ing)?|(im)?write|(im)?save\w*|to_(csv|excel)"
    r"|sleep|flush|filterwarnings|ma?ke?dirs?|set_\w*(label|title|lim|tick|options)\w*|legend"
)
_BLOCKS = ("body", "orelse", "finalbody")
_ALWAYS_THERE = {*dir(builtins), "display", "get_ipython", "raw_input", "xrange", "__file__"}


def quieted(cells: list[list[ast.stmt]], unreadable: str) -> list[list[ast.stmt]]:
    """Each cell's statements, with their line numbers. `unreadable` is the text of the others."""
    quiet = _Quiet([statement for cell in cells for statement in cell], unreadable)
    return [[quiet.statement(node, quiet.plots) for node in cell] for cell in cells]


class _Quiet:
    def __init__(self, statements: list[ast.stmt], unreadable: str) -> None:
        nodes = [node for statement in statements for node in walk(statement)]
        functions = [node for node in nodes if isinstance(node, Function)]
        self.plots = set[str]().union(*(facts_of(n).binds for n in nodes if _imports_plotting(n)))
        self._defined = _ALWAYS_THERE.union(map(_bound_by, nodes), re.findall(r"\w+", unreadable))
        self._own, self._displays = {function.name for function in functions}, set[str]()
        self._displays = {function.name for function in functions if self._only_shows(function)}

    def statement(self, node: ast.stmt, plots: set[str], *, inside: bool = False) -> ast.stmt:
        match node:
            case ast.Expr(value) if self._shows(value, plots):
                return self._optional(node) if inside else _optional(node)
            case ast.Assign(targets, value):
                names = set[str]().union(*(facts_of(target).binds for target in targets))
                (plots.update if root_name(value) in plots else plots.difference_update)(names)
        if isinstance(node, Function):
            plots, inside = set(plots), True
        inner = []
        for holder in (node, *getattr(node, "handlers", ())):
            for body in filter(None, (getattr(holder, n, None) for n in _BLOCKS)):
                body[:] = [self.statement(each, plots, inside=inside) for each in body]
                inner += body
        if isinstance(node, Function):
            node.body = self._with_idle_work_optional(node.body)
        elif inner and all(isinstance(each, Optional) for each in inner):
            return node if isinstance(node, ast.ClassDef) else _optional(node)
        return node

    def _shows(self, value: ast.expr, plots: set[str]) -> bool:
        if not isinstance(value, ast.Call):  # Python 2's print is a tuple by now
            return "print" in map(last_name, getattr(value, "elts", [])[:1])
        if facts_of(value).calls & DECOMPOSITIONS:
            return False
        name, owner = last_name(value.func), last_name(getattr(value.func, "value", value))
        starred = "*" in plots and isinstance(value.func, ast.Name)
        drawn = starred or {name, owner} & PLOT_METHODS
        known = name in self._displays or root_name(value) in plots
        return known or (name not in self._own and bool(drawn or _SHOWING.fullmatch(name)))

    def _only_shows(self, function: Function) -> bool:
        nodes = list(walk(function))
        stores = any(isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store) for n in nodes)
        calls = [n for n in nodes if isinstance(n, ast.Call)]
        computes = any(last_name(n.func).startswith(("eig", "svd", "fit")) for n in calls)
        shows = any(self._shows(call, self.plots) for call in calls)
        return shows and not (stores or computes or returned(function))

    def _optional(self, node: ast.stmt, *, idle: bool = False) -> ast.stmt:
        """A line with a name that nothing defines raises for anyone, so it is left to raise."""
        undefined = "*" not in self._defined and facts_of(node).uses - self._defined
        return node if undefined else _optional(node, idle=idle)

    def _with_idle_work_optional(self, body: list[ast.stmt]) -> list[ast.stmt]:
        """Let fail any import, assignment or loop whose results only a plot or a print needs."""
        needed: set[str] = set()
        kept = []
        for statement in reversed(body):
            facts = facts_of(statement)
            idle = (
                isinstance(statement, (ast.Assign, ast.Import, ast.ImportFrom, ast.For))
                and facts.binds
                and not (facts.changes or facts.binds & needed or "*" in facts.binds)
                and not any(
                    isinstance(n, (ast.Return, ast.Yield, ast.Expr, ast.AugAssign))
                    for n in walk(statement)
                )
            )
            if (
                isinstance(statement, (ast.Global, ast.Nonlocal, Function))
                or "locals" in facts.calls
            ):
                return body
            kept.append(self._optional(statement, idle=True) if idle else statement)
            if not idle:
                needed |= facts.uses
        return kept[::-1]


def _bound_by(node: ast.AST) -> str:
    if isinstance(node, ast.Name):
        return "" if isinstance(node.ctx, ast.Load) else node.id
    names = (getattr(node, field, None) for field in ("asname", "name", "arg"))
    return "" if isinstance(node, ast.keyword) else next(filter(None, names), "").partition(".")[0]


def _imports_plotting(node: ast.AST) -> bool:
    match node:
        case ast.Import([ast.alias(module)]) | ast.ImportFrom(str(module)):
            return module.partition(".")[0] in PLOT_PACKAGES
    return False


def _optional(node: ast.stmt, *, idle: bool = False) -> ast.stmt:
    handler = ast.ExceptHandler(
        ast.Name("Exception", ast.Load()), None, [at(node, "__skipped__()")]
    )
    # Idle work stays an ordinary `try`, so that the names it needs are still loaded.
    wrapped = (Idle if idle else Optional)([node], [handler], [], [])
    return ast.fix_missing_locations(ast.copy_location(wrapped, node))


def at(node: ast.stmt, source: str) -> ast.stmt:
    """A new statement, at the place of another."""
    new = ast.parse(source).body[0]
    for part in ast.walk(new):
        ast.copy_location(part, node)
    return new


def unwrapped(body: Iterable[ast.stmt]) -> list[ast.stmt]:
    """A function's statements, with its idle work as it was written."""
    return [node.body[0] if isinstance(node, Idle) else node for node in body]
