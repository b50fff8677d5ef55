"""Slips of the pen that belong to no one step, and expressions written anew."""

import ast
from collections.abc import Iterator

from refpca.grading.fixes.change import Change
from refpca.grading.fixes.edits.axes import factors
from refpca.grading.fixes.edits.order import OF_ORDER
from refpca.grading.fixes.edits.scene import Scene, change
from refpca.grading.fixes.families import Family

#: Functions that may be one too many, with the mistakes that they then make.
_NEEDLESS = {
    "abs": ("abs-components",),
    "absolute": ("abs-components",),
    "fabs": ("abs-components",),
    "sqrt": ("singular-values-as-variances",),
    "square": ("wrong-divisor",),
    "sort": ("sort-permutes-rows", "values-sorted-alone"),
    "sorted": ("sort-permutes-rows", "values-sorted-alone"),
    "flip": ("sort-permutes-rows", "ascending"),
    "astype": ("integer-truncation",),
    "inv": (),
    "normalize": (),
}
_RANKED = ("vectors", "variances", "ratios", "roots")
_FINISHED: tuple[Family, ...] = (
    "centered", "new centered", "covariance", "vectors", "scores", "reconstruction",
)  # fmt: skip
_CONFUSED = {
    "var": "std",
    "std": "var",
    "sum": "mean",
    "median": "mean",
    "corrcoef": "cov",
    "sort": "argsort",
    "multiply": "dot",
}


def functions(scene: Scene) -> Iterator[Change]:
    for site, call in scene.calls(*_NEEDLESS):
        if (operand := scene.operand(call)[0]) and scene.value(operand).size > 1:
            yield change(site, f"{operand}", *_NEEDLESS[site.callee], cost=1.1)
    for site, call in scene.calls(*_CONFUSED):
        yield change(site, scene.recalled(call, _CONFUSED[site.callee]), cost=1.2)
    for site in scene.reading("unknown", "scores", "uncentered scores"):
        match site.node:
            case ast.BinOp(left, ast.Mult(), right) if scene.value(right).size > 1:
                yield change(site, f"{scene.sites[left]} @ {scene.sites[right]}", cost=1.2)
            case ast.UnaryOp(ast.USub(), inner) | ast.BinOp(inner, ast.Mult(), ast.UnaryOp()):
                yield change(site, f"{scene.sites[inner]}", cost=1.2)


def needless_steps(scene: Scene) -> Iterator[Change]:
    """Arithmetic that spoils an array which was right, such as `X /= n` or `cov / std`."""
    for site in scene.ran:
        match site.node:
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div()):
                kept, value = scene.sites[left], scene.value(site)
                is_same_shape = scene.value(kept).shape == value.shape
                if value.is_wrong and is_same_shape and scene.holds(kept, *_FINISHED):
                    target = site.statement.children[0]
                    is_whole = site.parent is site.statement and target is not site
                    if is_whole and kept.variable and target.variable == kept.variable:
                        yield change(site.statement, "", cost=2)
                    else:
                        yield change(site, f"{kept}", cost=2)
            case ast.AugAssign(ast.Name(name), _, amount) if scene.value(site.children[0]).is_wrong:
                if name in scene.variables(site, *_FINISHED):
                    yield change(site, "", cost=2)
                elif name in scene.variables(site, "data") and scene.number(amount) is not None:
                    yield change(site, "", "grand-mean", "mutates-input", cost=1.5)


def variables(scene: Scene) -> Iterator[Change]:
    """One variable for another, such as the unsorted vectors for the sorted ones."""
    for site in scene.reading():
        value = scene.value(site)
        if not site.variable or value.size <= 1:
            continue
        loops = [each for each in site.ancestors if isinstance(each.node, ast.For | ast.While)]
        updated = {s.variable for loop in loops for s in loop.walk() if not s.is_read}
        for name, other in scene.variables(site).items():
            is_alike = other.family == value.family in _RANKED and not other.oddness
            is_better = is_alike and (value.disordered or other.shape != value.shape)
            is_squared = (value.family, other.family) == ("roots", "variances")
            is_newer = (
                name in updated and other.shape == value.shape and value.family == "covariance"
            )
            if name != site.variable and (is_better or is_squared or is_newer):
                mends = OF_ORDER if value.disordered else ()
                yield change(site, name, *mends, cost=1.3)
            if (value.family, other.family) == ("sample vectors", "vectors"):
                yield change(site, f"{name}.T", "gram-not-mapped-back", cost=1.4)
                yield change(site, name, "gram-not-mapped-back", cost=1.4)


def rewrites(scene: Scene) -> Iterator[Change]:
    """The textbook's expression, for one that makes an unknown value from known ones."""
    for site in scene.reading("unknown", "uncentered scores"):
        is_whole = site.parent and isinstance(site.parent.node, ast.stmt | ast.Tuple | ast.BinOp)
        if site.variable or not is_whole:
            continue
        shape = scene.value(site).shape
        used = {each.variable for each in site.walk()}
        for name, rows in scene.variables(site, "data", "centered").items():
            if name not in used or len(rows.shape) != 2:
                continue
            mean = scene.per_feature(name, rows, "mean")
            if len([length for length in shape if length > 1]) <= 1:
                if rows.family == "data":
                    yield change(site, mean, "grand-mean", "row-mean", cost=2.5)
                yield change(site, scene.per_feature(name, rows, "std"), cost=2.6)
            elif shape == rows.shape and rows.family == "data":
                yield change(site, f"{name} - {mean}", "grand-mean", "row-mean", cost=3)
            elif shape == rows.shape[::-1] and rows.family == "data":
                yield change(site, f"({name} - {mean}).T", "grand-mean", "row-mean", cost=3)
            elif shape in ((scene.d, scene.d), (scene.n, scene.n)):
                layout = "" if scene.axis_of_samples(rows) else ", rowvar=False"
                yield change(site, f"{scene.numpy(site)}cov({name}{layout})", cost=3)
        for name in scene.variables(site, "centered") if scene.n in shape else ():
            for vectors in scene.variables(site, "vectors").keys() & used:
                sides = [f"{name} @ {vectors}", f"{name} @ {vectors}.T", f"{vectors}.T @ {name}"]
                yield from (change(site, each, cost=3) for each in sides)


def projections(scene: Scene) -> Iterator[Change]:
    """The components multiply some other matrix than the centered data, such as the covariance."""
    for site in scene.reading("unknown"):
        pair = factors(scene, site) or (site, site)
        for other, vectors in (pair, pair[::-1]):
            if scene.holds(vectors, "vectors") and scene.holds(other, "covariance"):
                for name in scene.variables(site, "centered"):
                    yield change(other, name, cost=1.5)
                    yield change(other, f"{name}.T", cost=1.6)
