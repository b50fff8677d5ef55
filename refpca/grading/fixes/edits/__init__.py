"""The changes that fit what the code held. Each maker yields them for one kind of slip."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from refpca.grading.fixes.change import Change, Edit
from refpca.grading.fixes.edits import (
    axes,
    backwards,
    centering,
    copying,
    counts,
    order,
    scope,
    slips,
    variances,
    vectors,
)
from refpca.grading.fixes.edits.scene import Scene
from refpca.grading.fixes.patch import stands_alone
from refpca.grading.fixes.sites import HOLE

MAKERS: tuple[Callable[[Scene], Iterator[Change]], ...] = (
    order.sorts,
    order.sorts_the_other_too,
    order.sorts_in_place,
    backwards.reversals,
    backwards.subsets,
    backwards.swapped_results,
    backwards.swapped_returns,
    axes.indices,
    axes.transposes,
    axes.outer_products,
    axes.statistics,
    centering.centers,
    centering.keeps_the_training_mean,
    centering.adds_the_mean,
    copying.copies,
    variances.squares,
    variances.diagonals,
    variances.divisors,
    variances.totals,
    counts.off_by_one,
    counts.by_share,
    counts.cuts,
    vectors.normalizes,
    vectors.deflates,
    slips.functions,
    slips.needless_steps,
    scope.lost_results,
    scope.missing_self,
    slips.variables,
    slips.rewrites,
    slips.projections,
)


def changes_for(scene: Scene, made: Sequence[Change]) -> list[Change]:
    """Those that can follow the changes already `made`, cheapest first."""
    taken = {edit for change in made for edit in change.edits}
    found: dict[Change, Change] = {}
    for change in sorted((c for maker in MAKERS for c in maker(scene)), key=lambda c: c.cost):
        if all(_is_possible(scene, edit, taken) for edit in (*change.edits, *change.helpers)):
            known = found.get(change, change)
            found[change] = replace(known, mends=(*known.mends, *change.mends))
    return sorted([*found.values(), *_everywhere(scene, list(found))], key=lambda each: each.cost)


def _is_possible(scene: Scene, edit: Edit, taken: set[Edit]) -> bool:
    site = edit.site
    if edit in taken or not site.written:
        return False
    if isinstance(site.node, ast.stmt) and not stands_alone(site):
        return False
    if edit.where != "instead":
        return True
    kept = [scene.sites.all[int(number)] for number in HOLE.findall(edit.text)]
    target = (
        site.parent.children[0]
        if site.parent and isinstance(site.parent.node, ast.Assign)
        else None
    )
    spelt = HOLE.sub(lambda hole: scene.sites.all[int(hole[1])].variable or "", edit.text)
    if not all(each.written for each in kept) or (target and target.variable == spelt):
        return False
    dropped = set(site.walk()).difference(*(each.walk() for each in kept))
    if any(other.site in dropped and other.where == "instead" for other in taken):
        return False
    if any(_undoes(edit, other) for other in taken):
        return False
    # Leaving out a variable with a wrong value would go round the faulty line that set it.
    return not edit.text or not any(
        each.variable
        and each.is_read
        and scene.holds(each, "unknown", "uncentered scores")
        and scene.value(each).size > 1
        and each.variable not in edit.text
        for each in dropped
    )


def _undoes(edit: Edit, earlier: Edit) -> bool:
    """Whether together they would read like `V.T.T`, `order[::-1][::-1]` or `w = w`."""
    endings = [each.text.removeprefix(f"{each.site}") for each in (edit, earlier)]
    is_twice = edit.site is earlier.site and endings[0] == endings[1]
    drop_both = all(HOLE.fullmatch(each.text) for each in (edit, earlier))
    is_nested = edit.site.statement is earlier.site.statement
    return is_twice or (drop_both and is_nested)


def _everywhere(scene: Scene, changes: Sequence[Change]) -> Iterator[Change]:
    """The same slip with the same array, mended wherever it is made, but for what is printed."""
    alike: dict[tuple[str, str], list[Change]] = {}
    for change in changes:
        edit = change.edits[0]
        is_printed = any(each.callee == "print" for each in edit.site.ancestors)
        is_expression = edit.where == "instead" and isinstance(edit.site.node, ast.expr)
        if change.mends and is_expression and not is_printed:
            hole = HOLE.match(edit.text)
            subject = scene.sites.all[int(hole[1])] if hole else edit.site
            alike.setdefault((subject.text, HOLE.sub("_", edit.text)), []).append(change)
    for group in alike.values():
        sites = [change.edits[0].site for change in group]
        if len(group) > 1 and len(set(sites)) == len(sites):
            edits = tuple(dict.fromkeys(edit for change in group for edit in change.edits))
            helpers = tuple(dict.fromkeys(edit for change in group for edit in change.helpers))
            yield Change(edits, helpers, group[0].mends, group[0].cost + 0.5)
