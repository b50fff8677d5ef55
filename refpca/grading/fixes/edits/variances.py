"""Edits of the variances, their ratios, and the number of components."""

import ast
from collections.abc import Iterator

from refpca.grading.fixes.change import Change, Edit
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
    for site in scene.reading("whole"):
        if scene.number(site) != scene.d or not site.is_read:
            continue
        match site.node:
            case ast.Subscript(shape, ast.Constant(int(axis))):
                yield change(site, f"{scene.sites[shape]}[{1 - axis}]", "wrong-divisor")
            case _ if (site.parent and isinstance(site.parent.node, ast.BinOp | ast.Assign)) or (
                site.parent and site.parent.callee == "float"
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
    total = scene.new_name("total_variance", "total")
    for other in scene.assigned("variances", "roots", "covariance"):
        value, is_local = scene.value(other), other.function is site.function
        if value.size >= scene.d and (is_local or (site.owner and other.owner is site.owner)):
            name = total if is_local else f"self.{total}"
            text = f"{name} = {summed.get(value.family, '{}.trace()').format(other.variable)}"
            yield Source(name, (Edit(other.statement, text, "after"),))
    for name, value in scene.variables(site, "centered").items():
        if len(value.shape) == 2:
            yield Source(f"{name}.var(axis={scene.axis_of_samples(value)}, ddof=1).sum()")


def counts(scene: Scene) -> Iterator[Change]:
    """One component too many or too few, a count that is written in, or none at all."""
    for site in scene.ran:
        parent = site.parent.node if site.parent else None
        is_bound = isinstance(parent, ast.Slice) or bool(
            site.parent and site.parent.callee == "range"
        )
        is_count = scene.holds(site, "whole") and scene.number(site) is not None
        match site.node:
            case ast.BinOp(count, ast.Add() | ast.Sub(), ast.Constant(1)) if is_count:
                if not isinstance(parent, ast.BinOp):
                    yield change(site, f"{scene.sites[count]}", "wrong-k")
            case ast.Constant(int()) if is_bound and site.node is not getattr(parent, "step", None):
                yield from (change(site, k, "wrong-k", cost=1.1) for k in _counts(scene, site))
                if site.node.value == 1:
                    yield change(site, "0", "wrong-k", cost=1.1)
            case ast.Name() | ast.Call() | ast.Attribute() | ast.Subscript() if (
                is_count and site.is_read
            ):
                if is_bound or isinstance(parent, ast.Assign | ast.Return):
                    cost = 1.3 if is_bound else 1.2
                    yield change(site, f"{site} + 1", "wrong-k", cost=cost)
                    yield change(site, f"{site} - 1", "wrong-k", cost=cost)
                    yield from (change(site, k, "wrong-k", cost=1.4) for k in _counts(scene, site))
    for site in scene.reading("vectors"):
        if scene.value(site).shape == (scene.d, scene.d):
            for k in _counts(scene, site):
                yield change(site, f"{site}[:, :{k}]", "wrong-k", cost=1.6)
                yield change(site, f"{site}[:{k}]", "wrong-k", cost=1.6)


def _counts(scene: Scene, site: Site) -> list[str]:
    found = scene.variables(site, "whole").items()
    return [
        name
        for name, v in found
        if v.shape == () and v.entries == scene.k and name != site.variable
    ]
