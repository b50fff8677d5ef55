"""The one way through: a submission's files in, a result out.

Read the submission, run each reading on the cases, apply the laws, and then explain and score.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, partial

import numpy as np

from refpca.core.errors import InputError
from refpca.engine.decide import Doubt, Tested, decide
from refpca.engine.process import Interrupted, Start
from refpca.engine.reading import Reading, readable
from refpca.engine.records import CheckNote, Problem
from refpca.engine.subject import Subject
from refpca.grading import explain, self_test
from refpca.grading.course.judge import judge_by_calls
from refpca.grading.course.work import Work
from refpca.grading.describe import describe, not_judged
from refpca.grading.doubts import tested
from refpca.grading.examine import Examination, examine
from refpca.grading.foreign import judged_in_its_language
from refpca.grading.points import score_of_wrong_work
from refpca.grading.policy import OWN_WORK, Reasons, check_of, policies_on
from refpca.grading.result import Result
from refpca.grading.rules import Rules
from refpca.grading.score import part_scores
from refpca.languages.known import program_of
from refpca.languages.program import ForeignProgram
from refpca.reader.discover import discover
from refpca.reader.entries import Source
from refpca.reader.finding import Discovery, Finding
from refpca.reader.search import Reader
from refpca.reader.source.program import Program
from refpca.reader.subject import ProgramSubject
from refpca.spec.laws.law import as_advice


@np.errstate(all="ignore")  # a submission's numbers can be anything
def judge(
    name: str,
    files: Mapping[str, bytes],
    rules: Rules,
    start: Start,
    on_examined: Callable[[list[Examination]], None] = lambda examinations: None,
) -> Result:
    """`start` gives a fresh process for the submission to run in. `on_examined` is shown the
    examinations that the result rests on."""
    try:
        program = program_of(files)
    except InputError as error:
        return Result.unchecked(name, Problem(str(error)), rules.points)
    judged = partial(_judge_program, name, program, rules, start, on_examined)
    if isinstance(program, ForeignProgram):
        return judged_in_its_language(name, program, rules, judged)
    return judged()


def _judge_program(
    name: str,
    program: Program,
    rules: Rules,
    start: Start,
    on_examined: Callable[[list[Examination]], None],
) -> Result:
    # A student's own entry or call in the assignment takes the place of its calls.
    course = None if rules.reading.entry or rules.reading.call else rules.course
    work = Work(program, course, start, rules.seconds) if course else None
    with closing(work or ProgramSubject(program, start, rules.seconds)) as subject:
        try:
            if isinstance(subject, Work):
                result = judge_by_calls(name, subject, rules, start, on_examined)
            else:
                result = _judged(name, subject, rules, on_examined)
            if result.verdict == "broken" or any(c.status == "error" for c in result.checks):
                _rule_out_libraries(subject.packages, start)
            return result
        except Interrupted as error:
            doubt = Doubt(f"It could not be graded: {error}.")
            return Result.unchecked(name, doubt, rules.points)


def _rule_out_libraries(packages: set[str], start: Start) -> None:
    """A crash is the submission's own only if right code runs here with the same libraries."""
    for library in sorted(packages & (self_test.LIBRARIES.keys() - {"numpy"})):
        if failure := self_test.failure_of_right_pca(library, start):
            raise Interrupted(f"a right PCA that uses {library} fails on this machine ({failure})")


def _judged(
    name: str,
    subject: ProgramSubject,
    rules: Rules,
    on_examined: Callable[[list[Examination]], None],
) -> Result:
    source = Source(subject.program, subject)
    discovery = discover(Reader(source, subject, rules.reading, rules.seed))
    if not discovery.findings:
        return _without_answer(name, discovery, subject, rules)
    # Two PCAs in one file may share their steps.
    run = cache(lambda reading: examine(subject, reading, rules))
    examined = {finding: _examine_all(finding, run) for finding in discovery.findings}
    on_examined(list(dict.fromkeys(each for group in examined.values() for each in group)))
    return _graded(name, discovery, examined, subject, rules)


def _examine_all(finding: Finding, run: Callable[[Reading], Examination]) -> list[Examination]:
    """A chain of steps is run only when the steps are right, or it would repeat their slips."""
    examinations: list[Examination] = []
    for reading in finding.readings:
        if not (reading.chain and any(each.failed for each in examinations)):
            examinations.append(run(reading))
    return examinations


def _graded(
    name: str,
    discovery: Discovery,
    examined: Mapping[Finding, list[Examination]],
    subject: ProgramSubject,
    rules: Rules,
) -> Result:
    examinations = list(dict.fromkeys(each for group in examined.values() for each in group))
    policies = policies_on(examinations, rules)
    excused = [
        each
        for each in examinations
        if each.explained and all(m.id in rules.allowed for m in each.diagnosis.mistakes)
    ]
    kept_to = Tested(passed=not any(policies.values()), ledger=discovery.ledger)
    decision = decide([*tested(examined, excused, rules), kept_to], discovery.obstacle)

    mistakes = explain.mistake_notes(subject, examinations, rules)
    remarks = [readable(remark) for each in examinations for remark in each.reading.remarks]
    if len(examined) > 1:
        labels = "; ".join(finding.label for finding in examined)
        remarks.insert(0, f"It holds {len(examined)} PCAs, all graded: {labels}.")
    result = replace(
        Result.of(name, decision, rules.points),
        mistakes=mistakes,
        advice=explain.advice(examinations, mistakes),
        remarks=[*discovery.remarks, *dict.fromkeys(remarks)],
        not_judged=not_judged([each.reading for each in examinations], discovery.ledger.listed),
        readings=[describe(each.reading) for each in examinations],
        picture=explain.picture(examinations),
        checks=_check_notes(examinations, excused, policies),
    )
    if decision.verdict == "review":
        return result
    lost = [part for reasons in policies.values() for part, _ in reasons]
    result = replace(result, parts=part_scores(examinations, rules, lost))
    if decision.verdict == "correct":
        return result
    failed = [each for each in examinations if each.failed and each not in excused]
    problems = list(explain.unnamed_problems(subject, failed, rules))
    problems += [
        Problem(text) for name in policies if name != OWN_WORK for _, text in policies[name]
    ]
    if policies[OWN_WORK]:
        mistakes = [*mistakes, explain.ready_made_note(examinations[0].reading)]
    score = score_of_wrong_work(result.parts, rules.points)
    return replace(result, score=score, mistakes=mistakes, problems=problems)


def _without_answer(name: str, discovery: Discovery, subject: Subject, rules: Rules) -> Result:
    result, crash = Result.unchecked(name, discovery.obstacle, rules.points), discovery.crash
    named = []
    if result.verdict == "broken" and crash and crash.call and crash.line:
        named = explain.crash_notes(subject, crash.call, "", rules)
    return replace(result, remarks=list(discovery.remarks), mistakes=named)


def _check_notes(
    examinations: Sequence[Examination],
    excused: Sequence[Examination],
    policies: Mapping[str, Reasons],
) -> list[CheckNote]:
    return [
        CheckNote.of(check, number)
        for number, each in enumerate(examinations)
        for outcome in each.outcomes
        for check in (as_advice(outcome.checks) if each in excused else outcome.checks)
    ] + [CheckNote.of(check_of(*policy)) for policy in policies.items()]
