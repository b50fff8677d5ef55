"""Slips of the pen that belong to no one step, and expressions written anew."""

import ast
from collections.abc import Iterator

from refpca.grading.fixes.change import Change
from refpca.grading.fixes.edits.scene import Scene, change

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
    for site in scene.reading("unknown", "scores"):
        match site.node:
            case ast.BinOp(left, ast.Mult(), right) if scene.value(right).size > 1:
                yield change(site, f"{scene.sites[left]} @ {scene.sites[right]}", cost=1.2)
            case ast.UnaryOp(ast.USub(), inner) | ast.BinOp(inner, ast.Mult(), ast.UnaryOp()):
                yield change(site, f"{scene.sites[inner]}", cost=1.2)


def lost_results(scene: Scene) -> Iterator[Change]:
    """A result that is dropped, or is put in a variable that nothing reads."""
    read = {site.variable for site in scene.sites.all if site.is_read}
    for site in scene.ran:
        match site.node:
            case ast.Expr(value) | ast.Assign([ast.Name()], value) if scene.value(value).size > 1:
                result = scene.sites[value]
                if site.children[0] is result or site.children[0].variable not in read:
                    for name in dict.fromkeys(
                        s.variable for s in result.walk() if s.variable and scene.value(s).size > 1
                    ):
                        yield change(
                            site,
                            f"{name} = {result}",
                            "no-centering",
                            "no-deflation",
                            "unsorted",
                            cost=1.1,
                        )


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
                mends = ("unsorted", "ascending", "values-sorted-alone") * value.disordered
                yield change(site, name, *mends, cost=1.3)
            if (value.family, other.family) == ("sample vectors", "vectors"):
                yield change(site, f"{name}.T", "gram-not-mapped-back", cost=1.4)
                yield change(site, name, "gram-not-mapped-back", cost=1.4)


def rewrites(scene: Scene) -> Iterator[Change]:
    """The textbook's expression, for one that makes an unknown value from known ones."""
    for site in scene.reading("unknown"):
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
            elif shape in ((scene.d, scene.d), (scene.n, scene.n)):
                layout = "" if scene.axis_of_samples(rows) else ", rowvar=False"
                yield change(site, f"{scene.numpy(site)}cov({name}{layout})", cost=3)
        for name in scene.variables(site, "centered") if scene.n in shape else ():
            for vectors in scene.variables(site, "vectors").keys() & used:
                sides = [f"{name} @ {vectors}", f"{name} @ {vectors}.T", f"{vectors}.T @ {name}"]
                yield from (change(site, each, cost=3) for each in sides)
