"""Edits of a matrix's axes: transposes, indices, and the axis of a statistic."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from refpca.grading.fixes.change import Change, Edit
from refpca.grading.fixes.edits.scene import Scene, after, change
from refpca.grading.fixes.sites import Site

_ACROSS = ("rows-for-columns", "sort-permutes-rows")
_OF_MEANS = ("grand-mean", "row-mean")
_STATISTICS = (
    "mean", "average", "nanmean", "std", "nanstd", "var", "sum", "max", "min", "amax",
    "amin", "ptp",
)  # fmt: skip
# These leave a matrix's shape as it is.
_WRAPPERS = ("mat", "matrix", "array", "asarray", "asmatrix", "real")


def indices(scene: Scene) -> Iterator[Change]:
    """`V[i]` for `V[:, i]`, and the other way round."""
    for site in scene.reading():
        if not isinstance(site.node, ast.Subscript):
            continue
        array, index = scene.sites[site.node.value], site.node.slice
        if len(scene.value(array).shape) != 2:
            continue
        mends = _ACROSS if scene.holds(array, "vectors") or scene.holds(site, "unknown") else ()
        if isinstance(array.node, ast.Subscript) and ast.unparse(array.node.slice) == ":":
            array = scene.sites[array.node.value]  # `V[:][i]` is `V[i]`
        match index:
            case ast.Tuple([first, second]):
                swapped = f"{array}[{scene.sites[second]}, {scene.sites[first]}]"
            case ast.Tuple():
                continue
            case _:
                swapped = f"{array}[:, {scene.sites[index]}]"
        yield change(site, swapped, *mends)
        if len(scene.value(site).shape) == 2:
            if turned := _transposition_of(scene, site):
                undone = Edit(turned, f"{_transposed(scene, turned)}")
                yield Change((Edit(site, swapped),), (undone,), mends, 1.1)
            else:
                yield change(site, f"{swapped}.T", *mends, cost=1.15)


def _transposition_of(scene: Scene, site: Site) -> Site | None:
    """`np.array(V).T`, for the site V."""
    while site.parent and site.parent.callee in _WRAPPERS:
        site = site.parent
    return next((s for s in site.ancestors[:2] if _transposed(scene, s) is site), None)


def transposes(scene: Scene) -> Iterator[Change]:
    for site in scene.reading():
        value, inner = scene.value(site), _transposed(scene, site)
        if len(value.shape) != 2 or value.container in ("list", "tuple"):
            continue
        mends: tuple[str, ...] = ()
        if value.family == "vectors":
            mends = _ACROSS
        elif site.parent and site.parent.callee in ("cov", "corrcoef", "svd"):
            mends = ("covariance-of-samples", "gram-not-mapped-back")
        if inner:
            yield change(site, f"{inner}", *mends, cost=0.9)
        elif value.family != "covariance" and not (site.parent and _transposed(scene, site.parent)):
            yield change(site, f"{site}.T", *mends, cost=1.2)
        if site.callee == "reshape" and isinstance(site.node, ast.Call):
            yield change(site, f"{scene.operand(site.node)[0] or site}.T", "rows-for-columns")
    for site in scene.assigned("vectors"):
        if scene.value(site).shape == (scene.d, scene.d):
            turning = after(site, f"{site.variable} = {site.variable}.T", *_ACROSS, cost=2.2)
            yield replace(turning, blamed=scene.first_wrong_from(site))
    for site in scene.reading("unknown", "gram"):
        # `A @ A.T` for `A.T @ A`.
        left, right = factors(scene, site) or (site, site)
        if left is not site and (_transposed(scene, left) or _transposed(scene, right)):
            match site.node:
                case ast.BinOp(op=operator):
                    text = f"{right} {'@' if isinstance(operator, ast.MatMult) else '*'} {left}"
                case ast.Call(args=[_, _]) as call:
                    text = scene.recalled(call, arguments=[f"{right}", f"{left}"])
                case _:
                    text = f"{right}.dot({left})"
            yield change(site, text, "covariance-of-samples", "gram-not-mapped-back", cost=1.2)


def outer_products(scene: Scene) -> Iterator[Change]:
    """Transposing a vector does nothing, so `x.T @ x` and `x @ x.T` are both a number."""
    for site in scene.reading("unknown"):
        pair = factors(scene, site) or ()
        if pair and all(scene.value(each).shape == (scene.d,) for each in pair):
            left, right = (_transposed(scene, each) or each for each in pair)
            text = f"{scene.numpy(site)}outer({left}, {right})"
            yield change(site, text, "no-deflation", cost=1.3)


def factors(scene: Scene, site: Site) -> tuple[Site, Site] | None:
    match site.node:
        case ast.BinOp(left, ast.MatMult() | ast.Mult(), right):
            return scene.sites[left], scene.sites[right]
        case ast.Call(_, [left, right]) if site.callee in ("dot", "matmul"):
            return scene.sites[left], scene.sites[right]
        case ast.Call(ast.Attribute(left), [right]) if site.callee == "dot":
            return scene.sites[left], scene.sites[right]
    return None


def _transposed(scene: Scene, site: Site) -> Site | None:
    """What it is the transpose of."""
    match site.node:
        case ast.Attribute(inner, "T"):
            return scene.sites[inner]
        case ast.Call() as call if site.callee == "transpose":
            return scene.operand(call)[0]
    return None


def statistics(scene: Scene) -> Iterator[Change]:
    for site, call in scene.calls(*_STATISTICS, "norm"):
        operand, taken = scene.operand(call)
        if operand is None or len(scene.value(operand).shape) != 2:
            continue
        value, arguments = scene.value(operand), scene.arguments(call)
        kept = arguments if site.callee == "norm" else arguments[:taken]
        mends = ("unnormalized-components",) if site.callee == "norm" else _OF_MEANS
        along = scene.axis_of_samples(value)
        for axis in (along, 1 - along):
            cost, named = (1, mends) if axis == along or site.callee == "norm" else (1.3, ())
            yield change(site, scene.recalled(call, None, kept, axis=str(axis)), *named, cost=cost)
            if axis:
                text = scene.recalled(call, None, kept, axis="1", keepdims="True")
                yield change(site, text, *named, cost=cost + 0.1)
    for site, call in scene.calls("cov", "corrcoef"):
        by_columns = bool(call.args[1:]) or any(each.arg == "rowvar" for each in call.keywords)
        text = scene.recalled(
            call, None, scene.arguments(call)[:1], rowvar=None if by_columns else "False"
        )
        yield change(site, text, "covariance-of-samples", "gram-not-mapped-back")
