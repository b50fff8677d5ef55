"""The faulty line, and a fix that passes. docs/architecture.md describes the method.

This runs after the verdict and the score are given, and changes neither.
"""

import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np

from refpca.engine.process import Start
from refpca.engine.records import Place
from refpca.grading.examine import Examination
from refpca.grading.fixes.bench import Bench
from refpca.grading.fixes.patch import Patch
from refpca.grading.fixes.places import Faults, certain_faults, partly_mended, smallest
from refpca.grading.fixes.search import MOST_CANDIDATES, Search
from refpca.grading.fixes.standing import Standing
from refpca.grading.fixes.trial import Trial
from refpca.grading.fixes.versions import Version
from refpca.grading.judge import judge
from refpca.grading.result import Fix, Result
from refpca.grading.rules import Rules
from refpca.languages.known import program_of
from refpca.reader.source.cells import cells_of
from refpca.reader.source.program import Program

_MOST_FRESH_GRADES = 4
# Candidates that are left for a second slip, however many the first one took.
_SECOND_CHANCE = 200
# Far beyond any ordinary search. It keeps a slow one from being taken for a stalled grade.
_WALL_LIMITS, _WALL_SECONDS = 6, 60
_KEPT_OUTPUTS = {"components", "scores", "new_scores", "reconstruction", "variances", "ratios"}


@np.errstate(all="ignore")
def with_fix(
    result: Result,
    files: Mapping[str, bytes],
    examinations: Sequence[Examination],
    rules: Rules,
    start: Start,
) -> Result:
    """A wrong result, with its `fix` and its faulty lines as far as they are found."""
    if not program_of(files).is_python:
        return result
    original = Version(files, cells_of(files))
    fix, faults = _Mender(result, rules, start).mend(original, examinations)
    places: dict[tuple[str, str], Place] = {c: original.place_of(s) for c, s in faults.items()}
    return replace(
        result,
        fix=fix,
        mistakes=[
            replace(each, place=places.get((each.where, each.id))) if each.counts else each
            for each in result.mistakes
        ],
        problems=[
            replace(each, place=places.get((each.where, "")))
            if each.example and not each.example.error
            else each
            for each in result.problems
        ],
    )


class _Mender:
    def __init__(self, first: Result, rules: Rules, start: Start) -> None:
        self._first, self._rules, self._start = first, rules, start
        self._tried = self._fresh_grades = 0
        self._deadline = time.monotonic() + _WALL_LIMITS * rules.seconds + _WALL_SECONDS

    def mend(
        self, version: Version, examinations: Sequence[Examination]
    ) -> tuple[Fix | None, Faults]:
        readings = [each.reading for each in examinations]
        program = Program(version.files)
        with closing(Bench(program, readings, self._start, self._rules.seconds)) as bench:
            trial = Trial(bench, examinations, self._rules)
            if not trial.first.failed:
                return None, {}
            search, whole = Search(bench, trial, self._tried), list[Standing]()
            certain: Faults = {}
            for found in islice(search.mended(), _MOST_FRESH_GRADES):
                standing, faults = smallest(trial, found)
                self._tried = search.tried
                fix, passes = self._verified(version, bench, standing)
                if fix:
                    return fix, faults
                if passes and not certain:
                    doubtful = {c.faulty[0] for c in standing.changes if c in search.downstream}
                    certain = {cause: s for cause, s in faults.items() if s not in doubtful}
                whole.append(standing)
            for rank, standing in enumerate(whole[:1] or partly_mended(trial, search)):
                certain = certain_faults(trial.first, standing, search.confirmed) | certain
                if not (whole or rank or version.texts):
                    self._tried = min(search.tried, MOST_CANDIDATES - _SECOND_CHANCE)
                    standing, faults = smallest(trial, standing)
                    if fix := self._verified(version, bench, standing)[0]:
                        return fix, faults
            return None, certain

    def _verified(
        self, version: Version, bench: Bench, standing: Standing
    ) -> tuple[Fix | None, bool]:
        """The fix, if the changed text is correct when it is read anew and graded under another
        seed; and whether every check passes, as it also may where that grade is a review.

        One slip can hide another from the first reading, so the search may go on from there.
        """
        if self._fresh_grades == _MOST_FRESH_GRADES or time.monotonic() > self._deadline:
            return None, False
        self._fresh_grades += 1
        faulty = [site for change in standing.changes for site in change.faulty]
        if version.texts and {m.id for m in self._first.mistakes} == {"mutates-input"}:
            faulty = []  # these lines were right for as long as the input was changed
        changed = version.followed_by(Patch(bench.sites, standing.changes).texts, faulty)
        rules = replace(self._rules, seed=self._rules.seed + (2 if version.texts else 1))
        examinations: list[Examination] = []
        new = judge(self._first.source, changed.files, rules, self._start, examinations.extend)
        if not _outputs(self._first) <= _outputs(new):
            return None, False
        if new.verdict == "wrong" and not version.texts and any(m.counts for m in new.mistakes):
            fix = self.mend(changed, examinations)[0]
            return fix, fix is not None
        if new.verdict == "correct":
            return changed.fix, True
        # A change can also end the failures by leaving no case that counts.
        passing = [not e.failed and any(o.counts for o in e.outcomes) for e in examinations]
        return None, new.verdict == "review" and bool(passing) and all(passing)


def _outputs(result: Result) -> set[str]:
    return {role for reading in result.readings for role in reading.outputs} & _KEPT_OUTPUTS
