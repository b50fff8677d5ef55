"""Edits that subtract the mean, add it back, or keep it from `fit`."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from refpca.grading.fixes.change import Change, Edit
from refpca.grading.fixes.edits.axes import factors
from refpca.grading.fixes.edits.scene import Scene, Source, after, before, change
from refpca.grading.fixes.families import Family
from refpca.grading.fixes.sites import Site

_UNCENTERED = ("uncentered-projection", "no-centering")
_OF_NEW_ROWS = ("recenters-new-data", "refits-in-transform")
_SAME_NUMBERS = ("T", "transpose", "values", "to_numpy", "reshape", "array", "asarray")
_STATISTICS: dict[Family, list[tuple[str, str]]] = {
    "mean": [("mean", "")],
    "scale": [("std", ""), ("std", ", ddof=1")],
}


def _kept(scene: Scene, site: Site, family: Family) -> Iterator[Source]:
    """The training data's mean or scale: in a variable, or else kept in `fit` for the purpose."""
    names = (
        scene.variables(site, family).keys() - scene.variables(site, "new mean", "new scale").keys()
    )
    yield from (Source(name) for name in sorted(names))
    if names or not (data := scene.fitted_data(site)):
        return
    word = _STATISTICS[family][0][0]
    name = scene.new_name(f"self.{word}_", f"self.training_{word}")
    for local in scene.assigned(family):
        if local.function is data.function and local.statement.parent is data.function:
            yield Source(name, (Edit(local.statement, f"{name} = {local.variable}", "after"),))
            return
    inside = data.function.walk() if data.function else ()
    first = next((s for s in inside if s.is_read and s.variable == data.variable), data).outermost
    for statistic in _STATISTICS[family]:
        text = f"{name} = {scene.per_feature(data.variable or '', scene.value(data), *statistic)}"
        yield Source(name, (Edit(first, text, "before"),))


def _statistics(scene: Scene, site: Site, family: Family) -> Iterator[Source]:
    """As `_kept`, or else computed from the data on the spot."""
    yield from _kept(scene, site, family)
    for name, value in scene.variables(site, "data").items():
        if len(value.shape) == 2 and name not in scene.variables(site, "new data"):
            yield from (Source(scene.per_feature(name, value, *s)) for s in _STATISTICS[family])
            return


def _prepared(scene: Scene, site: Site, rows: str) -> Iterator[tuple[Source, float]]:
    """The rows centered, or standardized, as the training data was; and what that costs."""
    for mean in _statistics(scene, site, "mean"):
        spelt = 0.2 * ("(" in mean.text)
        yield Source(f"{rows} - {mean.text}", mean.helpers), 1.5 + spelt
        for scale in _statistics(scene, site, "scale") if scene.is_scaled else ():
            text = f"({rows} - {mean.text}) / {scale.text}"
            yield Source(text, scale.helpers + mean.helpers), 2 + spelt


def _is_used_in_product(scene: Scene, site: Site) -> bool:
    """Whether it is multiplied, decomposed, or handed on; perhaps transposed first."""
    parent = site.parent
    if parent is None:
        return False
    attribute = getattr(parent.node, "attr", "")
    if attribute in _SAME_NUMBERS or parent.callee in _SAME_NUMBERS:
        return _is_used_in_product(scene, parent)
    is_statistic = parent.callee in ("mean", "std") or scene.holds(
        parent, "mean", "scale", "whole", "data", "new mean"
    )
    is_handed = bool(parent.callee) and not is_statistic
    is_kept = isinstance(parent.node, ast.Return | ast.Assign)
    return attribute == "dot" or is_handed or is_kept or bool(factors(scene, parent))


def centers(scene: Scene) -> Iterator[Change]:
    """Where `rows = X` is changed, the line at fault is the later one that uses the rows."""
    for each in _centerings(scene):
        site = each.faulty[0]
        is_renaming = site.is_read and site.parent and isinstance(site.parent.node, ast.Assign)
        yield replace(each, blamed=scene.first_wrong_from(site)) if is_renaming else each


def _centerings(scene: Scene) -> Iterator[Change]:
    for site in scene.reading("data", "new data"):
        value = scene.value(site)
        is_plain = (
            site.variable
            or isinstance(site.node, ast.Name | ast.Subscript)
            or getattr(site.node, "attr", "") == "values"
        )
        if value.size < scene.d or not (is_plain and _is_used_in_product(scene, site)):
            continue
        for name, other in scene.variables(site, "centered").items():
            if other.shape == value.shape:
                yield change(site, name, *_UNCENTERED)
            elif other.shape == value.shape[::-1]:
                yield change(site, f"{name}.T", *_UNCENTERED, cost=1.2)
        for source, cost in _prepared(scene, site, f"{site}"):
            yield change(site, source.text, *_UNCENTERED, cost=cost, using=source.helpers)
        if len(value.shape) == 2:
            own = scene.per_feature(f"{site}", value, "mean")
            yield change(site, f"{site} - {own}", *_UNCENTERED, cost=1.8)
        # Centering `self.data` in a later method would change the model.
        is_local = "." not in str(site.variable) or not scene.fitted_data(site)
        if site.variable and is_local and len(value.shape) == 2:
            first = site.outermost
            name = site.variable
            for source, cost in _prepared(scene, site, name):
                centering = before(
                    first, f"{name} = {source.text}", "no-centering", cost=cost + 0.1
                )
                yield replace(centering, helpers=source.helpers, blamed=site)
    for site in scene.assigned("unknown"):
        # Data that was scaled, but not centered.
        value, name = scene.value(site), site.variable or ""
        if sorted(value.shape) == sorted((scene.n, scene.d)):
            text = f"{name} = {name} - {scene.per_feature(name, value, 'mean')}"
            yield after(site, text, *_UNCENTERED, cost=3.5)


