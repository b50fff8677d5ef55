"""Edits that subtract the mean, add it back, or keep it from `fit`."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from refpca.grading.fixes.change import Change, Edit
from refpca.grading.fixes.edits.axes import factors
from refpca.grading.fixes.edits.scene import Scene, Source, after, before, change
from refpca.grading.fixes.sites import Site
from refpca.grading.fixes.values import Family

_UNCENTERED = ("uncentered-projection", "no-centering")
_OF_NEW_ROWS = ("recenters-new-data", "refits-in-transform")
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
    name = f"self.{scene.new_name(f'{word}_', f'training_{word}')}"
    for local in scene.assigned(family):
        if local.function is data.function and local.statement.parent is data.function:
            yield Source(name, (Edit(local.statement, f"{name} = {local.variable}", "after"),))
            return
    inside = data.function.walk() if data.function else ()
    first = _outermost(next((s for s in inside if s.is_read and s.variable == data.variable), data))
    for statistic in _STATISTICS[family]:
        text = f"{name} = {scene.per_feature(data.variable or '', scene.value(data), *statistic)}"
        yield Source(name, (Edit(first, text, "before"),))


def _outermost(site: Site) -> Site:
    """The statement around it that is in no loop or branch."""
    return next(each for each in (site, *site.ancestors) if each.parent is site.function)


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
        for scale in _statistics(scene, site, "scale") if _is_scaled(scene) else ():
            text = f"({rows} - {mean.text}) / {scale.text}"
            yield Source(text, mean.helpers + scale.helpers), 2 + spelt


def _is_scaled(scene: Scene) -> bool:
    scalers = scene.calls("fit_transform", "scale", "zscore", "corrcoef")
    return any(scene.reading("scale", "new scale")) or any(scalers)


def _is_used_in_product(scene: Scene, site: Site) -> bool:
    """Whether it is multiplied, decomposed, or handed on; perhaps transposed first."""
    parent = site.parent
    if parent and (
        getattr(parent.node, "attr", "") in ("T", "dot", "transpose", "values", "to_numpy")
        or parent.callee in ("transpose", "to_numpy")
    ):
        return True
    is_handed = (
        parent
        and parent.callee
        and not scene.holds(parent, "mean", "scale", "whole", "data", "new mean")
    )
    return bool(
        parent
        and (
            factors(scene, parent) or is_handed or isinstance(parent.node, ast.Return | ast.Assign)
        )
    )


def centers(scene: Scene) -> Iterator[Change]:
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
        if site.variable and len(value.shape) == 2:
            first = _outermost(site)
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
        for mean in _kept(scene, site, "mean") if scene.holds(site, "unknown", "blank") else ():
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
            for scale in _statistics(scene, site, "scale") if _is_scaled(scene) else ():
                text, helpers = f"{site} * {scale.text} + {mean.text}", mean.helpers + scale.helpers
                yield change(site, text, "inverse-drops-mean", cost=cost + 0.5, using=helpers)
        for scale in _statistics(scene, site, "scale") if _is_scaled(scene) else ():
            yield change(site, f"{site} * {scale.text}", cost=1.6, using=scale.helpers)
    for site in scene.reading("unknown"):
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


def copies(scene: Scene) -> Iterator[Change]:
    """Leave the caller's array alone, and compute in floats."""
    both = ("mutates-input", "integer-truncation")
    for site in scene.ran:
        match site.node:
            case ast.AugAssign(target, ast.Sub() | ast.Div() as sign, value):
                if name := scene.sites[target].variable:
                    symbol = "-" if isinstance(sign, ast.Sub) else "/"
                    yield change(site, f"{name} = {name} {symbol} {scene.sites[value]}", *both)
            case ast.Call() as call if scene.value(site).size >= scene.d:
                yield from _in_floats(scene, site, call)
            case ast.BinOp(left, ast.FloorDiv(), right):
                yield change(site, f"{scene.sites[left]} / {scene.sites[right]}", both[1])
            case ast.Name("int") if site.parent and site.parent.callee != "int":
                yield change(site, "float", both[1])
    for site in scene.reading("data"):
        if site.variable and len(scene.value(site).shape) == 2 and site.parent:
            if isinstance(site.parent.node, ast.Assign):  # another name for the same array
                yield change(site, f"{site}.astype(float)", *both, cost=1.2)
            is_written_to = isinstance(site.parent.node, ast.Subscript) and not site.parent.is_read
            name, cost = site.variable, 2 if is_written_to else 2.4
            for copy in (f"{name}.astype(float)", f"{scene.numpy(site)}array({name}, dtype=float)"):
                copying = before(_outermost(site), f"{name} = {copy}", *both, cost=cost)
                yield replace(copying, blamed=site)


def _in_floats(scene: Scene, site: Site, call: ast.Call) -> Iterator[Change]:
    if site.callee == "asarray":
        yield change(site, scene.recalled(call, "array"), "mutates-input")
    if site.callee.endswith("_like") or site.callee in ("array", "asarray", "zeros", "empty"):
        yield change(site, scene.recalled(call, dtype="float"), "integer-truncation")
    if site.callee in ("copy", "deepcopy") and (operand := scene.operand(call)[0]):
        yield change(site, f"{operand}.astype(float)", "integer-truncation")
