"""Edits that add a step which the eigenvectors lack."""

import ast
from collections.abc import Iterator

from refpca.grading.fixes.change import Change
from refpca.grading.fixes.edits.scene import Scene, after


def normalizes(scene: Scene) -> Iterator[Change]:
    for site in scene.assigned("unknown", "sample vectors"):
        shape, V, norm = scene.value(site).shape, site.variable, f"{scene.numpy(site)}linalg.norm"
        if shape == (scene.d,):
            yield after(site, f"{V} = {V} / {norm}({V})", "unnormalized-components")
        if len(shape) != 2:
            continue
        if scene.n not in shape:
            for axis in ("axis=0", "axis=1, keepdims=True"):
                yield after(site, f"{V} = {V} / {norm}({V}, {axis})", "unnormalized-components")
        for name, value in scene.variables(site, "centered").items() if shape[0] == scene.n else ():
            data = name if scene.axis_of_samples(value) else f"{name}.T"
            text = f"{V} = {data} @ {V}\n{V} = {V} / {norm}({V}, axis=0)"
            yield after(site, text, "gram-not-mapped-back", cost=3)


def deflates(scene: Scene) -> Iterator[Change]:
    """At the end of the loop that finds one component after another."""
    for loop in scene.ran:
        if isinstance(loop.node, ast.For | ast.While):
            last = scene.sites[loop.node.body[-1]]
            found = {s.variable for s in loop.walk() if s.variable and scene.holds(s, "vectors")}
            for C in scene.variables(last, "covariance"):
                for v in sorted(found):
                    text = f"{C} = {C} - ({v} @ {C} @ {v}) * {scene.numpy(loop)}outer({v}, {v})"
                    yield after(last, text, "no-deflation", cost=2.5)
