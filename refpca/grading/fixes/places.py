"""Which line is at fault for which mistake. It is named only if changing it was seen to help."""

from collections.abc import Collection
from typing import TypeAlias

from refpca.grading.fixes.change import Change
from refpca.grading.fixes.search import Search
from refpca.grading.fixes.sites import Site
from refpca.grading.fixes.standing import Standing
from refpca.grading.fixes.trial import Trial

#: For each cause of failure, as `Standing.causes` names them, the code at fault.
Faults: TypeAlias = dict[tuple[str, str], Site]
_MOST_PARTIAL = 3


def smallest(trial: Trial, standing: Standing) -> tuple[Standing, Faults]:
    """Without the changes that it does not need. Each that stays is at fault for whatever fails
    without it."""
    faults: Faults = {}
    readings = [each.reading for each in standing.examinations]
    mended = trial.first.causes - standing.causes
    for change in standing.changes:
        rest = tuple(each for each in standing.changes if each is not change)
        without = trial.standing(rest, readings) if rest else trial.first
        if without.failures <= standing.failures:
            standing = without
            continue
        usual = {cause for cause in mended if cause[1] in change.mends}
        faults |= dict.fromkeys(without.causes & usual, change.faulty[0])
        faults = dict.fromkeys((without.causes & mended) | usual, change.faulty[0]) | faults
    return standing, faults


def partly_mended(trial: Trial, search: Search) -> list[Standing]:
    """The best of the changes that helped, where they end a named mistake and break nothing."""
    likeliest = sorted(search.helpful, key=lambda each: (each[0], -len(each[1])))[:_MOST_PARTIAL]
    standings = (trial.standing(changes, readings) for _, changes, readings in likeliest)
    return [
        s for s in standings if s.failures <= trial.first.failures and _repaired(trial.first, s)
    ]


def certain_faults(first: Standing, standing: Standing, confirmed: Collection[Change]) -> Faults:
    """With no whole fix to show for it: where a mistake's usual repair ends that mistake. The
    repair must be `confirmed` by the values, or fail less and in no new way."""
    new = {
        label for label, name in standing.causes if not name or (label, name) not in first.causes
    }
    fails_less = standing.failures < first.failures
    return {
        cause: change.faulty[0]
        for cause, change in _repaired(first, standing).items()
        if change in confirmed or (fails_less and cause[0] not in new)
        if cause[1] != "wrong-k"  # a count can be made to fit at any line that uses it
    }


def _repaired(first: Standing, standing: Standing) -> dict[tuple[str, str], Change]:
    return {
        cause: change
        for change in reversed(standing.changes)
        for cause in first.causes - standing.causes
        if cause[1] in change.mends
    }
