"""Edits of where a value is put, or where a name is looked for."""

import ast
from collections.abc import Iterator

from refpca.grading.fixes.change import Change
from refpca.grading.fixes.edits.scene import Scene, change

_UNDONE = ("no-centering", "no-deflation", "unsorted")


def lost_results(scene: Scene) -> Iterator[Change]:
    """A result that is dropped, or is put in a variable that nothing reads."""
    read = {site.variable for site in scene.sites.all if site.is_read}
    attributes = {site.variable for site in scene.sites.all if site.variable}
    for site in scene.ran:
        match site.node:
            case ast.Expr(value) | ast.Assign([ast.Name()], value) if scene.value(value).size > 1:
                result, target = scene.sites[value], site.children[0]
                if target is not result and target.variable in read:
                    continue
                if target is not result and f"self.{target.variable}" in attributes:
                    yield change(site, f"self.{target.variable} = {result}")
                size = scene.value(result).size
                inputs = (s for s in result.walk() if s.variable and scene.value(s).size == size)
                is_in_loop = any(isinstance(s.node, ast.For | ast.While) for s in site.ancestors)
                cost = 1.1 if target is result or is_in_loop else 1.6
                for name in dict.fromkeys(each.variable for each in inputs):
                    yield change(site, f"{name} = {result}", *_UNDONE, cost=cost)


def missing_self(scene: Scene) -> Iterator[Change]:
    """A method reads `mean` or calls `center`, and only `self.mean` or `self.center` exists."""
    for site in scene.sites.all:
        if isinstance(site.node, ast.Name) and site.is_read and site.owner and site.function:
            name, inside = site.node.id, list(site.owner.walk())
            is_member = any(
                each.variable == f"self.{name}" or getattr(each.node, "name", "") == name
                for each in inside[1:]
            )
            is_local = any(s.variable == name and not s.is_read for s in site.function.walk())
            if is_member and not is_local and not scene.values(site):
                yield change(site, f"self.{name}")
