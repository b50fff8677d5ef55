"""A submission's result under an assignment's calls."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from refpca.engine.decide import Doubt, Tested, decide
from refpca.engine.process import Start
from refpca.engine.quantities import LIKE_SOLUTION
from refpca.engine.records import CheckNote, Problem
from refpca.grading import explain
from refpca.grading.course.charge import payers
from refpca.grading.course.course import Course, CourseCall
from refpca.grading.course.replay import Replay, replay
from refpca.grading.course.work import Work, is_unfinished
from refpca.grading.describe import describe
from refpca.grading.examine import Examination
from refpca.grading.feedback.wording import output_name
from refpca.grading.points import score_of_wrong_work, scores_of_parts
from refpca.grading.policy import OWN_WORK, Reasons, check_of, policies_on
from refpca.grading.result import ReadingNote, Result
from refpca.grading.rules import Rules
from refpca.languages.known import program_of
from refpca.reader.source.program import Statement
from refpca.spec.laws.law import as_advice


def judge_by_calls(
    name: str,
    work: Work,
    rules: Rules,
    start: Start,
    on_examined: Callable[[list[Examination]], None] = lambda examinations: None,
) -> Result:
    """The solution runs in a process of its own, and only if some result needs it."""
    course = work.course
    if course.solution and any(called.needs_solution for called in course.calls):
        with closing(Work(program_of(course.solution), course, start, rules.seconds)) as solution:
            # At home the solution's path may lead to some other file.
            if all(isinstance(solution.definition(each), Statement) for each in course.points):
                return _judged(name, work, rules, solution, on_examined)
    return _judged(name, work, rules, None, on_examined)


def _judged(
    name: str,
    work: Work,
    rules: Rules,
    solution: Work | None,
    on_examined: Callable[[list[Examination]], None],
) -> Result:
    replays: list[Replay] = []
    for called in work.course.calls:
        # It need not agree with an earlier result that is wrong.
        spoiled = any(each.failed and called.calls(each.called.function) for each in replays)
        replays.append(
            replay(work, replace(called, after={}) if spoiled else called, rules, solution)
        )
    examinations = [each.examination for each in replays if each.examination]
    on_examined(examinations)
    policies = policies_on(examinations, rules)
    charged = payers(work, replays, rules, solution)

    tested = [Tested(not each.failed, _doubt_of(each)) for each in replays]
    kept_to = Tested(passed=not any(policies.values()))
    against_policy = _against_policy(replays, policies, rules)
    surely_lost = against_policy | {name for r, name in charged.items() if not _doubt_of(r)}
    # One function that cannot be checked leaves the score open, even if another is wrong.
    open_doubts = (_doubt_of(r) for r in replays if r.called.function not in surely_lost)
    if doubt := next(filter(None, open_doubts), None):
        decision = decide(obstacle=doubt)
    else:
        decision = decide([*tested, kept_to], _why_nothing_runs(work, replays))
    shown = [
        each.examination
        for each in replays
        if each.examination and (each in charged or each.excused)
    ]
    sound = [each.examination for each in replays if each.examination and not each.failed]
    mistakes = explain.mistake_notes(work.subject, list(dict.fromkeys([*shown, *sound])), rules)
    policy_checks = [CheckNote.of(check_of(*each)) for each in policies.items()]
    result = replace(
        Result.of(name, decision, rules.points),
        mistakes=mistakes,
        advice=explain.advice(sound, mistakes) if decision.verdict == "correct" else [],
        remarks=list(_remarks(replays, charged)),
        readings=[_note(each.called, each.examination) for each in replays if each.examination],
        picture=explain.picture(
            [r.examination for r in charged if r.examination and not r.problem]
        ),
        checks=[*_check_notes(replays), *policy_checks] if examinations else [],
        not_judged=[] if solution else _only_with_the_solution(work.course),
    )
    if decision.verdict == "review":
        return replace(
            result, remarks=[*result.remarks, *_settled_so_far(replays, surely_lost, rules)]
        )
    lost = set(charged.values()) | against_policy
    if decision.verdict == "broken":
        lost = set(work.course.points)
    result = replace(result, parts=scores_of_parts(rules.points, work.course.points, lost))
    if decision.verdict != "wrong":
        return result
    if policies[OWN_WORK]:
        mistakes = [*mistakes, explain.ready_made_note(examinations[0].reading)]
    problems = [*_problems(work, charged, rules)]
    problems += [Problem(text) for n in policies if n != OWN_WORK for _, text in policies[n]]
    score = score_of_wrong_work(result.parts, rules.points)
    return replace(result, score=score, mistakes=mistakes, problems=problems)


def _doubt_of(each: Replay) -> Doubt | None:
    return each.obstacle if isinstance(each.obstacle, Doubt) else None


def _why_nothing_runs(work: Work, replays: Sequence[Replay]) -> Problem | None:
    if any(each.answers for each in replays) or all(map(_doubt_of, replays)):
        return None
    nodes = [work.node_of(function) for function in work.course.points]
    if nodes[1:] and all(node and is_unfinished(node) for node in nodes):
        return Problem("None of the functions is written yet. Is this the unchanged starter?")
    first = next(each for each in replays if not _doubt_of(each))
    if first.problem:
        return first.problem
    assert first.examination
    crash = next(outcome.crash for outcome in first.examination.outcomes if outcome.crash)
    place = work.program.place_of(crash.code, crash.line)
    return Problem(f"{first.called.function} stops with {crash}", place=place)


def _against_policy(
    replays: Sequence[Replay], policies: Mapping[str, Reasons], rules: Rules
) -> set[str]:
    """A banned call or a library's PCA costs everything, and a convention its own function."""
    if any(part == "policy" for reasons in policies.values() for part, _ in reasons):
        return {each.called.function for each in replays}
    by_divisor = replace(rules, conventions=replace(rules.conventions, standardize=None))
    return {
        each.called.function
        for each in replays
        if each.examination and policies_on([each.examination], by_divisor).get("conventions")
    }


