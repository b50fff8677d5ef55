"""Try a reading on the probes. This chooses between conventions; the grade comes later."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from refpca.engine.convert import answer_from, built_on
from refpca.engine.decide import Doubt, Ledger
from refpca.engine.reading import MAIN_ROLES, Output, Reading, renamed, variables_in
from refpca.reader.behaviour import Behaviour
from refpca.reader.meaning.interpret import Interpretation
from refpca.spec.laws.answer import Answer
from refpca.spec.laws.checks import LAWS, checks_of
from refpca.spec.laws.law import Check
from refpca.spec.laws.tolerance import CLASSROOM, Level, fair_depth
from refpca.spec.laws.truth import Truth, truth_of
from refpca.spec.mistakes.diagnose import Diagnosis, diagnose
from refpca.spec.mistakes.evidence import Observation


@dataclass(frozen=True, eq=False)
class Trial:
    interpretation: Interpretation
    behaviour: Behaviour

    @property
    def reading(self) -> Reading:
        return self.interpretation.reading

    @cached_property
    def observations(self) -> list[Observation]:
        reading, values, seen = self.reading, self.interpretation.values, []
        for case in self.behaviour.main_probes:
            arrays = {path: value.raw[case] for path, value in values.items() if case in value.raw}
            truth = truth_of(case, reading.standardization.scaling)
            answer = answer_from(reading, arrays, truth, None).leading(fair_depth(truth, CLASSROOM))
            checks = own_checks(reading, answer, truth, CLASSROOM)
            seen.append(Observation(answer, truth, any(check.status == "fail" for check in checks)))
        return seen

    @property
    def answers_all(self) -> bool:
        return len(self.behaviour.main_probes) == 2

    @cached_property
    def passes(self) -> bool:
        return self.answers_all and not any(seen.failed for seen in self.observations)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return diagnose(self.observations, enough=1)

    @property
    def understood(self) -> bool:
        """Whether it is right, or wrong in known ways only."""
        return self.passes or (self.answers_all and self.diagnosis.complete)

    @property
    def ignores_k(self) -> bool:
        """Whether the number of components does not follow k, even to within one."""
        seen = [(each.answer.asked, each.answer.width or 0) for each in self.observations]
        if self.reading.call.request != "count":
            constant = len({width for _, width in seen}) == 1
            return self.names("wrong-k") and (constant or self.reading.call.request == "each")
        offsets = {width - asked for asked, width in seen if isinstance(asked, int)}
        return len(offsets) > 1 or bool(offsets - {-1, 0, 1})

    def leaving_out(self, doubt: Doubt) -> "Trial":
        """The same, but a pass is for review."""
        return self.noting(Ledger(left_out=(doubt,)))

    def assuming(self, *doubts: Doubt) -> "Trial":
        """The same, but a failure that no known mistakes reproduce is for review."""
        return self.noting(Ledger(assumed=doubts))

    def noting(self, entries: Ledger) -> "Trial":
        return self._with(self.reading.noting(entries))

    def listing(self, unjudged: Sequence[str]) -> "Trial":
        return self._with(replace(self.reading, unjudged=tuple(unjudged)))

    def minding_width(self) -> "Trial":
        """The same, with the number of components noted if the code always keeps that many."""
        reading, widths = self.reading, {seen.answer.width for seen in self.observations}
        is_cut = any(not each.full for each in reading.outputs if each.role in MAIN_ROLES)
        is_fixed = reading.call.request == "own" and is_cut and len(widths) == 1
        return self._with(replace(reading, fixed_width=widths.pop())) if is_fixed else self

    def judging(self, *outputs: Output) -> "Trial":
        return self._with(replace(self.reading, outputs=outputs))

    def unordered(self) -> "Trial":
        """The same, with its eigenpairs taken as the solver's raw output."""
        pairs = ("components", "variances", "ratios", "scores")
        outputs = tuple(replace(o, unordered=o.role in pairs) for o in self.reading.outputs)
        return self._with(replace(self.reading, outputs=outputs))

    def _with(self, reading: Reading) -> "Trial":
        trial = Trial(replace(self.interpretation, reading=reading), self.behaviour)
        if reading.outputs == self.reading.outputs:  # what was worked out from them still holds
            vars(trial).update(vars(self) | vars(trial))
        return trial

    def names(self, *ids: str) -> bool:
        return not self.passes and any(mistake.id in ids for mistake in self.diagnosis.mistakes)


def with_new_scores(reading: Reading) -> Reading:
    """Where an expression gives the scores of X, it is also tried on new rows."""
    scores = reading.output("scores")
    takes_rows = scores and variables_in(scores.expression) & {"X", "Xc"}
    if not (scores and takes_rows) or reading.output("new_scores"):
        return reading
    on_new = renamed(scores.expression, X="Y", Xc="Yc")
    new_scores = replace(scores, role="new_scores", expression=on_new)
    return replace(reading, outputs=(*reading.outputs, new_scores))


def own_checks(reading: Reading, answer: Answer, truth: Truth, level: Level) -> list[Check]:
    """The checks, without those that would only test what the subject was given."""
    given = {output.role for output in built_on(reading)}
    checks = checks_of(answer, truth, level)
    return [check for check in checks if not given.intersection(LAWS[check.law].needs[:1])]
