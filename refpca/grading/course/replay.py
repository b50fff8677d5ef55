"""Make one of an assignment's calls on a submission, on every case."""

import ast
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import isqrt

from refpca.core.arrays import Floats
from refpca.engine.decide import Doubt
from refpca.engine.process import GAVE_UP
from refpca.engine.reading import variables_in
from refpca.engine.records import Problem
from refpca.engine.replies import Crash
from refpca.grading.course.choices import with_own_choices
from refpca.grading.course.compare import Compared, comparisons, fetch
from refpca.grading.course.course import CourseCall
from refpca.grading.course.work import Work, is_unfinished
from refpca.grading.examine import Examination, examine, run_cases
from refpca.grading.rules import Rules
from refpca.reader.problems import missing_from_machine
from refpca.reader.source.program import Statement
from refpca.spec.cases.case import Case
from refpca.spec.cases.classroom import Domain, suite

# A call on 1,024 features takes as long as a hundred on the usual few.
_WIDE_CASES = ("random", "first-only", "more-components", "out-of-order-3")


@dataclass(frozen=True, eq=False)
class CallExamination(Examination):
    """With what it takes to compare the call's results again, as the search for a fix does.

    `model_values` are those that the model solution has given, by case and expression.
    """

    called: CourseCall
    model_values: dict[tuple[Case, str], Floats] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Replay:
    """With an `obstacle` and no `examination`, the function could not be called."""

    called: CourseCall
    examination: Examination | None = None
    compared: list[Compared] = field(default_factory=list)
    obstacle: Problem | Doubt | None = None
    #: Its only mistakes are ones that the assignment allows.
    excused: bool = False

    @cached_property
    def problem(self) -> Problem | None:
        """What is wrong with it apart from the laws."""
        own = self.obstacle if isinstance(self.obstacle, Problem) else None
        problem = own or next((each.problem for each in self.compared if each.problem), None)
        return problem and replace(problem, where=self.called.function)

    @property
    def breaks_laws(self) -> bool:
        return bool(self.examination and self.examination.failed and not self.excused)

    @property
    def failed(self) -> bool:
        return self.breaks_laws or self.problem is not None

    @property
    def answers(self) -> bool:
        """Whether the call itself ran to its end on some case."""
        outcomes = self.examination.outcomes if self.examination else []
        return any(all(output for output, _ in each.crashes) for each in outcomes)


def replay(work: Work, called: CourseCall, rules: Rules, solution: Work | None) -> Replay:
    """Make the call. If it fails, and the code may be written for the size of the course's data,
    make it again at that size."""
    plain = replay_as_given(work, called, rules, solution)
    for domain in _sizes_written_for(work, called, plain) if plain.failed else ():
        sized = replay_as_given(work, replace(called, domain=domain), rules, solution)
        if sized.answers and not (sized.failed and plain.answers):
            if sized.failed or work.course.size_is_fixed:
                return sized
            reason = f"{called.function} is right only on data of the same size as the course's"
            return replace(sized, obstacle=Doubt(reason, "size_is_fixed"))
    return plain


def replay_as_given(work: Work, called: CourseCall, rules: Rules, solution: Work | None) -> Replay:
    statement, node = work.definition(called.function), work.node_of(called.function)
    if not isinstance(statement, Statement):
        return Replay(called, obstacle=statement)
    if node and is_unfinished(node):
        place = statement.replaced_by(node).place
        return Replay(
            called, obstacle=Problem(f"{called.function} is not written yet.", place=place)
        )
    subject, module, imports = work.subject, statement.cell.module, work.course.imports
    called = with_own_choices(subject, called, called.reading(module, imports).call, rules.seed)
    reading = called.reading(module, imports)
    if called.is_wide or (called.domain.n or 0) > 200:
        cases = [
            c for c in suite(rules.seed, reading.call.domain).ordinary if c.name in _WIDE_CASES
        ]
        outcomes = list(run_cases(subject, reading, cases, rules))
    else:
        outcomes = examine(subject, reading, rules).outcomes
    outcomes = [outcome for outcome in outcomes if outcome.case.name not in called.skip]
    examination = CallExamination(reading, outcomes, called)
    allowed = examination.explained and all(
        mistake.id in rules.allowed for mistake in examination.diagnosis.mistakes
    )
    found = Replay(called, examination, excused=examination.failed and allowed)
    broken = {check.law for outcome in examination.outcomes for check in outcome.failures}
    # The comparison says which result has the wrong shape, where no mistake does.
    if not found.breaks_laws or ("shapes" in broken and not examination.diagnosis.mistakes):
        # An allowed mistake may change what the new rows give.
        plain = replace(called, new_rows=called.new_rows and not found.excused)
        model = partial(_model_value, solution, examination)
        found = replace(found, compared=list(comparisons(subject, plain, examination, model)))
    return replace(found, obstacle=_doubt(work, examination))


def _model_value(
    solution: Work | None, examination: CallExamination, case: Case, expression: str
) -> Floats | None:
    called = examination.called
    statement = solution.definition(called.function) if solution else None
    if not (solution and isinstance(statement, Statement)):
        return None
    call = called.reading(statement.cell.module, solution.course.imports).call
    value = fetch(solution.subject, call, case, expression)
    if isinstance(value, Crash):
        return None
    examination.model_values[case, expression] = value
    return value


def _doubt(work: Work, examination: Examination) -> Doubt | None:
    counted = [outcome for outcome in examination.outcomes if outcome.counts]
    failed = [outcome for outcome in counted if outcome.failures]
    label, subject = examination.reading.label, work.subject
    doubts = [
        o.crash and missing_from_machine(subject, work.program, label, o.crash) for o in failed
    ]
    if doubts and all(doubts):
        return doubts[0] or None
    if not failed and any(o.crash and o.crash.kind == GAVE_UP for o in counted):
        return Doubt("it used up its time before every case had run", "limits.seconds")
    return None if counted else Doubt(f"No case was fair to {label}, so it was not checked.")


def _sizes_written_for(work: Work, called: CourseCall, plain: Replay) -> list[Domain]:
    if not work.course.size:
        return []
    (n, d), program = work.course.size, work.program
    names = variables_in(called.code) & program.defined
    nodes = (node for each in program.needed_for(names) for node in ast.walk(each.node))
    written = {node.value for node in nodes if isinstance(node, ast.Constant)}
    rows = n if n > 9 and written & {n, n - 1} else None
    side = isqrt(d) if isqrt(d) ** 2 == d > 64 else d
    mistakes = plain.examination.diagnosis.mistakes if plain.examination else ()
    # At that size, "keep one of two" and "drop the last" are the same task.
    drops_the_last = called.fixed_k == d - 1 and any(each.id == "wrong-k" for each in mistakes)
    features = d if drops_the_last or (d > 2 and written & {d, d - 1, side}) else None
    own = called.domain
    sizes = [(own.n, features or own.d), (rows or own.n, own.d), (rows or own.n, features or own.d)]
    return [Domain(*size) for size in dict.fromkeys(sizes) if Domain(*size) != own]
