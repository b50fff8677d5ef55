"""Among the calls that run, choose one by its conventions: orientation, k, and size.

This is the only place where a reading is preferred because it passes, and it chooses only between
conventions that are all equally right. What an output means is settled before that, in `meaning`.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from refpca.engine.decide import Doubt, Ledger
from refpca.engine.process import GAVE_UP, LOST, TIME_LIMIT
from refpca.engine.reading import Call, Request
from refpca.engine.replies import Crash
from refpca.engine.subject import Subject
from refpca.reader import prose
from refpca.reader.behaviour import Behaviour, Root, Value, observe
from refpca.reader.entries import Source
from refpca.reader.meaning.account import accounted, mistaken
from refpca.reader.meaning.interpret import interpret
from refpca.reader.meaning.rows import Rows, sample_role
from refpca.reader.meaning.shown import Context
from refpca.reader.meaning.vectors import candidates_in
from refpca.reader.settings import ReadingSettings
from refpca.reader.sizes import Size
from refpca.reader.trial import Trial
from refpca.spec.cases.classroom import Domain, suite

OVER_A_LIMIT = (TIME_LIMIT, GAVE_UP, LOST, "MemoryError")
#: After one of these, trying other ways to call it would only use up the time.
FATAL = (*OVER_A_LIMIT, "NameError", "ModuleNotFoundError", "NotImplementedError")


@dataclass(frozen=True)
class Reader:
    """All that reading one submission needs."""

    source: Source
    subject: Subject
    settings: ReadingSettings
    seed: int

    @property
    def domain(self) -> Domain:
        return Domain(d=self.settings.features)

    def context(self, label: str, text: str, docstring: str | None = None) -> Context:
        return Context(label, text, docstring or "", self.settings)

    def attempt(
        self, call: Call, roots: Sequence[Root], context: Context, judged: Iterable[str] = ()
    ) -> Trial | Crash:
        probes = suite(self.seed, call.domain).probes
        behaviour = observe(self.subject, call, probes, roots)
        if not isinstance(behaviour, Crash) and (stacked := _stacked(behaviour)):
            behaviour = observe(self.subject, call, probes, [*roots, *stacked])
        if isinstance(behaviour, Crash):
            return behaviour.during(call)
        trial = Trial(interpret(behaviour, context, tuple(judged)), behaviour).minding_width()
        if not trial.passes:
            return mistaken(trial)

        def repeats(value: Value) -> bool:
            case = next(iter(value.raw))
            again = self.subject.run(call, case, [value.path]).values
            found = [array for each in again for array in each.arrays.values()]
            return all(np.array_equal(each, value.raw[case], equal_nan=True) for each in found)

        skipped = tuple(
            f"{self.source.program.place_of(crash.code, crash.line)}, which only shows something "
            f"and stopped with {crash.kind}"
            for crash in behaviour.replies[probes.first].skipped
        )
        return accounted(trial, repeats, context.text).noting(Ledger(listed=skipped))

    def orientations(self, text: str) -> list[bool]:
        """Whether samples may be in columns, the likelier first."""
        if self.settings.samples_in:
            return [self.settings.samples_in == "columns"]
        return [True, False] if prose.hints_at_columns(text) else [False, True]


def against(trial: Trial, said: str | None) -> Trial:
    """What says that samples are in rows cannot rule out columns, but makes a pass doubtful."""
    reason = f"{trial.reading.label} is right if the samples are columns, but {said}"
    contradicts = said and trial.reading.call.columns
    return trial.leaving_out(Doubt(reason, "reading.samples_in")) if contradicts else trial


Attempt = Callable[[Call], Trial | Crash]


def settle(
    attempt: Attempt,
    call: Call,
    *,
    orientations: Sequence[bool],
    requests: Sequence[Request],
    sizes: Callable[[], list[Size]] = list,
    usable: Callable[[Trial], bool] = lambda trial: trial.reading.shows_pca,
) -> Trial | Crash:
    """The first convention that passes, or else the one that explains the most."""
    best = _best(attempt, call, orientations, requests, usable)
    if isinstance(best, Trial) and usable(best) and best.understood:
        return best
    if (isinstance(best, Crash) and best.kind in FATAL) or call.domain.d:
        return best
    # Only a size that the source spells out is tried, or some slips would pass at d = 2 by luck.
    named = re.findall(r"\d+", best.message) if isinstance(best, Crash) else []
    for size in sorted(sizes(), key=lambda size: bool(size.n) or str(size.d) not in named):
        fixed = _best(attempt, size.of(call), orientations, requests, usable)
        if isinstance(fixed, Trial) and usable(fixed) and fixed.understood:
            return fixed.assuming(size.doubt)
    return best


def _best(
    attempt: Attempt,
    call: Call,
    orientations: Sequence[bool],
    requests: Sequence[Request],
    usable: Callable[[Trial], bool],
) -> Trial | Crash:
    outcomes: list[Trial | Crash] = []
    for columns in orientations:
        for request in requests:
            outcome = attempt(replace(call, columns=columns, request=request))
            outcomes.append(outcome)
            if isinstance(outcome, Crash):
                if outcome.kind in FATAL:
                    return outcomes[0] if isinstance(outcomes[0], Trial) else outcome
            elif usable(outcome) and outcome.passes:
                return outcome
            elif usable(outcome) and outcome.understood and not outcome.names("wrong-k"):
                break  # its mistakes are named, and the kind of k is not one of them
    first = outcomes[0]
    trials = [each for each in outcomes if isinstance(each, Trial) and usable(each)]
    credible = [trial for trial in trials if trial is first or _earns_place(trial, first)]
    return min(credible, key=_doubt, default=first)


def _earns_place(trial: Trial, first: Trial | Crash) -> bool:
    """Whether a convention other than the likeliest explains enough to be believed."""
    call = trial.reading.call
    likeliest = first.call if isinstance(first, Crash) else first.reading.call
    assert likeliest
    first_answers = isinstance(first, Trial) and first.answers_all
    if call.request != likeliest.request and first_answers and trial.names("wrong-k"):
        return False
    if call.columns == likeliest.columns:
        return True
    # These mistakes are only the other orientation, seen in a mirror.
    mirrored = trial.names("covariance-of-samples", "gram-not-mapped-back", "row-mean")
    explains = trial.understood or "centering" in trial.diagnosis.sound
    return explains and not mirrored


def _doubt(trial: Trial) -> tuple[int, ...]:
    diagnosis = trial.diagnosis
    if trial.understood:
        return 0, len(diagnosis.mistakes), -len(trial.reading.outputs)
    return 1 + (not trial.answers_all), "centering" not in diagnosis.sound


def _skip_a_number(values: Sequence[Value]) -> bool:
    """As `pc1` and `pc3` do, which are not meant to be the first two."""
    names = " ".join(name for value in values for name in value.names)
    numbers = [int(digits) for digits in re.findall(r"\d+\b", names)]
    return len(numbers) == len(values) > 1 and any(np.diff(numbers) > 1)


@np.errstate(all="ignore")
def _stacked(behaviour: Behaviour) -> list[Root]:
    """Scores or components that come one by one, as in `return pc1, pc2`, put side by side."""
    values, roots = behaviour.values, []
    scores = [value for value in values if sample_role(Rows(value), behaviour.probes) == "scores"]
    vectors = [value for value in values if value.deliberate and candidates_in(value)]
    first = behaviour.probes.first
    for group, letter in ((scores, "n"), (vectors, "d")):
        singles = [value for value in group if value.shape == letter and first in value.arrays]
        # A script may copy a column, but each one that is returned is a claim of its own.
        keys = [each.path if each.deliberate else each.arrays[first].tobytes() for each in singles]
        distinct = [each for i, each in enumerate(singles) if keys[i] not in keys[:i]]
        if behaviour.call.script and _skip_a_number(distinct):
            continue
        if 1 < len(distinct) <= first.X.shape[1] and (singles == group or behaviour.call.script):
            columns = ", ".join(f"np.ravel({value.path})" for value in distinct)
            roots.append(Root(f"np.column_stack([{columns}])", distinct[0].deliberate))
    return roots