def _problems(work: Work, charged: Mapping[Replay, str], rules: Rules) -> Iterator[Problem]:
    """One for each function at most, where no mistake explains it."""
    told: set[str] = set()
    for each in charged:
        if each.called.function not in told and (problem := _problem_of(work, each, rules)):
            told.add(each.called.function)
            yield problem


def _problem_of(work: Work, each: Replay, rules: Rules) -> Problem | None:
    examination, function = each.examination, each.called.function
    if each.problem or not examination:
        return each.problem
    outcome = min((o for o in examination.outcomes if o.failures), key=lambda o: o.case.X.size)
    output, crash = outcome.crashes[0] if outcome.crashes else (None, None)
    if crash and crash.kind == "NotNumbers" and output:
        wanted = output_name(output.role)
        found = "None" if crash.message == "it is None" else "something that is not numbers"
        name = each.called.in_words(re.sub(r"^narrow\((.*)\)$", r"\1", output.expression))
        return Problem(f"Expected the {wanted} in {name}, but found {found}.", function)
    if crash and not examination.reading.outputs:
        example = explain.call_example(examination.reading.call, outcome.case, str(crash))
        place = work.program.place_of(crash.code, crash.line)
        return Problem(f"It stops with {crash}", function, place, example)
    return next(explain.unnamed_problems(work.subject, [examination], rules), None)


def _remarks(replays: Sequence[Replay], charged: Mapping[Replay, str]) -> Iterator[str]:
    failed = {each.called.function: None for each in replays if each.failed}
    for function in (each for each in failed if each not in charged.values()):
        yield f"{function} keeps its points: it fails only because it uses a wrong function."


def _settled_so_far(replays: Sequence[Replay], lost: set[str], rules: Rules) -> list[str]:
    """For a review, the functions that the instructor need not look at."""
    unsettled = lost | {each.called.function for each in replays if each.failed or each.obstacle}
    weights = rules.course.points if rules.course else {}
    passed = [p for p in scores_of_parts(rules.points, weights, ()) if p.part not in unsettled]
    names, points = ", ".join(p.part for p in passed), sum(p.score for p in passed)
    wrong = [function for function in weights if function in lost]
    return [
        *[f"These pass, and are worth {points:g} of {rules.points:g}: {names}."] * bool(passed),
        *[f"These fail: {', '.join(wrong)}."] * bool(wrong),
    ]


def _note(called: CourseCall, examination: Examination) -> ReadingNote:
    results = {result: str(quantity) for result, quantity in called.results.items()}
    note = describe(examination.reading)
    shown_by_the_code = re.compile("^samples in |^not standardized$| is the right ")
    conventions = [each for each in note.conventions if not shown_by_the_code.search(each)]
    return replace(note, call=called.code, outputs=results, conventions=conventions)


def _check_notes(replays: Sequence[Replay]) -> Iterator[CheckNote]:
    examined = [(each, each.examination) for each in replays if each.examination]
    for number, (each, examination) in enumerate(examined):
        checks = [check for outcome in examination.outcomes for check in outcome.checks]
        checks = as_advice(checks) if each.excused else checks
        checks += [compared.check for compared in each.compared]
        yield from (CheckNote.of(check, number) for check in checks)


def _only_with_the_solution(course: Course) -> list[str]:
    return list(
        dict.fromkeys(
            f"{called.in_words(result)}, which only the model solution can check"
            for called in course.calls
            for result, quantity in called.results.items()
            if quantity.name == LIKE_SOLUTION
        )
    )
