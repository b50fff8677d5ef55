"""Edits of the variances and their ratios."""

import ast
from collections.abc import Iterator

from refpca.grading.fixes.change import Change, Edit
from refpca.grading.fixes.edits.axes import factors
from refpca.grading.fixes.edits.scene import Scene, Source, after, change
from refpca.grading.fixes.sites import Site

_ROOTS = "singular-values-as-variances"


def diagonals(scene: Scene) -> Iterator[Change]:
    """A handout may ask for the variances as a diagonal matrix, or as a vector."""
    for site in scene.reading("variances"):
        if isinstance(site.statement.node, ast.Return):
            yield change(site, f"{scene.numpy(site)}diag({site})", cost=1.5)


def _sample_counts(scene: Scene, site: Site) -> list[str]:
    """Expressions for n."""
    numbers = scene.variables(site, "whole").items()
    counts = [name for name, value in numbers if value.shape == () and value.entries == scene.n]
    for name, value in scene.variables(site, "data", "centered").items():
        if scene.n in value.shape and len(value.shape) == 2:
            counts.append(f"{name}.shape[{value.shape.index(scene.n)}]")
    return counts[:1]


def squares(scene: Scene) -> Iterator[Change]:
    by_statement: dict[Site, list[Site]] = {}
    for site in scene.reading("roots"):
        if site.parent and scene.holds(site.parent, "roots"):
            continue
        by_statement.setdefault(site.statement, []).append(site)
        yield change(site, f"{site} ** 2", _ROOTS, cost=1.6)
        for n in _sample_counts(scene, site):
            yield change(site, f"{site} ** 2 / ({n} - 1)", _ROOTS, cost=1.5)
    for sites in by_statement.values():
        yield Change(tuple(Edit(site, f"{site} ** 2") for site in sites), (), (_ROOTS,), 1.6)
    for site in scene.assigned("roots"):
        for n in _sample_counts(scene, site):
            yield after(site, f"{site.variable} = {site.variable} ** 2 / ({n} - 1)", _ROOTS)
    for site in scene.reading():
        match site.node:
            case ast.BinOp(base, ast.Pow(), _) if scene.holds(base, "variances"):
                yield change(site, f"{scene.sites[base]}", _ROOTS, "wrong-divisor")


def divisors(scene: Scene) -> Iterator[Change]:
    for site in scene.reading("covariance"):
        if factors(scene, site) and site.parent and isinstance(site.parent.node, ast.stmt):
            for n in _sample_counts(scene, site):
                yield change(site, f"{site} / ({n} - 1)", "wrong-divisor", cost=1.5)
    for site in scene.reading("whole"):
        if scene.number(site) != scene.d:
            continue
        match site.node:
            case ast.Subscript(shape, ast.Constant(int(axis))):
                yield change(site, f"{scene.sites[shape]}[{1 - axis}]", "wrong-divisor")
            case _ if site.parent and (
                isinstance(site.parent.node, ast.BinOp | ast.Assign)
                or site.parent.callee == "float"
            ):
                yield from (
                    change(site, n, "wrong-divisor", cost=1.1) for n in _sample_counts(scene, site)
                )
    for site in scene.reading():
        match site.node:
            case ast.BinOp(ast.BinOp(top, ast.Div(), count), ast.Sub(), ast.Constant(1)):
                text = f"{scene.sites[top]} / ({scene.sites[count]} - 1)"
                yield change(site, text, "wrong-divisor")
            case ast.BinOp(top, ast.Div() | ast.Mult() as sign, bottom) if (
                scene.holds(site, "unknown") or scene.value(site).shape == ()
            ):
                if not (isinstance(bottom, ast.Constant) or scene.number(bottom) is not None):
                    continue
                if scene.holds(top, "covariance", "variances", "vectors", "scores", "centered"):
                    yield change(site, f"{scene.sites[top]}", "wrong-divisor", cost=1.3)
                for n in _sample_counts(scene, site) if isinstance(sign, ast.Div) else ():
                    yield change(site, f"{scene.sites[top]} / ({n} - 1)", "wrong-divisor", cost=1.5)
                    yield change(site, f"{scene.sites[top]} / {n}", cost=1.6)
            case ast.BinOp(factor, ast.Mult(), matrix) if scene.holds(
                matrix, "covariance"
            ) and scene.number(factor):
                for n in _sample_counts(scene, site) if scene.holds(site, "unknown") else ():
                    yield change(
                        site, f"{scene.sites[matrix]} / ({n} - 1)", "wrong-divisor", cost=1.7
                    )


def totals(scene: Scene) -> Iterator[Change]:
    """A ratio's denominator is the sum of all the variances."""
    for site, call in scene.calls("sum"):
        operand, _ = scene.operand(call)
        if not operand or not scene.holds(operand, "variances") or scene.holds(site, "total"):
            continue
        for inner in operand.walk():
            if isinstance(inner.node, ast.Subscript):
                yield change(inner, f"{scene.sites[inner.node.value]}", "ratio-over-kept")
        for source in _totals(scene, site):
            yield change(site, source.text, "ratio-over-kept", cost=1.3, using=source.helpers)


def _totals(scene: Scene, site: Site) -> Iterator[Source]:
    yield from (Source(name) for name in scene.variables(site, "total"))
    summed = {"variances": "{}.sum()", "roots": "({} ** 2).sum()"}
    for name, value in scene.variables(site, "variances", "roots", "covariance").items():
        if value.size >= scene.d:
            yield Source(summed.get(value.family, "{}.trace()").format(name))
    for other in scene.assigned("variances", "roots", "covariance"):
        value, is_local = scene.value(other), other.function is site.function
        if value.size >= scene.d and (is_local or (site.owner and other.owner is site.owner)):
            owner = "" if is_local else "self."
            name = scene.new_name(f"{owner}total_variance", f"{owner}total")
            text = f"{name} = {summed.get(value.family, '{}.trace()').format(other.variable)}"
            yield Source(name, (Edit(other.statement, text, "after"),))
    for name, value in scene.variables(site, "centered").items():
        if len(value.shape) == 2:
            yield Source(f"{name}.var(axis={scene.axis_of_samples(value)}, ddof=1).sum()")
