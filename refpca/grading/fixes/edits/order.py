"""Edits that add a sort, or apply one to what it left out."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from refpca.grading.fixes.change import LAST_RESORT, Change, Edit
from refpca.grading.fixes.edits.scene import Scene, after, before, change
from refpca.grading.fixes.families import Family
from refpca.grading.fixes.sites import Site

OF_ORDER = ("unsorted", "ascending", "values-sorted-alone")
SOLVERS = ("eig", "eigh", "eigs", "eigsh")


def sorts(scene: Scene) -> Iterator[Change]:
    """Where the code sorts already, a second sort would only hide what is wrong with that one."""
    if any(_scrambles(scene, site) for site in scene.reading("unknown")):
        return
    found = [each for each in scene.assigned("whole") if _is_argsort(scene, each.statement)]
    for each in _new_sorts(scene):
        if found:
            yield replace(each, cost=LAST_RESORT, blamed=found[0])
        elif alone := next(_sorts_of_values(scene), None):
            yield replace(each, blamed=alone)
        else:
            yield each
    for order in found:
        for w, values in scene.variables(order, "variances").items():
            for V, vectors in scene.variables(order, "vectors", "sample vectors").items():
                if values.disordered and vectors.disordered:
                    by = _last_order(scene, order)
                    text = f"{w}, {V} = {w}[{by.variable}], {V}[:, {by.variable}]"
                    yield after(by, text, *OF_ORDER, cost=1.8)


def _is_argsort(scene: Scene, site: Site) -> bool:
    """Whether it holds an `argsort` of eigenvalues."""
    calls = (each for each in site.walk() if each.callee == "argsort")
    return any(scene.holds(each, "variances") for call in calls for each in call.walk())


def _last_order(scene: Scene, order: Site) -> Site:
    """In `rising = argsort(w); falling = rising[::-1]`, the second."""
    for other in scene.assigned("whole"):
        is_later = other.function is order.function and other.number > order.number
        reads = {each.variable for each in other.statement.walk() if each.is_read}
        if (
            is_later
            and order.variable in reads
            and scene.value(other).size == scene.value(order).size
        ):
            order = other
    return order


def _scrambles(scene: Scene, site: Site) -> bool:
    """Whether it reorders the entries of the eigenvectors, as `V[order]` does."""
    if not isinstance(site.node, ast.Subscript) or not scene.holds(site.node.value, "vectors"):
        return False
    index = scene.sites[site.node.slice].walk()
    return any(scene.holds(each, "whole") and scene.value(each).size > 1 for each in index)


def _sorts_of_values(scene: Scene) -> Iterator[Site]:
    for site, call in scene.calls("sort", "sorted"):
        operand, _ = scene.operand(call)
        if operand and scene.holds(operand, "variances", "ratios"):
            yield site


def _new_sorts(scene: Scene) -> Iterator[Change]:
    """Sort the solver's results as soon as they are there."""
    order = scene.new_name("order", "by_size")
    for site, _ in scene.calls(*SOLVERS):
        values, vectors = (
            scene.new_name("values", "all_values"),
            scene.new_name("vectors", "all_vectors"),
        )
        match site.parent and site.parent.node:
            case ast.Assign([ast.Tuple([first, second]) | ast.List([first, second])]):
                w, V = scene.sites[first].variable, scene.sites[second].variable
                if w == "_" and V:
                    text = f"{values}, {V} = {site}\n{V} = {V}[:, {values}.argsort()[::-1]]"
                    yield change(site.statement, text, *OF_ORDER, cost=2)
                elif w and V == "_":
                    yield after(site, f"{w} = {w}[{w}.argsort()[::-1]]", *OF_ORDER)
                elif w and V:
                    if site.callee == "eigh":
                        yield after(
                            site, f"{w}, {V} = {w}[::-1], {V}[:, ::-1]", *OF_ORDER, cost=1.8
                        )
                    yield after(site, _sorting(w, V, order), *OF_ORDER)
            case ast.Assign([target]) if pair := scene.sites[target].variable:
                text = f"{pair} = {pair}[0][{order}], {pair}[1][:, {order}]"
                yield after(site, f"{order} = {pair}[0].argsort()[::-1]\n{text}", *OF_ORDER)
            case parent:
                first_lines = (
                    f"{values}, {vectors} = {site.text}\n{order} = {values}.argsort()[::-1]"
                )
                results = [f"{values}[{order}]", f"{vectors}[:, {order}]"]
                edit = Edit(site, ", ".join(results))
                if site.parent and isinstance(parent, ast.Subscript):
                    edit = Edit(site.parent, results[ast.unparse(parent.slice) != "0"])
                yield Change((edit,), (Edit(site.statement, first_lines, "before"),), OF_ORDER, 2.5)
    for site, _ in scene.calls("eigvals", "eigvalsh"):
        yield change(site, f"{scene.numpy(site)}sort({site})[::-1]", *OF_ORDER, cost=2)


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
                yield change(site, f"{site}[{index}]", *OF_ORDER, cost=1.5)
    for site in scene.assigned("variances", "vectors"):
        other: Family = "vectors" if scene.holds(site, "variances") else "variances"
        for name, value in scene.variables(site, other).items():
            for order in [*_orders(scene, site), "::-1"] if value.disordered else ():
                index = f":, {order}" if len(value.shape) == 2 else order
                if not scene.value(site).disordered:
                    sorting = after(site, f"{name} = {name}[{index}]", *OF_ORDER, cost=1.6)
                    yield replace(sorting, blamed=scene.next_read(site, name))
    for site in scene.reading("vectors", "variances"):
        # `V[:, :k]` for `V[:, order[:k]]`, and `V[:, i]` for `V[:, order[i]]`.
        if isinstance(site.node, ast.Subscript) and scene.value(site.node.value).disordered:
            array, part = scene.sites[site.node.value], site.node.slice
            last = scene.sites[part.elts[-1] if isinstance(part, ast.Tuple) else part]
            start = ":, " * (len(scene.value(array).shape) == 2)
            for name in _orders(scene, site) if not isinstance(last.node, ast.Tuple) else ():
                yield change(site, f"{array}[{start}{name}[{last}]]", *OF_ORDER, cost=1.4)
                yield change(site, f"{array}[{start}{name}]", *OF_ORDER, cost=1.4)


def sorts_in_place(scene: Scene) -> Iterator[Change]:
    """`w = w.sort()` is None."""
    for site, call in scene.calls("sort"):
        operand, taken = scene.operand(call)
        if operand and not taken and site.parent and not isinstance(site.parent.node, ast.Expr):
            is_list = scene.value(operand).container == "list"
            options = [f"{each.arg}={scene.sites[each.value]}" for each in call.keywords]
            name = "sorted" if is_list else f"{scene.numpy(site)}sort"
            yield change(
                site, f"{name}({', '.join([f'{operand}', *options])})", *OF_ORDER, cost=0.9
            )


def _orders(scene: Scene, site: Site) -> list[str]:
    found = scene.variables(site, "whole").items()
    return [name for name, value in found if len(value.shape) == 1 and value.container != "tuple"]
