"""Which functions lose their points: one slip costs once, in the function where it is."""

from collections.abc import Sequence
from dataclasses import replace

from refpca.engine.quantities import source_of
from refpca.grading.course.course import CourseCall, Name, defined_name
from refpca.grading.course.replay import Replay, replay_as_given
from refpca.grading.course.work import Work
from refpca.grading.rules import Rules
from refpca.grading.score import PART_OF

_OF_THE_FIT = {"centering", "components"}
# The function still runs, for what else it stores; but on copies, in case it changes its input.
_STANDING_IN = """\
def standing_in(own, results, attributes):
    def call(*arguments, **options):
        arguments = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
        try:
            value = own(*arguments, **options)
        except Exception:
            value = None
        for name, right in attributes.items():
            setattr(arguments[0], name, right)
        return value if results is None else results
    return call"""


def payers(
    work: Work, replays: Sequence[Replay], rules: Rules, solution: Work | None
) -> dict[Replay, str]:
    """Each failed call whose slip is its own, with the function that pays for it.

    The `replays` are those of the course's calls, in their order.
    """
    failed = [each for each in replays if each.failed]
    own = {}
    for called, each in zip(work.course.calls, replays, strict=True):
        if each.failed:
            used = [other for other in failed if _uses(work, called, other.called.function)]
            if not (
                used
                and each.examination
                and _is_spoiled(work, called, used, replays, rules, solution)
            ):
                own[each] = _payer(each, replays)
    return own or {each: each.called.function for each in failed}


def _payer(failed: Replay, replays: Sequence[Replay]) -> str:
    """A `fit` that shows no results of its own pays for wrong components in a later method."""
    examination, called = failed.examination, failed.called
    silent = [each.called for each in replays if not each.called.results]
    fits = [each.function for each in silent if called.calls(each.function)]
    if fits and examination and examination.diagnosis.mistakes and not failed.problem:
        parts = {mistake.part for mistake in examination.diagnosis.mistakes}
        return fits[-1] if parts <= _OF_THE_FIT else called.function
    return called.function


def _uses(work: Work, called: CourseCall, function: str) -> bool:
    if function == called.function:
        return False
    own, other = work.node_of(called.function), work.node_of(function)
    if called.calls(function) or own is None:
        return called.calls(function)
    reached = work.graph.work_of(own)
    return other in reached.functions if other else Name.of(function).name in reached.calls


def _sources_of_signs(
    work: Work, called: CourseCall, used: Sequence[Replay], replays: Sequence[Replay]
) -> list[Replay]:
    """Right scores that stand in for wrong ones need components with the same signs."""

    def gives(each: Replay, role: str) -> bool:
        return any(quantity.role == role for quantity in each.called.results.values())

    if not any(gives(each, "scores") for each in used):
        return []
    return [r for r in replays if gives(r, "components") and _uses(work, called, r.called.function)]


def _is_spoiled(
    work: Work,
    called: CourseCall,
    used: Sequence[Replay],
    replays: Sequence[Replay],
    rules: Rules,
    solution: Work | None,
) -> bool:
    """Whether it only passes on the slips of the failed functions that it uses."""
    # A stand-in ignores its arguments, so it is best to replace only where the slips begin.
    first = [r for r in used if not any(_uses(work, r.called, o.called.function) for o in used)]
    for wrong in dict.fromkeys(map(tuple, (first or used, used))):
        replaced = [*_sources_of_signs(work, called, wrong, replays), *wrong]
        mended = _with_stand_ins(work, called, replaced, rules, solution)
        if not mended.failed:
            return True
    if mended.problem or all(_has_exact_stand_in(each.called, called) for each in used):
        return False
    return _follows_from(replay_as_given(work, called, rules, solution), used)


def _has_exact_stand_in(broken: CourseCall, user: CourseCall) -> bool:
    """Whether the call itself hands on all that the function gives, and all of that is known."""
    keeps_state = bool(Name.of(broken.function).owner)
    is_known = all(source_of(each) and not each.follows_k for each in broken.results.values())
    is_alike = user.calls(broken.function) and broken.scaling == user.scaling
    return is_alike and is_known and not keeps_state


def _with_stand_ins(
    work: Work, called: CourseCall, replaced: Sequence[Replay], rules: Rules, solution: Work | None
) -> Replay:
    alike = [each.called for each in replaced if each.called.scaling == called.scaling]
    patches = {each.function: _stand_in(each, called) for each in alike}
    code = "\n".join([_STANDING_IN, *patches.values(), called.code])
    work.restart()
    mended = replay_as_given(work, replace(called, code=code, after={}), rules, solution)
    work.restart()  # the stand-ins stay in the process that got them
    return mended


def _stand_in(broken: CourseCall, user: CourseCall) -> str:
    """A statement that makes the function give its right results, as far as they are known."""
    sources = {result: source_of(quantity) for result, quantity in broken.results.items()}
    attributes = (f"{r.partition('.')[2]!r}: {s}" for r, s in sources.items() if "." in r and s)
    returned = [source for result, source in sources.items() if "." not in result]
    results = f"({', '.join(map(str, returned))})" if returned and all(returned) else "None"
    _, kind, name = Name.of(broken.function)
    owner = kind or f"__import__('sys').modules[{defined_name(user.function)}.__module__]"
    own = f"getattr({owner}, {name!r}, None)"
    target = f"{owner}.{name}" if kind else f"{owner}.{name} = {name}"
    return f"{target} = standing_in({own}, {results}, {{{', '.join(attributes)}}})"


def _follows_from(failed: Replay, used: Sequence[Replay]) -> bool:
    """By the stages of the diagnosis: given the earlier results, its own stage is sound."""
    examination = failed.examination
    if not examination or failed.problem or any(o.errored for o in examination.outcomes):
        return False
    diagnosis = examination.diagnosis
    earlier = [each.examination.diagnosis for each in used if each.examination]
    if not set(diagnosis.mistakes) <= {mistake for each in earlier for mistake in each.mistakes}:
        return False
    own = {PART_OF.get(quantity.role or "") for quantity in failed.called.results.values()}
    return diagnosis.complete or own <= diagnosis.sound
