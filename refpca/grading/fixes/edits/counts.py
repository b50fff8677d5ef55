"""Edits of the number of components."""

import ast
from collections.abc import Iterator

import numpy as np

from refpca.grading.fixes.change import Change
from refpca.grading.fixes.edits.scene import Scene, change
from refpca.grading.fixes.sites import Site
from refpca.grading.fixes.values import Value


def off_by_one(scene: Scene) -> Iterator[Change]:
    """One component too many or too few, or a count that is written in."""
    for site in scene.ran:
        parent = site.parent.node if site.parent else None
        is_bound = isinstance(parent, ast.Slice) or bool(
            site.parent and site.parent.callee == "range"
        )
        is_count = scene.holds(site, "whole") and scene.number(site) is not None
        match site.node:
            case ast.AugAssign(_, ast.Add() | ast.Sub(), ast.Constant(1)):
                if not any(isinstance(each.node, ast.For | ast.While) for each in site.ancestors):
                    yield change(site, "", "wrong-k", cost=1.2)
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
    for site in scene.sites.all:
        # `if k > 1` takes k = 1 for a share. No other test is ever changed: a moved threshold
        # would only dodge the cases that fail. It may show as a crash, whose name is "".
        match site.node:
            case ast.Compare(count, [ast.Gt()], [ast.Constant(1)]):
                if scene.number(count) == scene.k == 1:
                    yield change(site, f"{scene.sites[count]} >= 1", "wrong-k", "")


def by_share(scene: Scene) -> Iterator[Change]:
    """The textbook's count, for one that is found from the cumulative ratios and a share."""
    for target in scene.assigned("whole"):
        site = target.statement.children[-1]
        read = [each for each in site.walk() if each.variable and scene.values(each)]
        shares = {s.variable for s in read if 0 < (scene.number(s) or 0) < 1}
        rising = {s.variable for s in read if _is_rising(scene.value(s))}
        if scene.value(target).shape == () and len(shares) == len(rising) == 1:
            index = f"{scene.numpy(site)}searchsorted({rising.pop()}, {shares.pop()})"
            yield change(site, f"{index} + 1", "wrong-k", cost=2.5)
            yield change(site, index, "wrong-k", cost=2.5)


def _is_rising(value: Value) -> bool:
    return len(value.shape) == 1 and value.size > 1 and bool((np.diff(value.entries) >= 0).all())


def cuts(scene: Scene) -> Iterator[Change]:
    """All the components are kept."""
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
