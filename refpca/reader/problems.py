"""When nothing answers: is the submission broken, or is it refpca that cannot tell?"""

import re
import sys

from refpca.engine.decide import Doubt
from refpca.engine.process import LOST, TIME_LIMIT
from refpca.engine.records import Problem
from refpca.engine.replies import Crash
from refpca.engine.subject import Subject
from refpca.reader.finding import Unanswered
from refpca.reader.search import FATAL, Reader
from refpca.reader.source.program import Program, Unreadable
from refpca.reader.source.script import script_of
from refpca.spec.cases.classroom import suite

# These come from its own arithmetic or logic, and not from an input of another form.
_WHATEVER_THE_INPUT = ("ZeroDivisionError", "OverflowError", "RecursionError", "SyntaxError")
_ENVIRONMENT = (
    "ModuleNotFoundError", "ImportError", "FileNotFoundError", "OSError", "PermissionError",
    "URLError",
)  # fmt: skip


def syntax_error(unreadable: Unreadable) -> Problem:
    return Problem(f"SyntaxError: {unreadable.message}", place=unreadable.place)


def cannot_be_read(unreadable: Unreadable) -> Problem | Doubt:
    if unreadable.message.startswith("f-string") and sys.version_info < (3, 12):
        return Doubt(f"{unreadable.place} may need Python 3.12. Grade it under that version.")
    return syntax_error(unreadable)


def obstacle_of(reader: Reader, unanswered: Unanswered) -> Problem | Doubt:
    program, label = reader.source.program, unanswered.label
    defined_at = unanswered.entries[0].statement.place if unanswered.entries else None
    works = [entry.work for entry in unanswered.entries]
    idle = works and not any(w.multiplies or w.decomposes or w.iterates for w in works)
    crash = unanswered.crash
    is_blank = crash and crash.kind == "NameError" and not any(work.calls for work in works)
    if idle and unanswered.certain and (crash is None or is_blank):
        return Problem(f"{label} computes no PCA and returns none", place=defined_at)
    if unanswered.crash is None:
        reason = f"{label} gives no components, scores or reconstruction that refpca recognizes"
        return Doubt(reason, "reading.outputs")

    if doubt := missing_from_machine(reader.subject, program, label, unanswered.crash):
        return doubt
    crash = _root_cause(reader.subject, unanswered.crash)
    place = program.place_of(crash.code, crash.line)
    where = f" ({place})" if place else ""
    if missing := _missing_name(crash):
        defining = re.compile(rf"(def|class|import|as)\s+{missing}\b|^\s*{missing}\s*=", re.M)
        for unreadable in program.unreadable:
            if defining.search(unreadable.cell.text):
                return syntax_error(unreadable)
        if missing in ("np", "numpy", "pd", "plt") and not program.binders_of(missing):
            reason = f"{label} uses {missing} without importing it{where}, so it may be a fragment"
            return Doubt(reason, "--single")
        if reader.settings.call and not place and program.defined:
            reason = f"the assignment's call names {missing}, which it does not define"
            return Doubt(reason, "reading.call")
        crash = reader.subject.unloaded.get("*", crash)
    if crash.kind in (TIME_LIMIT, LOST, "MemoryError"):
        script = unanswered.crash.call and script_of(unanswered.crash.call)
        return Problem(str(crash), place=place or defined_at or (script.place if script else None))
    refused = place and re.match(r"raise (?!NotImplemented)|assert ", place.text)
    its_own = unanswered.certain and place and not refused and got_its_data(unanswered.crash)
    if reader.settings.call is not None or (its_own and not _runs_on_wide_data(reader, crash)):
        return Problem(str(crash), place=place or defined_at)
    reason = f"{label} may expect other input than the test data. It stops{where} with {crash}"
    return Doubt(reason, "reading.call")


def _runs_on_wide_data(reader: Reader, crash: Crash) -> bool:
    """Code for pictures may count on fewer samples than features."""
    if crash.kind != "IndexError" or not crash.call or crash.call.script:
        return False
    wide = (
        case for case in suite(reader.seed, crash.call.domain).ordinary if case.name == "wide-1"
    )
    return any(not reader.subject.run(crash.call, case, []).crash for case in wide)


def got_its_data(crash: Crash) -> bool:
    """Whether it failed for a reason of its own, and not for want of the data that it expects."""
    if crash.kind in (*FATAL, *_WHATEVER_THE_INPUT) or not crash.call or crash.call.script:
        return True
    n, d = suite(0, crash.call.domain).probes.first.X.shape
    sizes = {int(size) for size in re.findall(r"\b\d+\b", crash.message)}
    if max(sizes, default=0) > n + 2 or (crash.kind == "IndexError" and n in sizes):
        return False  # it is written for another size
    shapes = {array.shape for array in crash.variables.values()}
    return crash.slip or bool(shapes & {(d, d), (n, n)})


def missing_from_machine(
    subject: Subject, program: Program, label: str, crash: Crash
) -> Doubt | None:
    """A package or a file that is not here may have been there for its author."""
    crash = _root_cause(subject, crash)
    place, missing = program.place_of(crash.code, crash.line), _missing_name(crash)
    if missing and not any(missing in each.cell.text for each in program.unreadable):
        crash = subject.unloaded.get("*", crash)
    if crash.kind not in _ENVIRONMENT:
        return None
    where = f" ({place})" if place else ""
    reason = f"{label} needs something that is not here{where}: {str(crash).rstrip('.')}"
    if crash.kind in ("ModuleNotFoundError", "ImportError"):
        return Doubt(reason, "--single")
    return Doubt(f"{reason}. While it is graded, code has no data but what refpca passes to it.")


def _root_cause(subject: Subject, crash: Crash) -> Crash:
    """A name is missing because the statement that defines it failed, and that may be why."""
    for _ in subject.unloaded:
        crash = subject.unloaded.get(_missing_name(crash) or "", crash)
    return crash


def _missing_name(crash: Crash) -> str | None:
    found = re.search(r"name '(\w+)' is not defined", crash.message)
    return found[1] if found and crash.kind == "NameError" else None
