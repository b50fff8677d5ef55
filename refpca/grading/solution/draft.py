"""`refpca init --from`: an assignment from a model solution, and what to tell its instructor."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from refpca.core.errors import InputError
from refpca.engine.process import Start
from refpca.engine.reading import Reading, variables_in
from refpca.grading.course.course import Course, CourseCall, defined_name
from refpca.grading.course.files import code_files
from refpca.grading.course.work import Work
from refpca.grading.judge import judge
from refpca.grading.result import Result
from refpca.grading.rules import Rules
from refpca.grading.solution import functions
from refpca.grading.solution.plan import IMPORTS, Planner, imports_for, size_of
from refpca.grading.solution.reach import unreached
from refpca.grading.solution.record import Recording, record
from refpca.grading.solution.settle import Settler
from refpca.grading.solution.starter import DEFAULT_FILE, starters_for
from refpca.languages.known import program_of
from refpca.languages.program import ForeignProgram
from refpca.reader.discover import discover
from refpca.reader.entries import Source
from refpca.reader.search import Reader
from refpca.reader.settings import ReadingSettings
from refpca.reader.source.program import Program

#: Mistakes that a handout may well ask for. Where the solution makes one, it costs nothing.
_BY_HANDOUT = ("recenters-new-data", "mutates-input")
_STEPS = ("centered", "covariance", "components", "variances", "count", "scores", "reconstruction")


@dataclass(frozen=True)
class Draft:
    """An assignment's calls, and how its solution fares under them.

    Attributes:
        result: The solution's grade, with no mistake allowed.
        allowed, offered: Its mistakes that are to cost nothing, and its others.
        is_sound: It passes once the `allowed` mistakes cost nothing.
        proposed: It never calls itself, so the calls are the reader's.
        stops: Where its top-level code raised.
        supplied: The functions that are right in the starter already, and so earn nothing.
        starters: The files to hand out, where no starter was given.
    """

    course: Course
    result: Result
    allowed: list[str]
    offered: list[str]
    is_sound: bool
    proposed: bool
    stops: list[str]
    supplied: list[str]
    unreached: list[str]
    starters: dict[str, str]


def draft_from(solution: Path, starter: Path | None, start: Start) -> Draft:
    files, starter_files = code_files(solution), code_files(starter) if starter else {}
    program, handed_out = _program(files), _program(starter_files) if starter else None
    defined = functions.functions_in(program)
    if not defined:
        raise InputError(
            f"{solution} defines no function or class for students to write; to grade scripts, "
            "leave out --from"
        )
    blank = Course((), dict.fromkeys(defined, 1.0), _imports_to_try(program))
    with closing(Work(program, blank, start, Rules.seconds)) as work:
        folder = solution if solution.is_dir() else solution.parent
        recording, planner = _recorded(work, folder, handed_out)
        calls = planner.calls()
        _require_a_pca(solution, calls, recording.stops, starter)
        texts = [cell.text for each in (program, handed_out) if each for cell in each.cells]
        size, size_is_fixed = size_of(recording, texts)
        course = replace(_course_of(calls), size=size, size_is_fixed=size_is_fixed, solution=files)

        right_already = _right_in(starter_files, course, start) if starter else []
        calls = [each for each in calls if each.function not in right_already]
        _require_a_pca(solution, calls, recording.stops, starter)
        work.course = course = replace(
            course,
            calls=tuple(calls),
            points=_course_of(calls).points,
            helpers=tuple(name for name in course.points if name in planner.helpers),
            supplied=_also_used(calls, program),
            files=_file_names(handed_out, course),
        )
        starters = {} if starter else starters_for(course, defined, program)
        if not (program.is_python or starter):
            work.course = course = replace(course, files=tuple(starters))
        to_write = {name for name in defined if planner.is_asked_for(name)} - set(right_already)
        missed = list(unreached(work, to_write))

    rules = Rules(course=course, allowed=("ready-made-pca",))
    result = lenient = judge(solution.name, files, rules, start)
    made = [mistake.id for mistake in result.mistakes if mistake.counts]
    if allowed := [each for each in made if each in _BY_HANDOUT]:
        lenient = judge("", files, replace(rules, allowed=(*rules.allowed, *allowed)), start)
    in_starter = functions.functions_in(handed_out) if handed_out else {}
    return Draft(
        course,
        result,
        allowed,
        offered=[each for each in made if each not in allowed],
        is_sound=lenient.verdict == "correct",
        proposed=not recording.own,
        stops=recording.stops,
        supplied=[name for name in in_starter if name in defined and name not in to_write],
        unreached=missed,
        starters=starters,
    )


def _recorded(work: Work, folder: Path, starter: Program | None) -> tuple[Recording, Planner]:
    program, proposals = work.program, _proposals(work)
    recording, source = record(program, folder, proposals), Source(program)
    shown = functions.attributes_read_outside_classes(program)
    outputs = [output.expression for each in proposals for output in each.outputs]
    attributes = {each.removeprefix("fitted.") for each in outputs if each.startswith("fitted.")}
    if not (recording.own or starter) and all(each.isidentifier() for each in attributes):
        shown |= attributes  # no method gives anything, so these are all that the class delivers
    asked = functions.functions_in(starter) if starter else None
    sorted_later = [entry.name for entry in source.functions if source.sorts_outside(entry)]
    declared = functions.attributes_set_in(asked or {})
    unread = declared - shown - functions.attributes_read_in(asked or {})
    settler = Settler(work, shown, declared, unread, sorted_later)
    return recording, Planner(recording, settler, functions.functions_in(program), asked)


def _program(files: Mapping[str, bytes]) -> Program:
    program = program_of(files)
    if isinstance(program, ForeignProgram) and program.obstacle:
        raise InputError(f"{program.cells[0].file} cannot be run. {program.obstacle.reason}")
    # A starter may have blanks that are not Python yet, but then its functions cannot be found.
    for each in program.unreadable[:1] if not program.definitions else ():
        raise InputError(f"{each.place}: SyntaxError: {each.message}")
    return program


def _imports_to_try(program: Program) -> str:
    text = "\n".join(cell.text for cell in program.cells)
    return "\n".join(
        line
        for line in IMPORTS.values()
        if line.split()[1] in text or ("read_csv" in text and "pandas" in line)
    )


def _proposals(work: Work) -> list[Reading]:
    """How the reader would call it, for the functions that its own code does not call."""
    reader = Reader(Source(work.program), work.subject, ReadingSettings(steps=_STEPS), Rules.seed)
    readings = (each for finding in discover(reader).findings for each in finding.readings)
    return [each for each in readings if not (each.call.script or each.spot_check)]


def _course_of(calls: list[CourseCall]) -> Course:
    return Course(
        tuple(calls), dict.fromkeys((each.function for each in calls), 1.0), imports_for(calls)
    )


def _also_used(calls: list[CourseCall], program: Program) -> tuple[str, ...]:
    used = {name for each in calls for name in variables_in(each.code)} & program.defined
    return tuple(sorted(used - {defined_name(each.function) for each in calls}))


def _require_a_pca(
    solution: Path, calls: list[CourseCall], stops: list[str], starter: Path | None
) -> None:
    if any(quantity.role or quantity.axes for each in calls for quantity in each.results.values()):
        return
    left = f" that {starter} leaves to write" if starter else ""
    why = f" Its own code stops at {stops[0]}" if stops else ""
    raise InputError(
        f"no function of {solution}{left} gave any part of a PCA, so nothing was written. Add a "
        f"few lines at its end that call each function as the handout does.{why}"
    )


def _right_in(starter: Mapping[str, bytes], course: Course, start: Start) -> list[str]:
    parts = judge("starter", starter, Rules(course=course), start).parts
    return [part.part for part in parts if part.score]


def _file_names(starter: Program | None, course: Course) -> tuple[str, ...]:
    """The names of the starter's files. A file named "starter" stands for the default name."""
    required = set(map(defined_name, course.points))
    files = (
        [s.cell.file for s in starter.definitions if s.facts.binds & required] if starter else []
    )
    named = [each for each in dict.fromkeys(files) if PurePosixPath(each).stem.lower() != "starter"]
    return tuple(named) or (DEFAULT_FILE,)
