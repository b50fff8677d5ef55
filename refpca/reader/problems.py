"""When nothing answers: is the submission broken, or is it refpca that cannot tell?"""

import re

from refpca.engine.decide import Doubt
from refpca.engine.process import LOST, TIME_LIMIT
from refpca.engine.records import Problem
from refpca.engine.replies import Crash
from refpca.engine.subject import Subject
from refpca.reader.finding import Unanswered
from refpca.reader.functions import TABLE_WORDS
from refpca.reader.search import MAX_FEATURES, Reader
from refpca.reader.source.program import Program, Unreadable
from refpca.reader.source.script import script_of

_ENVIRONMENT = (
    "ModuleNotFoundError",
    "ImportError",
    "FileNotFoundError",
    "OSError",
    "PermissionError",
    "URLError",
)


def syntax_error(unreadable: Unreadable) -> Problem:
    return Problem(f"SyntaxError: {unreadable.message}", place=unreadable.place)


def obstacle_of(reader: Reader, unanswered: Unanswered) -> Problem | Doubt:
    program, label = reader.source.program, unanswered.label
    defined_at = unanswered.entries[0].statement.place if unanswered.entries else None
    if unanswered.crash is None:
        works = [entry.work for entry in unanswered.entries]
        if (
            unanswered.certain
            and works
            and not any(w.multiplies or w.decomposes or w.iterates for w in works)
        ):
            return Problem(f"{label} computes no PCA and returns none", place=defined_at)
        return Doubt(
            f"{label} gives nothing with the shape of components, scores or a reconstruction",
            "reading.outputs",
        )

    if doubt := missing_from_machine(reader.subject, program, label, unanswered.crash):
        return doubt
    crash = _root_cause(reader.subject, unanswered.crash)
    place = program.place_of(crash.code, crash.line)
    where = f" ({place})" if place else ""
    if missing := _missing_name(crash):
        for unreadable in program.unreadable:
            if re.search(
                rf"(def|class|import|as)\s+{missing}\b|^\s*{missing}\s*=",
                unreadable.cell.text,
                re.MULTILINE,
            ):
                return syntax_error(unreadable)
        if reader.settings.call and not place and program.defined:
            reason = f"the assignment's call names {missing}, which it does not define"
            return Doubt(reason, "reading.call")
        crash = reader.subject.unloaded.get("*", crash)
    if crash.kind in (TIME_LIMIT, LOST, "MemoryError"):
        script = unanswered.crash.call and script_of(unanswered.crash.call)
        return Problem(str(crash), place=place or defined_at or (script.place if script else None))
    methods = [m for s in reader.source.classes.values() for m in reader.source.methods(s).values()]
    refused: object = (
        place and re.match(r"raise |assert ", place.text) and crash.kind != "NotImplementedError"
    )
    # What it wanted was a table, or an object of its own, and not an array.
    wanted = re.match(r"'(numpy.ndarray|int|float)' object has no attribute '(\w+)'", crash.message)
    if wanted and (wanted[2] in TABLE_WORDS or any(e.name == wanted[2] for e in methods)):
        refused = True
    sizes = [
        int(size) for size in re.findall(r"(?<![\w.])\d{2,9}(?![\w.])", place.text if place else "")
    ]
    if crash.kind in ("ValueError", "IndexError") and max(sizes, default=0) > MAX_FEATURES:
        reason = f"{label} is written for data of one size{where}, too large for refpca to try"
        return Doubt(reason, "reading.features")
    declared = reader.settings.call is not None
    if declared or (unanswered.certain and place and not refused):
        return Problem(str(crash), place=place or defined_at)
    return Doubt(
        f"{label} fails on every way that refpca tried to call it{where}: {crash}", "reading.call"
    )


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
    advice = "Install it, or grade the whole folder"
    return Doubt(f"{label} needs something that is not here{where}: {crash}. {advice}", "--single")


def _root_cause(subject: Subject, crash: Crash) -> Crash:
    """A name is missing because the statement that defines it failed, and that may be why."""
    for _ in subject.unloaded:
        crash = subject.unloaded.get(_missing_name(crash) or "", crash)
    return crash


def _missing_name(crash: Crash) -> str | None:
    found = re.search(r"name '(\w+)' is not defined", crash.message)
    return found[1] if found and crash.kind == "NameError" else None
