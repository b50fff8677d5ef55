"""A submission as a subject: only the statements that a call needs are loaded."""

from refpca.engine.process import Interrupted, Start
from refpca.engine.reading import Call
from refpca.engine.replies import Crash
from refpca.engine.subject import TIME_LIMITS_IN_A_ROW, Subject
from refpca.reader.source.program import Program, Statement

# All of a submission's calls together get this many times the limit for one.
_TIME_LIMITS_IN_ALL = 12
# Importing a large library from a cold disk is not the submission's own time.
_IMPORT_SECONDS = 60


class ProgramSubject(Subject):
    def __init__(self, program: Program, start: Start, seconds: float) -> None:
        super().__init__(seconds)
        self.program, self._start = program, start
        self._names: set[str] = set()
        self._loaded: list[Statement] | None = None

    @property
    def given_up(self) -> str | None:
        hangs = self._timeouts >= TIME_LIMITS_IN_A_ROW
        slow = self._spent >= _TIME_LIMITS_IN_ALL * self.seconds
        return "the submission had used up its time" if hangs or slow else None

    @property
    def packages(self) -> set[str]:
        """Those that its calls have needed so far."""
        return {name.partition(".")[0] for name in self.program.libraries(self._names)}

    def _load(self, call: Call, names: set[str]) -> Crash | None:
        """What earlier calls needed stays loaded."""
        wanted = self._names | (call.script.needs if call.script else names & self.program.defined)
        if not self._running:
            self._process, self._loaded = self._start(self.program.libraries(wanted)), None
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
