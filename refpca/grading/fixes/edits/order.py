"""Edits that put the eigenpairs in order."""

import ast
from collections.abc import Iterator

from refpca.grading.fixes.change import Change, Edit
from refpca.grading.fixes.edits.scene import Scene, after, before, change
from refpca.grading.fixes.sites import Site
from refpca.grading.fixes.values import Family

_ORDER = ("unsorted", "ascending", "values-sorted-alone")
_SOLVERS = ("eig", "eigh", "eigs", "eigsh")
_OPPOSITES = {"argmin": "argmax", "min": "max", "flipud": "fliplr", "nsmallest": "nlargest"}


def sorts(scene: Scene) -> Iterator[Change]:
    """Sort the solver's results as soon as they are there."""
    order = scene.new_name("order", "by_size")
    for site, _ in scene.calls(*_SOLVERS):
        values, vectors = (
            scene.new_name("values", "all_values"),
            scene.new_name("vectors", "all_vectors"),
        )
        match site.parent and site.parent.node:
            case ast.Assign([ast.Tuple([first, second]) | ast.List([first, second])]):
                w, V = scene.sites[first].variable, scene.sites[second].variable
                if w == "_" and V:
                    text = f"{values}, {V} = {site}\n{V} = {V}[:, {values}.argsort()[::-1]]"
                    yield change(site.statement, text, *_ORDER, cost=2)
                elif w and V == "_":
                    yield after(site, f"{w} = {w}[{w}.argsort()[::-1]]", *_ORDER)
                elif w and V:
                    if site.callee == "eigh":
                        yield after(site, f"{w}, {V} = {w}[::-1], {V}[:, ::-1]", *_ORDER, cost=1.8)
                    yield after(site, _sorting(w, V, order), *_ORDER)
            case ast.Assign([target]) if pair := scene.sites[target].variable:
                text = f"{pair} = {pair}[0][{order}], {pair}[1][:, {order}]"
                yield after(site, f"{order} = {pair}[0].argsort()[::-1]\n{text}", *_ORDER)
            case parent:
                first_lines = (
                    f"{values}, {vectors} = {site.text}\n{order} = {values}.argsort()[::-1]"
                )
                results = [f"{values}[{order}]", f"{vectors}[:, {order}]"]
                edit = Edit(site, ", ".join(results))
                if site.parent and isinstance(parent, ast.Subscript):
                    edit = Edit(site.parent, results[ast.unparse(parent.slice) != "0"])
                yield Change((edit,), (Edit(site.statement, first_lines, "before"),), _ORDER, 2.5)
    for site, _ in scene.calls("eigvals", "eigvalsh"):
        yield change(site, f"{scene.numpy(site)}sort({site})[::-1]", *_ORDER, cost=2)


def _sorting(w: str, V: str, order: str) -> str:
    return f"{order} = {w}.argsort()[::-1]\n{w}, {V} = {w}[{order}], {V}[:, {order}]"


def sorts_the_other_too(scene: Scene) -> Iterator[Change]:
    """The values are sorted and the vectors are not, or the other way round."""
    for site, call in scene.calls("sort", "sorted"):
        operand, _ = scene.operand(call)
        if operand and (w := operand.variable) and scene.holds(operand, "variances", "ratios"):
            for V in scene.variables(site, "vectors"):
                text = f"{V} = {V}[:, {w}.argsort()[::-1]]"
                yield before(site, text, "values-sorted-alone", "unsorted", cost=1.7)
    for site in scene.reading("vectors", "variances"):
        value = scene.value(site)
        if site.variable and value.disordered:
            for name in _orders(scene, site):
                index = f":, {name}" if len(value.shape) == 2 else name
                yield change(site, f"{site}[{index}]", *_ORDER, cost=1.5)
    for site in scene.assigned("variances", "vectors"):
        other: Family = "vectors" if scene.holds(site, "variances") else "variances"
        for name, value in scene.variables(site, other).items():
            for order in [*_orders(scene, site), "::-1"] if value.disordered else ():
                index = f":, {order}" if len(value.shape) == 2 else order
                if not scene.value(site).disordered:
                    yield after(site, f"{name} = {name}[{index}]", *_ORDER, cost=1.6)
    for site in scene.reading("vectors", "variances"):
        # `V[:, :k]` for `V[:, order[:k]]`, and `V[:, i]` for `V[:, order[i]]`.
        if isinstance(site.node, ast.Subscript) and scene.value(site.node.value).disordered:
            array, part = scene.sites[site.node.value], site.node.slice
            last = scene.sites[part.elts[-1] if isinstance(part, ast.Tuple) else part]
            start = ":, " * (len(scene.value(array).shape) == 2)
            for name in _orders(scene, site) if not isinstance(last.node, ast.Tuple) else ():
                yield change(site, f"{array}[{start}{name}[{last}]]", *_ORDER, cost=1.4)
                yield change(site, f"{array}[{start}{name}]", *_ORDER, cost=1.4)


