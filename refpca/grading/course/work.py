"""A submission, as an assignment's calls see it: where each function is, and a process to call."""

import ast
import difflib
import re
from collections.abc import Collection
from functools import cached_property
from pathlib import PurePosixPath

from refpca.engine.decide import Doubt
from refpca.engine.process import Process, Start
from refpca.engine.records import Problem
from refpca.grading.course.course import Course, Name, defined_name
from refpca.reader.problems import syntax_error
from refpca.reader.source.facts import Function
from refpca.reader.source.program import Program, Statement
from refpca.reader.source.work import CallGraph
from refpca.reader.subject import ProgramSubject


class Work:
    def __init__(self, program: Program, course: Course, start: Start, seconds: float) -> None:
        self.program, self.course = program, course
        self._start, self._seconds = start, seconds
        self._subjects: list[ProgramSubject] = []

    @property
    def subject(self) -> ProgramSubject:
        """A new one replaces any that has used up its time, so the next function loses none."""
        if not self._subjects or self._subjects[-1].given_up:
            self.restart()
        return self._subjects[-1]

    @property
    def packages(self) -> set[str]:
        return {name for subject in self._subjects for name in subject.packages}

    @cached_property
    def graph(self) -> CallGraph:
        return CallGraph(self.program)

    def restart(self) -> None:
        self.close()
        self._subjects.append(ProgramSubject(self.program, self._new_process, self._seconds))

    def _new_process(self, libraries: Collection[str]) -> Process:
        """With the calls' own libraries preloaded too."""
        return self._start({*libraries, *re.findall(r"[\w.]+", self.course.imports)})

    def close(self) -> None:
        for subject in self._subjects[-1:]:
            subject.close()

    def definition(self, function: str) -> Statement | Problem | Doubt:
        """Its definition in the file that the assignment names, or else in the file that defines
        the most of the required functions."""
        name, course = defined_name(function), self.course
        found = [each for each in self.program.definitions if name in each.facts.binds]
        if module := Name.of(function).module:
            others = {Name.of(each).module for each in course.points}
            stems = {each: PurePosixPath(each.cell.file).stem for each in found}
            found = [each for each in found if stems[each] == module]
            if not found and (renamed := set(stems.values()) - others):
                return Doubt(f"There is no {module}.py, and {min(renamed)} may be meant for it.")
            return found[-1] if found else Problem(f"There is no {name} in a file {module}.py.")
        named = [each for each in found if PurePosixPath(each.cell.file).name in course.files]
        found = named or found
        if not found:
            return self._why_missing(function)
        most = max(map(self._completeness, found))
        first, *rivals = (each for each in found if self._completeness(each) == most)
        if rival := next((r for r in rivals if ast.dump(r.node) != ast.dump(first.node)), None):
            files = f"{first.cell.file} and {rival.cell.file}"
            return Doubt(
                f"{files} both define {name}, so it is not clear which one to grade", "files"
            )
        return first

    def node_of(self, function: str) -> Function | None:
        """None when it is missing, or is a method that its class inherits."""
        statement, (_, owner, method) = self.definition(function), Name.of(function)
        if not isinstance(statement, Statement):
            return None
        nodes = [statement.node]
        if owner and isinstance(statement.node, ast.ClassDef):
            nodes = [node for node in statement.node.body if getattr(node, "name", "") == method]
        return next((node for node in reversed(nodes) if isinstance(node, Function)), None)

    def _completeness(self, statement: Statement) -> int:
        required = set(map(defined_name, self.course.points))
        beside = (
            each for each in self.program.definitions if each.cell.module == statement.cell.module
        )
        return sum(bool(each.facts.binds & required) for each in beside)

    def _why_missing(self, function: str) -> Problem | Doubt:
        name, program = defined_name(function), self.program
        for unreadable in program.unreadable:
            if name in unreadable.cell.text:
                return syntax_error(unreadable)
        if binders := program.binders_of(name):
            return Doubt(f"{name} is not written out as a function or class ({binders[-1].place}).")
        if function in self.course.helpers:
            reason = f"it has no {name}, which the model solution uses only as a helper"
            return Doubt(reason, "helpers")
        spare = program.defined - set(map(defined_name, self.course.points))
        nearest = difflib.get_close_matches(name, spare, n=1)
        hint = f" Did you rename it to {nearest[0]}?" if nearest else ""
        return Problem(f"Your code does not define {name}, which the assignment needs.{hint}")


def is_unfinished(node: Function) -> bool:
    """Whether its body is only a docstring, `pass`, `raise` or `return None`."""
    return all(
        isinstance(each, (ast.Pass, ast.Raise))
        or (
            isinstance(each, (ast.Expr, ast.Return)) and isinstance(each.value, ast.Constant | None)
        )
        for each in node.body
    )
