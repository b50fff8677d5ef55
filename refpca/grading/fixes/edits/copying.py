"""Edits that leave the caller's array alone, and compute in floats."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from refpca.grading.fixes.change import Change
from refpca.grading.fixes.edits.scene import Scene, before, change
from refpca.grading.fixes.sites import Site


def copies(scene: Scene) -> Iterator[Change]:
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
                copying = before(site.outermost, f"{name} = {copy}", *both, cost=cost)
                yield replace(copying, blamed=site)


def _in_floats(scene: Scene, site: Site, call: ast.Call) -> Iterator[Change]:
    if site.callee == "asarray":
        yield change(site, scene.recalled(call, "array"), "mutates-input")
    if site.callee.endswith("_like") or site.callee in ("array", "asarray", "zeros", "empty"):
        yield change(site, scene.recalled(call, dtype="float"), "integer-truncation")
    if site.callee in ("copy", "deepcopy") and (operand := scene.operand(call)[0]):
        yield change(site, f"{operand}.astype(float)", "integer-truncation")
