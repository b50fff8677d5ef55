"""Run a model solution in its own folder, and note the calls that it makes."""

import ast
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from refpca.core.errors import InputError
from refpca.engine.process import plain_process
from refpca.engine.reading import Call, Reading
from refpca.engine.replies import Crash, Reply
from refpca.engine.subject import Subject
from refpca.reader.recording import RecordedCall, as_written, calls_in, record_request
from refpca.reader.source.facts import Function, returned
from refpca.reader.source.program import Program, Statement
from refpca.spec.cases.classroom import suite

_SECONDS = 300


@dataclass(frozen=True)
class Recording:
    """The first `own` calls are the solution's, and the rest are proposals.

    `stops` say where its top-level code raised, which may have kept it from making calls.
    """

    calls: list[RecordedCall]
    own: int
    stops: list[str]


class _Solution(Subject):
    """It is the instructor's own code, so it runs unconfined, and can read its data."""

    given_up = None

    def __init__(self) -> None:
        super().__init__(_SECONDS)
        self._process = plain_process("refpca.worker.solution", os.environ, in_scratch=True)

    def _load(self, call: Call, names: set[str]) -> Crash | None:
        return None

    def ask(self, method: str, **arguments: object) -> Reply:
        reply = self._request(method, arguments, _SECONDS)
        if reply.crash:
            raise InputError(f"the solution's top-level code did not finish: {reply.crash.message}")
        return reply


def record(program: Program, folder: Path, proposed: Sequence[Reading]) -> Recording:
    statements = as_written(program)
    with closing(_Solution()) as solution:
        # In another language no top-level code runs, so nothing reads the folder.
        solution.ask("enter", folder=str(folder.resolve()) if program.is_python else ".")
        crashes = solution.ask("record", **record_request(program, statements)).crashes
        own = len(calls_in(solution.ask("recorded").document))
        for reading in proposed:
            probe = suite(0, reading.call.domain).probes.first
            solution.run(reading.call, probe, [output.expression for output in reading.outputs])
        solution.ask("call_by_names", functions=list(_returning(statements)))
        calls = calls_in(solution.ask("recorded").document)
        solution.ask("leave")
    stops = [
        f"{program.place_of(crash.code, crash.line) or statement.place}: {crash}"
        for statement, crash in zip(statements, crashes, strict=True)
        if crash
    ]
    return Recording(calls, own, stops)


def _returning(statements: Sequence[Statement]) -> Iterator[tuple[str, str, str]]:
    """The module, class and name of each public function that takes something and returns."""
    for statement in statements:
        owner = statement.node.name if isinstance(statement.node, ast.ClassDef) else ""
        for node in getattr(statement.node, "body", ()) if owner else [statement.node]:
            if (
                isinstance(node, Function)
                and node.name[0] != "_"
                and node.args.args
                and returned(node)
            ):
                yield statement.cell.module, owner, node.name
