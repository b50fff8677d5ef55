"""Try changes on one failing case, the likeliest first, and go on from those that help."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from math import inf

from refpca.engine.reading import Reading
from refpca.grading.fixes.bench import Bench
from refpca.grading.fixes.change import LAST_RESORT, Change
from refpca.grading.fixes.edits import changes_for
from refpca.grading.fixes.edits.scene import Scene
from refpca.grading.fixes.standing import Probe, Standing
from refpca.grading.fixes.trial import Look, Trial

#: A candidate counts as several if the code is slow: see `_weight`.
MOST_CANDIDATES = 900
_MOST_CHANGES = 8
_WRITTEN_ANEW = 2.5
_OF_ORDER = {"unsorted", "sort-permutes-rows"}
# Of the candidates that pass the one case, and of those that only help, so many are followed up.
_FOLLOWED = 3
# A change may pass one case by luck, so those that cost little more are tried too.
_NEARLY_AS_CHEAP = 1
# A change that rights this much is followed up even if later code then crashes on its result.
_CLEAR_GAIN = 12
# Taken off a change's cost for each value that it rights. One that rights few may hide the slip.
_BONUS = 0.25
_STEPS_FOR_ONE, _ENTRIES_FOR_ONE = 10_000, 2000
_MOST_WEIGHT = 30


@dataclass(frozen=True, eq=False)
class _Branch:
    """Changes that have helped so far. `doubt` grows with each step that was not the best."""

    standing: Standing
    probe: Probe
    look: Look
    doubt: float
    #: The candidates to try next, in groups from the likeliest.
    groups: list[list[Change]] = field(default_factory=list)


class Search:
    """A best-first search over chains of changes.

    Attributes:
        tried: The number of candidates so far.
        helpful: The chains that helped without mending everything, with their doubts and readings.
        confirmed: The changes that were seen to make wrong values right.
        downstream: The changes to statements that get a wrong value from an earlier one.
    """

    def __init__(self, bench: Bench, trial: Trial, tried: int) -> None:
        self._bench, self._trial = bench, trial
        self.tried, self._weight = tried, 1.0
        self.helpful: list[tuple[float, tuple[Change, ...], list[Reading]]] = []
        self.confirmed: set[Change] = set()
        self.downstream: set[Change] = set()
        self._queue: list[tuple[float, int, int, _Branch]] = []
        self._order, self._seen = count(), set[tuple[frozenset[Change], Probe]]()

    def mended(self) -> Iterator[Standing]:
        """Each set of changes with which no case fails."""
        self._begin(self._trial.first, 0)
        while self._queue and not self._is_spent:
            _, _, level, branch = heapq.heappop(self._queue)
            if not branch.groups:
                branch.groups.extend(self._groups(branch))
            if level + 1 < len(branch.groups):
                self._put(branch, level + 1)
            looks = list(self._looks(branch, branch.groups[level]))
            passing = _passing(looks, branch.look)
            for rank, look in enumerate(passing[: 2 * _FOLLOWED]):
                standing = self._trial.standing(look.changes, _readings(branch, look))
                self.tried += _FOLLOWED * len(standing.examinations)
                if not standing.failed:
                    yield standing
                elif _is_better(standing, branch.standing):
                    is_done = standing.failed[0][0] != branch.probe[0]
                    self._begin(standing, branch.doubt + rank + (0 if is_done else 0.5))
            self._follow(branch, [look for look in looks if look.failures], level)

    @property
    def _is_spent(self) -> bool:
        return self.tried * self._weight >= MOST_CANDIDATES or bool(self._bench.given_up)

    def _begin(self, standing: Standing, doubt: float) -> None:
        probe = standing.probe
        reading = standing.examinations[probe[0]].reading
        look = self._trial.look(standing.changes, reading, probe)
        self._weight = max(self._weight, _weight(look))
        if standing.changes:
            readings = [each.reading for each in standing.examinations]
            self.helpful.append((doubt, standing.changes, readings))
        self._put(_Branch(standing, probe, look, doubt), 0)

    def _put(self, branch: _Branch, level: int) -> None:
        if len(branch.look.changes) < _MOST_CHANGES:
            heapq.heappush(self._queue, (branch.doubt + level, -next(self._order), level, branch))

    def _groups(self, branch: _Branch) -> list[list[Change]]:
        """The usual repairs of its named mistakes; those of other mistakes; the rest; and last,
        changes to statements that only get a wrong value from earlier ones."""
        named = {name for _, name in branch.standing.causes}
        if "rows-for-columns" in named:  # taking the sorted columns may mend the order too
            named -= {"unsorted", "ascending"}
        groups: list[list[Change]] = [[], [], [], []]
        scene = Scene(self._bench, branch.look.reading, branch.probe[1], branch.look.trace)
        if branch.look.changes and not scene.has_wrong_array:
            named |= _OF_ORDER  # the slip that was mended may have hidden a wrong order
        for change in changes_for(scene, branch.look.changes):
            is_usual = change.mends and change.cost < _WRITTEN_ANEW
            is_downstream = all(scene.reads_unknown(edit.site) for edit in change.edits)
            self.downstream |= {change} if is_downstream else set()
            if named.intersection(change.mends) and change.cost < LAST_RESORT:
                groups[0].append(change)
            elif is_downstream:
                groups[3].append(change)
            else:
                groups[1 if is_usual else 2].append(change)
        if branch.standing.mostly_passes:
            # A wrong order is often right by luck. Any other change would only dodge the few cases.
            others = (each for group in groups[1:] for each in group)
            return [groups[0], [each for each in others if _OF_ORDER.intersection(each.mends)]]
        return groups

    def _looks(self, branch: _Branch, candidates: list[Change]) -> Iterator[Look]:
        before, cheapest = branch.look, inf
        for change in candidates:
            if self._is_spent or cheapest < change.cost - _NEARLY_AS_CHEAP:
                return
            changes = (*before.changes, change)
            key = frozenset(changes), branch.probe
            if key not in self._seen:
                self._seen.add(key)
                self.tried += 1
                look = self._trial.look(changes, before.reading, branch.probe, before)
                if look.trace.idles_a_step_of(before.trace):
                    continue
                gain = look.gain_over(before)
                is_no_worse = look.failures <= before.failures and not look.crashes
                if gain > 0 and is_no_worse and change not in self.downstream:
                    self.confirmed.add(change)
                if look.crashes <= before.crashes or gain >= _CLEAR_GAIN:
                    yield look
                if not (look.failures or look.trace.wrong_sites):
                    cheapest = min(cheapest, change.cost)

    def _follow(self, branch: _Branch, looks: list[Look], level: int) -> None:
        """A change helps if it ends a crash, if fewer laws fail, or if more values are right."""
        before = branch.look
        gains = {look: look.gain_over(before) for look in looks}
        helping = [
            look
            for look in looks
            if look.crashes < before.crashes
            or gains[look] > 0
            or (gains[look] == 0 and look.failures < before.failures and not look.crashes)
        ]
        helping.sort(key=lambda each: (each.crashes, each.failures - gains[each] / 2, each.cost))
        for rank, look in enumerate(helping[:_FOLLOWED]):
            is_clear = gains[look] > 0 and look.failures <= before.failures
            doubt = branch.doubt + 0.8 * rank + 0.3 * level + (0 if is_clear else 0.6)
            self.helpful.append((doubt, look.changes, _readings(branch, look)))
            self._put(_Branch(branch.standing, branch.probe, look, doubt), 0)


def _passing(looks: list[Look], before: Look) -> list[Look]:
    """The best first."""
    passing = (look for look in looks if not look.failures)
    return sorted(passing, key=lambda e: e.cost - _BONUS * e.trace.righted_since(before.trace))


def _weight(look: Look) -> float:
    """How many candidates one counts as. Steps and sizes are used, since times would not repeat."""
    largest = max((v.size for values in look.trace.values.values() for v in values), default=0)
    return min(1 + look.trace.steps // _STEPS_FOR_ONE + largest // _ENTRIES_FOR_ONE, _MOST_WEIGHT)


def _readings(branch: _Branch, look: Look) -> list[Reading]:
    """The look's scaling holds for the other calls that were read as its own was."""
    own = branch.standing.examinations[branch.probe[0]].reading
    return [
        look.reading
        if each.reading is own
        else replace(each.reading, standardization=look.reading.standardization)
        if each.failed
        and not each.reading.call.given
        and each.reading.standardization == own.standardization
        else each.reading
        for each in branch.standing.examinations
    ]


def _is_better(new: Standing, old: Standing) -> bool:
    """Fewer cases fail, with no new crash and no call that was right made wrong. A call that was
    wrong may fail on other cases now, where two slips had cancelled."""
    new_cases, old_cases = ({failure[:2] for failure in each.failures} for each in (new, old))
    new_errors = any(law == "runs" for _, _, law in new.failures - old.failures)
    spoiled = {number for number, _ in new.failed} - {number for number, _ in old.failed}
    return len(new_cases) < len(old_cases) and not (new_errors or spoiled)
