"""Make plots and prints cost nothing: remove the first, and let the second fail unnoticed."""

import ast
from collections.abc import Iterable

from refpca.reader.source.facts import (
    Function,
    Idle,
    Optional,
    facts_of,
    last_name,
    returned,
    root_name,
    walk,
)

_PLOT_PACKAGES = {
    "matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh", "altair", "IPython",
    "plotnine", "chart_studio", "ipywidgets", "streamlit",
}  # fmt: skip
_PLOT_NAMES = {"plt", "sns", "ax", "fig"}
PLOT_METHODS = {
    "plot", "scatter", "hist", "imshow", "show", "savefig", "add_subplot", "boxplot", "waitKey",
}  # fmt: skip
# What `from pylab import *` brings besides numpy.
_PYLAB = {
    *PLOT_METHODS, "figure", "subplot", "subplots", "title", "xlabel", "ylabel", "legend", "axis",
    "grid", "gray", "bar", "xlim", "ylim", "colorbar", "quiver", "arrow", "text", "annotate",
}  # fmt: skip
_SHOWING = {
    "print", "display", "pprint", "input", "raw_input", "info", "debug", "warn", "warning", "write",
    "save", "savetxt", "savez", "savemat", "to_csv", "to_excel", "imwrite", "imsave", "sleep",
    "set_printoptions", "filterwarnings", "makedirs", "mkdir", "flush",
}  # fmt: skip


def quieted(cells: list[list[ast.stmt]]) -> list[list[ast.stmt]]:
    """Each cell's statements, rewritten. Line numbers stay as they were."""
    statements = [statement for cell in cells for statement in cell]
    quiet = _Quiet(statements)
    return [quiet.block(cell, set(quiet.plot_names), top=True) for cell in cells]


class _Quiet:
    def __init__(self, statements: list[ast.stmt]) -> None:
        functions = [node for node in statements if isinstance(node, Function)]
        functions += [
            member
            for node in statements
            if isinstance(node, ast.ClassDef)
            for member in node.body
            if isinstance(member, Function)
        ]
        imports = [node for node in statements if _imports_plotting(node)]
        self.plot_names = _PLOT_NAMES.union(*(facts_of(node).binds for node in imports))
        own = {function.name for function in functions}
        self._pylab = _PYLAB - own if "*" in self.plot_names else set()
        self._plot_methods = PLOT_METHODS - {f.name for f in functions if returned(f)}
        self._showing = (_SHOWING - own) | {f.name for f in functions if self._only_shows(f)}

    def block(self, body: list[ast.stmt], plots: set[str], *, top: bool = False) -> list[ast.stmt]:
        rewritten = [self._statement(statement, plots) for statement in body]
        return [new for news in rewritten for new in news] or ([] if top else [at(body[0], "pass")])

    def _statement(self, node: ast.stmt, plots: set[str]) -> list[ast.stmt]:
        if _imports_plotting(node):
            plots |= facts_of(node).binds
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                modules = ("numpy", "numpy.linalg", "numpy.random")
                return [at(node, f"from {module} import *") for module in modules]
            return []
        match node:
            case ast.Expr(value) if self._is_plot(value, plots):
                return []
            case ast.Assign(targets, value) if self._is_plot(value, plots):
                names = set().union(*(facts_of(target).binds for target in targets))
                plots |= names
                return [at(node, f"{name} = None") for name in sorted(names)]
            case ast.Assign([target]) if (
                not isinstance(target, ast.Name) and root_name(target) in plots
            ):
                return []
            case ast.Assign(targets):
                plots -= {target.id for target in targets if isinstance(target, ast.Name)}
            case ast.Expr(ast.Call(callee)) if last_name(callee) in self._showing:
                return [_optional(node)]
            case ast.Expr(ast.Tuple([ast.Name("print"), *_])):
                return [_optional(node)]
        if isinstance(node, Function):
            for i, default in enumerate(node.args.defaults):
                if root_name(default) in plots:
                    node.args.defaults[i] = ast.copy_location(ast.Constant(None), default)
            node.body = _with_idle_work_optional(self.block(node.body, set(plots)))
            return [node]
        blocks = [
            (holder, name)
            for holder in (node, *getattr(node, "handlers", ()))
            for name in ("body", "orelse", "finalbody")
            if getattr(holder, name, None)
        ]
        for holder, name in blocks:
            setattr(holder, name, self.block(getattr(holder, name), plots))
        inner = [child for holder, name in blocks for child in getattr(holder, name)]
        for_show = inner and all(isinstance(child, (Optional, ast.Pass)) for child in inner)
        return [_optional(node)] if for_show and not isinstance(node, ast.ClassDef) else [node]

    def _is_plot(self, value: ast.expr, plots: set[str]) -> bool:
        if root_name(value) in plots:
            return True
        if not isinstance(value, ast.Call):
            return False
        if isinstance(value.func, ast.Name):
            return value.func.id in self._pylab
        return bool(
            {last_name(value.func), last_name(getattr(value.func, "value", value))}
            & self._plot_methods
        )

    def _only_shows(self, function: Function) -> bool:
        nodes = list(walk(function))
        stores = any(isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store) for n in nodes)
        calls = [n for n in nodes if isinstance(n, ast.Call)]
        shows = any(
            self._is_plot(n, self.plot_names) or last_name(n.func) == "print" for n in calls
        )
        computes = any(last_name(n.func).startswith(("eig", "svd", "fit")) for n in calls)
        return shows and not (stores or computes or returned(function))


def _with_idle_work_optional(body: list[ast.stmt]) -> list[ast.stmt]:
    """Let fail any import, assignment or loop whose results nothing but a plot or print needs."""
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
        if isinstance(statement, (ast.Global, ast.Nonlocal, Function)) or "locals" in facts.calls:
            return body
        kept.append(_optional(statement, idle=True) if idle else statement)
        if not idle:
            needed |= facts.uses
    return kept[::-1]


def _imports_plotting(node: ast.stmt) -> bool:
    match node:
        case ast.Import([ast.alias(module)]) | ast.ImportFrom(str(module)):
            return module.partition(".")[0] in _PLOT_PACKAGES
    return False


def _optional(node: ast.stmt, *, idle: bool = False) -> ast.stmt:
    handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])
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