def keeps_the_training_mean(scene: Scene) -> Iterator[Change]:
    for site in scene.reading("new mean", "new scale"):
        family: Family = "mean" if scene.holds(site, "new mean") else "scale"
        for source in _kept(scene, site, family) if not site.variable else ():
            yield change(site, source.text, *_OF_NEW_ROWS, using=source.helpers)
    for site in scene.ran:
        if not site.owner or not site.function:
            continue
        rows = list(scene.variables(site, "new data"))
        projects = any(scene.holds(parameter, "new data") for parameter in site.function.children)
        if site.callee == "fit_transform" and isinstance(site.node, ast.Call):
            yield change(site, scene.recalled(site.node, "transform"), *_OF_NEW_ROWS)
        is_statement = isinstance(site.node, ast.Expr | ast.Assign)
        if (
            projects
            and is_statement
            and (site.children[0].callee or "." in (site.children[0].variable or ""))
        ):
            yield change(site, "", *_OF_NEW_ROWS, cost=1.6)  # it fits again
        shapes = [value.shape for value in scene.variables(site, "new data").values()]
        is_prepared = scene.holds(site, "centered") or (
            not site.variable and scene.value(site).shape in shapes and scene.holds(site, "unknown")
        )
        if rows and site.is_read and is_prepared and not scene.holds(site, "new centered"):
            # It centers the rows by themselves, or uses the training data in their place.
            for source, cost in _prepared(scene, site, rows[-1]):
                yield change(
                    site, source.text, *_OF_NEW_ROWS, cost=cost + 0.5, using=source.helpers
                )
        if (
            rows
            and site.is_read
            and site.variable
            and site.variable not in rows
            and scene.holds(site, "data")
        ):
            yield change(site, rows[-1], "refits-in-transform")


def adds_the_mean(scene: Scene) -> Iterator[Change]:
    for site, _ in scene.calls("mean"):
        # The mean of whatever is at hand, where the training data's is meant.
        is_inverse = scene.variables(site, "scores", "centered reconstruction")
        is_amiss = is_inverse and scene.holds(site, "unknown", "blank")
        for mean in _kept(scene, site, "mean") if is_amiss else ():
            yield change(site, mean.text, "inverse-drops-mean", using=mean.helpers)
    for site in scene.reading("centered reconstruction"):
        if site.parent and site.parent.callee in ("mean", "std", "sum", "norm"):
            continue
        is_last = not (
            site.parent and scene.holds(site.parent, "centered reconstruction", "reconstruction")
        )
        for mean in _statistics(scene, site, "mean") if is_last else ():
            cost = 1.5 + 0.2 * ("(" in mean.text) + 0.1 * bool(site.variable)
            yield change(
                site, f"{site} + {mean.text}", "inverse-drops-mean", cost=cost, using=mean.helpers
            )
            for scale in _statistics(scene, site, "scale") if scene.is_scaled else ():
                text, helpers = f"{site} * {scale.text} + {mean.text}", mean.helpers + scale.helpers
                yield change(site, text, "inverse-drops-mean", cost=cost + 0.5, using=helpers)
        for scale in _statistics(scene, site, "scale") if scene.is_scaled else ():
            yield change(site, f"{site} * {scale.text}", cost=1.6, using=scale.helpers)
    for site in scene.reading("unknown"):
        is_returned = site.parent and isinstance(site.parent.node, ast.Return)
        if is_returned and scene.value(site).shape == (scene.n, scene.d):
            for name in scene.variables(site, "scale"):
                yield change(site, f"{site} * {name}", cost=1.6)
        match site.node:
            case ast.BinOp(ast.BinOp(rows, ast.Add(), mean_node), ast.Mult(), scale_node):
                a, b, c = (scene.sites[each] for each in (rows, scale_node, mean_node))
                yield change(site, f"{a} * {b} + {c}", cost=1.5)
            case ast.BinOp(rows, ast.Sub(), ast.BinOp(mean_node, ast.Div(), scale_node)):
                a, b, c = (scene.sites[each] for each in (rows, mean_node, scale_node))
                yield change(site, f"({a} - {b}) / {c}", "no-centering")
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right) if scene.holds(
                right, "mean"
            ):
                other = "-" if isinstance(sign, ast.Add) else "+"
                yield change(site, f"{scene.sites[left]} {other} {scene.sites[right]}")
                yield change(site, f"{scene.sites[left]}", cost=1.3)  # it was centered already
