"""Edits of what is the wrong way round: an order, or a pair of results."""

import ast
from collections.abc import Iterator
from itertools import combinations

from refpca.grading.fixes.change import Change
from refpca.grading.fixes.edits.order import OF_ORDER, SOLVERS
from refpca.grading.fixes.edits.scene import Scene, change

_OPPOSITES = {"argmin": "argmax", "min": "max", "flipud": "fliplr", "nsmallest": "nlargest"}


def reversals(scene: Scene) -> Iterator[Change]:
    for site, call in scene.calls("sort", "sorted"):
        is_numpys = site.callee == "sort" and scene.values(site)
        falls = any(each.arg == "reverse" for each in call.keywords)
        if not is_numpys:
            yield change(site, scene.recalled(call, reverse=None if falls else "True"), *OF_ORDER)
    for site in scene.reading("whole", "variances", "vectors", "ratios", "roots"):
        value = scene.value(site)
        if value.size > 1 and (
            value.disordered or (value.family == "whole" and value.container != "tuple")
        ):
            cost = 1 if site.callee in ("argsort", "sort") else 1.5
            yield change(site, f"{site}[::-1]", *OF_ORDER, cost=cost)
            if len(value.shape) == 2:
                yield change(site, f"{site}[:, ::-1]", *OF_ORDER, cost=cost)
    for site in scene.reading():
        match site.node:
            case ast.Subscript(array, ast.Slice(None, None, ast.UnaryOp(ast.USub()))):
                yield change(site, f"{scene.sites[array]}", *OF_ORDER, "sort-permutes-rows")
            case ast.Subscript(array, ast.Slice(ast.UnaryOp(ast.USub(), count), None, None)):
                yield change(site, f"{scene.sites[array]}[:{scene.sites[count]}]", *OF_ORDER)
            case ast.UnaryOp(ast.USub(), operand) if scene.value(site).size > 1:
                yield change(site, f"{scene.sites[operand]}", "ascending")
    for site, call in scene.calls("flip"):
        if len(scene.value(site).shape) == 2:
            for axis in "10":
                text = scene.recalled(call, arguments=scene.arguments(call)[:1], axis=axis)
                yield change(site, text, "sort-permutes-rows", *OF_ORDER)
    opposites = _OPPOSITES | {second: first for first, second in _OPPOSITES.items()}
    for site, call in scene.calls(*opposites):
        yield change(
            site, scene.recalled(call, opposites[site.callee]), *OF_ORDER, "sort-permutes-rows"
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
    for site, _ in scene.calls(*SOLVERS, "svd"):
        match site.parent and site.parent.node:
            case ast.Assign([ast.Tuple(targets)]):
                names = [scene.sites[each].variable or "" for each in targets]
                if all(names):
                    text = f"{', '.join(reversed(names))} = {site}"
                    yield change(site.statement, text, "eig-outputs-swapped", cost=1.5)


def swapped_returns(scene: Scene) -> Iterator[Change]:
    for site in scene.ran:
        match site.node:
            case ast.Return(ast.Tuple(items) as returned):
                for i, j in combinations(range(len(items)), 2):
                    if scene.value(items[i]).family != scene.value(items[j]).family:
                        texts = [f"{scene.sites[each]}" for each in items]
                        texts[i], texts[j] = texts[j], texts[i]
                        text = ", ".join(texts)
                        yield change(scene.sites[returned], text, "eig-outputs-swapped", cost=1.7)
