"""Small inputs on which this very submission shows its mistake."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.engine.convert import asked_of, right_value
from refpca.engine.outcome import Outcome
from refpca.engine.process import GAVE_UP, TIME_LIMIT
from refpca.engine.reading import MAIN_ROLES, Output
from refpca.engine.records import Example, plain
from refpca.engine.shrink import shrunk
from refpca.engine.subject import Subject
from refpca.grading.examine import Examination, run_case
from refpca.grading.reproduce import lines_to_paste, shown_k
from refpca.grading.rules import Rules
from refpca.grading.score import PART_OF
from refpca.grading.signs import with_signs_of
from refpca.spec.cases.case import Case
from refpca.spec.cases.tiny import tiny_cases
from refpca.spec.laws.answer import Share
from refpca.spec.laws.checks import LAWS
from refpca.spec.laws.tolerance import CLASSROOM, real_part
from refpca.spec.mistakes.diagnose import shows
from refpca.spec.mistakes.mistake import Mistake
from refpca.spec.mistakes.stages import INPUT, NEW_ROWS, PRECISION, RATIOS, VALUES

_MAX_TINY_CALLS, _MAX_EARLIER_CASES = 30, 4


class Examples:
    """Finds examples for one reading, and runs each tiny case at most once."""

    def __init__(self, subject: Subject, examination: Examination, rules: Rules) -> None:
        self._subject, self._examination, self._rules = subject, examination, rules
        self._reading = examination.reading
        self._tried: list[Outcome] = []
        self._untried = (
            outcome
            for case in islice(tiny_cases(self._reading.call.domain), _MAX_TINY_CALLS)
            for outcome in run_case(subject, self._reading, case, rules)
        )

    def of_mistake(self, mistake: Mistake) -> Example | None:
        def confirms(outcome: Outcome) -> bool:
            fair = outcome.counts or PRECISION in mistake.signs
            return (
                fair
                and outcome.seen is not None
                and shows(mistake, outcome.seen, self._examination.diagnosis)
            )

        outcome = next(filter(confirms, self._outcomes()), None)
        if outcome is None:
            return None
        if INPUT in mistake.signs:
            return self._of_changed_input(outcome)
        wanted = [role for role, part in PART_OF.items() if part == mistake.part]
        if mistake.part == "centering":
            wanted += [*MAIN_ROLES, "variances"]
        if next(iter(mistake.signs), None) is NEW_ROWS:
            wanted = ["new_scores"]
        elif RATIOS in mistake.signs and VALUES not in mistake.signs:
            wanted = ["ratios", "retained"]
        return self._example(outcome, wanted)

    def of_unexplained(self) -> tuple[Outcome, Example, bool]:
        """The smallest input found that fails, or crashes, in a way that has no name; and whether
        it does so only after an earlier call, which the example then makes too."""
        diagnosis = self._examination.diagnosis
        wanted = [role for role, part in PART_OF.items() if part in diagnosis.unexplained]
        crashes = any(outcome.errored for outcome in self._examination.outcomes)

        def fails(outcome: Outcome) -> bool:
            if crashes and not diagnosis.unexplained:
                return outcome.errored
            roles = _failing_roles(outcome)
            return (
                bool(outcome.failures)
                and not outcome.errored
                and (not diagnosis.mistakes or bool(set(roles) & set(wanted)))
            )

        outcomes = self._examination.outcomes
        start = min(
            [o for o in outcomes if fails(o)] or [o for o in outcomes if o.failures],
            key=lambda o: o.case.X.size,
        )
        smallest = shrunk(start, self._run_and(fails))
        for earlier, outcome in self._in_a_new_process(smallest):
            if fails(outcome):
                example = self._example(outcome, wanted)
                if earlier:
                    first = lines_to_paste(self._reading.call, earlier, "")
                    example = replace(example, code=_joined(first, example.code))
                return outcome, example, earlier is not None
        return smallest, self._example(smallest, wanted), False

    def _in_a_new_process(self, failed: Outcome) -> Iterator[tuple[Case | None, Outcome]]:
        """The case by itself, as the student will run it; and then after one other case each."""
        if failed.crash and failed.crash.kind in (TIME_LIMIT, GAVE_UP):
            return
        others = tiny_cases(self._reading.call.domain)
        by_width = {case.X.shape[1]: case for case in sorted(others, key=lambda c: -c.X.size)}
        for earlier in (None, *[*by_width.values()][::-1][:_MAX_EARLIER_CASES]):
            self._subject.close()
            if earlier:
                next(run_case(self._subject, self._reading, earlier, self._rules), None)
            for outcome in run_case(self._subject, self._reading, failed.case, self._rules):
                yield earlier, outcome

    def _run_and(self, fails: Callable[[Outcome], bool]) -> Callable[[Case], Outcome | None]:
        return lambda case: next(
            filter(fails, run_case(self._subject, self._reading, case, self._rules)), None
        )

    def _outcomes(self) -> Iterator[Outcome]:
        yield from self._tried
        for outcome in self._untried:
            self._tried.append(outcome)
            yield outcome
        yield from sorted(self._examination.outcomes, key=lambda outcome: outcome.case.X.size)

    def _example(self, outcome: Outcome, wanted: list[str]) -> Example:
        reading, case = self._reading, outcome.case
        crashed = [output for output, _ in outcome.crashes if output]
        # New rows are wrong whenever the fit is, so any other output says more.
        failing = sorted(_failing_roles(outcome), key=lambda role: role == "new_scores")
        roles = [
            *(o.role for o in crashed),
            *(r for r in wanted if r in failing),
            *failing,
            *MAIN_ROLES,
        ]
        output = next(filter(None, map(reading.output, roles)), reading.outputs[0])
        got = outcome.arrays.get(output.expression)
        return Example(
            X=case.X.tolist(),
            k=shown_k(reading.call, case),
            new_rows=case.new_rows.tolist() if output.role == "new_scores" else None,
            output=output.role,
            expression=output.expression,
            got=None if got is None else plain(real_part(got, CLASSROOM)),
            expected=None if outcome.seen is None else plain(self._expected(output, outcome, got)),
            error=str(outcome.crash) if outcome.crash else None,
            code=lines_to_paste(reading.call, case, output.expression),
        )

    def _expected(self, output: Output, outcome: Outcome, got: Numbers | None) -> Floats:
        assert outcome.seen
        truth, asked = outcome.seen.truth, asked_of(self._reading.call, outcome.case)
        if isinstance(asked, Share):
            reaching = np.sum(np.cumsum(truth.ratios) < asked.fraction) + 1
            asked = int(np.sum(truth.ratios > asked.fraction) if asked.each else reaching)
        k = min(asked or outcome.seen.answer.width or 1, len(truth.mean))
        right = right_value(output, self._reading.standardization, truth, k)
        if got is None:
            return right
        return with_signs_of(got.real.astype(float), right, output.sign_axis)

    def _of_changed_input(self, outcome: Outcome) -> Example:
        call, case = self._reading.call, outcome.case
        data = "Xc" if "Xc" in call.setup else "X"
        uses = [
            o.expression
            for o in self._reading.outputs
            if "(" in o.expression and o.role == "scores"
        ]
        watched = replace(call, setup="\n".join([call.setup, *uses]))
        kept = replace(watched, setup=f"before = np.array({data})\n{watched.setup}\nafter = {data}")
        reply = self._subject.run(kept, case, ["after", "before"])
        after, before = (
            [plain(a.real) for value in reply.values for a in value.arrays.values()] + [None, None]
        )[:2]
        k, code = shown_k(call, case), lines_to_paste(watched, case, data)
        return Example(case.X.tolist(), k, None, "input", data, after, before, None, code)


def _joined(first: str, second: str) -> str:
    """Two snippets as one, with their imports once."""
    imports = {line for line in first.split("\n") if line.startswith("import ")}
    return "\n".join([first, *(line for line in second.split("\n") if line not in imports)])


def _failing_roles(outcome: Outcome) -> list[str]:
    failing = [check for check in outcome.checks if check.status in ("fail", "advice")]
    return [role for check in failing for role in LAWS[check.law].needs[:1]]
