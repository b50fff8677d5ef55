"""The functions and branches of a solution that none of the assignment's calls reaches."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import replace

from refpca.grading.course.work import Work
from refpca.grading.solution.functions import functions_in, name_in
from refpca.reader.source.facts import Function
from refpca.reader.source.program import Statement
from refpca.spec.cases.classroom import suite
from refpca.worker.crashes import OWN_CODE

_TRACING = f"""\
import sys
reached = set()
def trace(frame, event, argument):
    name = frame.f_code.co_filename
    if name.startswith({OWN_CODE!r}):
        reached.add((int(name[{len(OWN_CODE)}:]), frame.f_lineno))
        return trace
sys.settrace(trace)
"""
_REACHED = "sys.settrace(None) or sorted(reached)"
_CASES = ("random", "all-components", "wide-1")


def unreached(solution: Work, to_write: Collection[str]) -> Iterator[str]:
    """A line for each unreached function or branch, among those that students are to write."""
    reached = _lines_reached(solution)
    defined = functions_in(solution.program)
    graded = set(solution.course.points)
    for statement in solution.program.definitions:
        for plain, node in _functions(statement):
            name = name_in(defined, statement.cell.module, plain)
            lines = {line for cell, line in reached if cell == statement.cell_index}
            if name not in to_write or name.endswith(".__init__"):
                continue
            if name not in graded:
                ran = any(node.lineno < line <= (node.end_lineno or 0) for line in lines)
                yield (
                    f"{name} ({statement.replaced_by(node).place})"
                    + ", which runs only inside other functions" * ran
                )
                continue
            # Only Python's lines can be traced.
            for first in _missed_branches(node.body, lines) if solution.program.is_python else ():
                place = statement.replaced_by(first).place
                yield f"a branch of {name} ({place}): {place.text}"


def _lines_reached(solution: Work) -> set[tuple[int, int]]:
    reached: set[tuple[int, int]] = set()
    for called in solution.course.calls:
        statement = solution.definition(called.function)
        assert isinstance(statement, Statement)
        call = called.reading(statement.cell.module, solution.course.imports).call
        for case in suite(0, call.domain).ordinary:
            if case.name in _CASES[: 1 if called.is_wide else None]:
                reply = solution.subject.run(
                    replace(call, setup=_TRACING + call.setup), case, [_REACHED]
                )
                pairs = (
                    pair
                    for each in reply.values
                    for a in each.arrays.values()
                    for pair in a.tolist()
                )
                reached |= {(int(cell), int(line)) for cell, line in pairs}
    solution.restart()  # a call that raised has left the tracing on
    return reached


def _functions(statement: Statement) -> list[tuple[str, Function]]:
    node = statement.node
    if isinstance(node, ast.ClassDef):
        return [
            (f"{node.name}.{each.name}", each) for each in node.body if isinstance(each, Function)
        ]
    return [(node.name, node)] if isinstance(node, Function) else []


def _missed_branches(body: list[ast.stmt], lines: set[int]) -> Iterator[ast.stmt]:
    """The first statement of each `if` branch that never ran, unless it computes nothing."""
    for node in body:
        for branch in filter(None, (getattr(node, "body", None), getattr(node, "orelse", None))):
            works = any(
                isinstance(n, (ast.Assign, ast.AugAssign, ast.Return))
                for each in branch
                for n in ast.walk(each)
            )
            if any(branch[0].lineno <= line <= (branch[-1].end_lineno or 0) for line in lines):
                yield from _missed_branches(branch, lines)
            elif works and isinstance(node, ast.If):
                yield branch[0]
