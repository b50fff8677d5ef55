"""Find an assignment's own errors before grading, so that no student pays for one."""

import ast
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing
from dataclasses import replace

from refpca.core.errors import InputError
from refpca.engine.process import Interrupted, Start
from refpca.engine.reading import Call
from refpca.grading.course.course import Course, Name, defined_name
from refpca.grading.judge import judge
from refpca.grading.rules import Rules
from refpca.reader.declared import declared_setup
from refpca.reader.source.program import Program
from refpca.reader.subject import ProgramSubject
from refpca.spec.cases.classroom import suite

# It stands for each of the student's functions, and for whatever those return.
_ANYTHING = """\
class Anything:
    def __call__(self, *arguments, **options):
        return self
    __getitem__ = __getattr__ = __call__
    def __iter__(self):
        return iter(())
"""
# Any other error may only show that `Anything` is no array.
_OWN_ERRORS = ("NameError", "AttributeError", "ImportError", "ModuleNotFoundError")
_SECONDS = 60


def require_calls_run(rules: Rules, start: Start) -> None:
    """Run each of the assignment's calls with nothing behind the students' names."""
    for name, reading in {"reading": rules.reading, **rules.students}.items():
        if reading.call:
            call = Call("work", declared_setup(reading.call))
            where = "reading.call" if name == "reading" else f"the call for {name}"
            _try(
                where,
                call,
                reading.outputs.values(),
                _called_in(call.setup, *reading.outputs.values()),
                start,
            )
    if course := rules.course:
        for called in course.calls:
            call = called.reading("work", course.imports).call
            if defined_name(called.function) not in _called_in(called.code):
                raise InputError(f"the assignment's call for {called.function} never calls it")
            names = {*map(defined_name, course.points), *course.supplied}
            _try(
                f"the call for {called.function}",
                call,
                [*called.results, *called.after],
                names,
                start,
            )


def require_solution_passes(rules: Rules, course: Course, start: Start) -> None:
    if course.solution:
        result = judge(
            "the solution",
            course.solution,
            replace(rules, allowed=(*rules.allowed, "ready-made-pca"), banned=()),
            start,
        )
        if result.verdict != "correct":
            causes = [f"{m.summary} [{m.id}]" for m in result.mistakes if m.counts]
            causes += [f"{p.summary} [in {p.where}]" for p in result.problems]
            raise InputError(
                "the model solution fails the assignment, so it cannot grade. "
                f"{result.reason or causes[0]} Correct the solution or the assignment; if the "
                "handout asks for a named mistake, add it to policy.allowed"
            )
    elif any(called.needs_solution for called in course.calls):
        raise InputError(
            "the assignment compares some results with the model solution's, and that is not where "
            "its key `solution` says"
        )


def require_someone_has_each(course: Course, works: Iterable[Mapping[str, bytes]]) -> None:
    """With no solution to show it, a function that nobody has may be a slip of the pen."""
    missing = {function: Name.of(function).name.encode() for function in course.points}
    for files in works:
        missing = {
            f: name
            for f, name in missing.items()
            if not any(name in text for text in files.values())
        }
        if not missing:
            return
    raise InputError(
        f"no submission has {min(missing)}, so nobody was graded. Is it misspelt in the assignment?"
    )


def _called_in(*sources: str) -> set[str]:
    """The names that are called, or whose attributes are."""
    nodes = (node for source in sources for node in ast.walk(ast.parse(source)))
    callees = (node.func for node in nodes if isinstance(node, ast.Call))
    roots = (getattr(each, "value", each) for each in callees)
    return {root.id for root in roots if isinstance(root, ast.Name)}


def _try(
    where: str, call: Call, results: Iterable[str], theirs: Collection[str], start: Start
) -> None:
    tree = ast.parse(call.setup)
    for node in ast.walk(tree):  # `a, b = f()` becomes `a = b = f()`
        if isinstance(node, ast.Assign):
            node.targets = [
                each for target in node.targets for each in getattr(target, "elts", [target])
            ]
            node.targets = [
                each.value if isinstance(each, ast.Starred) else each for each in node.targets
            ]
    known = "{*globals(), *dir(__import__('builtins'))}"
    stand_ins = f"globals().update(dict.fromkeys(set({sorted(theirs)}) - {known}, Anything()))"
    setup = f"{_ANYTHING}{stand_ins}\n{ast.unparse(tree)}"
    with closing(ProgramSubject(Program({"work.py": b"pass"}), start, _SECONDS)) as subject:
        probe, expressions = (
            suite(0, call.domain).probes.first,
            [f"[{each}] and 0" for each in results],
        )
        try:
            reply = subject.run(replace(call, setup=setup), probe, expressions)
        except Interrupted as error:
            raise InputError(f"in the assignment, {where} could not be run: {error}") from None
    for crash in (reply.crash, *(value.crash for value in reply.values)):
        if crash and crash.kind in _OWN_ERRORS:
            raise InputError(f"in the assignment, {where} has an error of its own: {crash}")
