"""A submission as a subject: only the statements that a call needs are loaded."""

import ast
import builtins

from refpca.engine.process import Interrupted, Start
from refpca.engine.reading import Call
from refpca.engine.replies import Crash
from refpca.engine.subject import TIME_LIMITS_IN_A_ROW, Subject
from refpca.reader.recording import RecordedCall, calls_in, record_request
from refpca.reader.source.facts import facts_of
from refpca.reader.source.flow import Flow
from refpca.reader.source.program import Program, Statement

# All of a submission's calls together get this many times the limit for one.
_TIME_LIMITS_IN_ALL = 12
# Importing a large library from a cold disk is not the submission's own time.
_IMPORT_SECONDS = 60
# Its own call may be on a large data set, and is only a source of arguments.
_RECORDING_SECONDS = 2


class ProgramSubject(Subject):
    def __init__(self, program: Program, start: Start, seconds: float) -> None:
        super().__init__(seconds)
        self.program, self._start = program, start
        self._names: set[str] = set()
        self._loaded: list[Statement] | None = None
        self._has_pandas = False

    @property
    def given_up(self) -> str | None:
        hangs = self._timeouts >= TIME_LIMITS_IN_A_ROW
        slow = self._spent >= _TIME_LIMITS_IN_ALL * self.seconds
        return "the submission had used up its time" if hangs or slow else None

    @property
    def packages(self) -> set[str]:
        """Those that its calls have needed so far."""
        return {name.partition(".")[0] for name in self.program.libraries(self._names)}

    def record(self, flow: Flow, index: int, call: ast.Call) -> list[RecordedCall]:
        """Make one of the submission's own calls, after the statements that it depends on."""
        uses, around = facts_of(call).uses, flow.statements[index]
        feeding = [flow.statements[i] for i in sorted(flow.feeding(index, uses))]
        wanted = uses.union(*(each.facts.uses for each in feeding))
        needed = self.program.needed_for(wanted, variables=False)
        made = around.replaced_by(ast.copy_location(ast.Expr(call), call))
        statements = [*needed, *(each for each in feeding if each not in needed), made]
        if self.given_up or self._load(Call(around.cell.module, ""), wanted):
            return []
        request = record_request(self.program, statements)
        request["absent"] = sorted(uses - set(dir(builtins)))
        self._loaded = None
        if self._request("record", request, min(self.seconds, _RECORDING_SECONDS)).crash:
            return []
        try:
            return calls_in(self._request("recorded", {}, self.seconds).document)
        except ValueError:  # its process can send anything
            return []

    def _load(self, call: Call, names: set[str]) -> Crash | None:
        """What earlier calls needed stays loaded."""
        wanted = self._names | (call.script.needs if call.script else names & self.program.defined)
        needs_pandas = call.form == "frame"
        if needs_pandas and not self._has_pandas:
            self.close()  # a new process with pandas preloaded is quicker than importing it here
        if not self._running:
            libraries = self.program.libraries(wanted) | ({"pandas"} if needs_pandas else set())
            self._process, self._loaded = self._start(libraries), None
            self._has_pandas = any(name.partition(".")[0] == "pandas" for name in libraries)
        if self._loaded is not None and wanted == self._names:
            return None
        needed = self.program.needed_for(wanted)
        if needed != self._loaded:
            imports = [statement for statement in needed if statement.is_import]
            # No code of the submission's runs while its libraries load.
            if crash := self._execute(imports, timed=False):
                raise Interrupted(f"its libraries could not be imported ({crash})")
            if crash := self._execute(needed, timed=True):
                return crash
        self._names, self._loaded = wanted, needed
        return None

    def _execute(self, statements: list[Statement], *, timed: bool) -> Crash | None:
        arguments: dict[str, object] = {
            "modules": self.program.modules,
            "chunks": [(statement.cell.module, statement.code) for statement in statements],
            "python2": self.program.python2,
        }
        seconds = self.seconds if timed else max(_IMPORT_SECONDS, self.seconds)
        reply = self._request("load", arguments, seconds, timed=timed)
        self.unloaded = {}
        for statement, crash in zip(statements, reply.crashes, strict=False):
            if crash:
                self.unloaded = dict.fromkeys(statement.facts.binds, crash) | self.unloaded
        return reply.crash