def _orders(scene: Scene, site: Site) -> list[str]:
    found = scene.variables(site, "whole").items()
    return [name for name, value in found if len(value.shape) == 1 and value.container != "tuple"]


def reversals(scene: Scene) -> Iterator[Change]:
    for site, call in scene.calls("sort", "sorted"):
        is_numpys = site.callee == "sort" and scene.values(site)
        falls = any(each.arg == "reverse" for each in call.keywords)
        if not is_numpys:
            yield change(site, scene.recalled(call, reverse=None if falls else "True"), *_ORDER)
    for site in scene.reading("whole", "variances", "vectors", "ratios", "roots"):
        value = scene.value(site)
        if value.size > 1 and (
            value.disordered or (value.family == "whole" and value.container != "tuple")
        ):
            cost = 1 if site.callee in ("argsort", "sort") else 1.5
            yield change(site, f"{site}[::-1]", *_ORDER, cost=cost)
            if len(value.shape) == 2:
                yield change(site, f"{site}[:, ::-1]", *_ORDER, cost=cost)
    for site in scene.reading():
        match site.node:
            case ast.Subscript(array, ast.Slice(None, None, ast.UnaryOp(ast.USub()))):
                yield change(site, f"{scene.sites[array]}", *_ORDER, "sort-permutes-rows")
            case ast.Subscript(array, ast.Slice(ast.UnaryOp(ast.USub(), count), None, None)):
                yield change(site, f"{scene.sites[array]}[:{scene.sites[count]}]", *_ORDER)
            case ast.UnaryOp(ast.USub(), operand) if scene.value(site).size > 1:
                yield change(site, f"{scene.sites[operand]}", "ascending")
    for site, call in scene.calls("flip"):
        if len(scene.value(site).shape) == 2:
            for axis in "10":
                text = scene.recalled(call, arguments=scene.arguments(call)[:1], axis=axis)
                yield change(site, text, "sort-permutes-rows", *_ORDER)
    opposites = _OPPOSITES | {second: first for first, second in _OPPOSITES.items()}
    for site, call in scene.calls(*opposites):
        yield change(
            site, scene.recalled(call, opposites[site.callee]), *_ORDER, "sort-permutes-rows"
        )


def subsets(scene: Scene) -> Iterator[Change]:
    """`eigh` counts its `subset_by_index` from the smallest."""
    for site, call in scene.calls("eigh"):
        for option in call.keywords:
            match option:
                case ast.keyword(
                    str(name),
                    ast.List([_, ast.BinOp(count, ast.Sub())])
                    | ast.Tuple([_, ast.BinOp(count, ast.Sub())]),
                ) if call.args:
                    size = f"len({scene.sites[call.args[0]]})"
                    top = f"[{size} - {scene.sites[count]}, {size} - 1]"
                    yield change(site, scene.recalled(call, None, None, **{name: top}), "ascending")


def swapped_results(scene: Scene) -> Iterator[Change]:
    for site, _ in scene.calls(*_SOLVERS, "svd"):
        match site.parent and site.parent.node:
            case ast.Assign([ast.Tuple(targets)]):
                names = [scene.sites[each].variable or "" for each in targets]
                if all(names):
                    text = f"{', '.join(reversed(names))} = {site}"
                    yield change(site.statement, text, "eig-outputs-swapped", cost=1.5)
