"""The PCA under test, in a process of its own that is started again whenever it is lost."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import inf

from refpca.engine.convert import inputs_for, k_argument
from refpca.engine.process import GAVE_UP, LOST, TIME_LIMIT, Process
from refpca.engine.reading import Call
from refpca.engine.replies import Crash, Reply, answering
from refpca.engine.wide import widening
from refpca.spec.cases.case import Case

TIME_LIMITS_IN_A_ROW = 3
# Watching stops after this many calls and returns, which take a few hundredths of a second.
_WATCHED_EVENTS = 50_000
# Code that is watched to its end may be this many times slower.
_WATCHING_COST = 20


class Subject(ABC):
    """A subclass says how its code is loaded, and when it has had enough time.

    Attributes:
        seconds: The time limit for one call: CPU time for a submission, and wall-clock time for a
            library, which may do its work in other processes.
        slowest: The longest that a call has taken to answer.
        unloaded: For each name that failed to load, the crash. A star import's name is "*".
    """

    def __init__(self, seconds: float) -> None:
        self.seconds, self.slowest = seconds, 0.0
        self.unloaded: dict[str, Crash] = {}
        self._process: Process | None = None
        self._spent, self._timeouts, self._has_answered = 0.0, 0, False

    @property
    @abstractmethod
    def given_up(self) -> str | None:
        """Why no further call is made, if none is."""

    @abstractmethod
    def _load(self, call: Call, names: set[str]) -> Crash | None:
        """Leave a running process that holds what the call needs, or say why not."""

    def run(
        self,
        call: Call,
        case: Case | None,
        expressions: Sequence[str],
        *,
        look_inside: bool = False,
        watch: tuple[str, ...] | None = None,
        seconds: float | None = None,
        to_the_end: bool = False,
    ) -> Reply:
        """Make the call, and evaluate each expression. With no case, the call makes its own data.

        The reply's `calls` hold any ready-made PCA that a submission ran. With `watch` they also
        hold its own first calls, and those into these packages; with `to_the_end`, all of them.

        Raises:
            Interrupted: The machine may be why a submission did not answer.
        """
        if reason := self.given_up:
            return Reply(Crash(GAVE_UP, reason))
        names = set(re.findall(r"[^\W\d]\w*", f"{call.setup} {' '.join(expressions)}"))
        if crash := self._load(call, names):
            return Reply(crash)
        samples, others = inputs_for(call, case) if case else ({}, {})
        arguments: dict[str, object] = {
            "module": call.module,
            "setup": call.setup,
            "expressions": list(expressions),
            "inputs": {**others, "k": case and k_argument(call, case)},
            "data": {name: rows for name, rows in samples.items() if name in names or call.width},
            "form": call.form,
            "script": call.script.chunks if call.script else (),
            "look_inside": look_inside,
            "watch": watch,
            "max_events": inf if to_the_end else _WATCHED_EVENTS,
        }
        arguments |= {"widen": widening(call.width, samples)} if call.width else {}
        limit = (seconds or self.seconds) * (_WATCHING_COST if to_the_end else 1)
        reply = self._request("run", arguments, limit, timed=not to_the_end)
        self._has_answered |= reply.crash is None
        lost = Reply(Crash(LOST, "its process sent something that is not an answer"))
        return answering(reply, expressions, look_inside=look_inside) or lost

    def close(self) -> None:
        if self._process:
            self._process.close()

    @property
    def _running(self) -> bool:
        return self._process is not None and self._process.alive

    def _request(
        self, method: str, arguments: dict[str, object], seconds: float, *, timed: bool = True
    ) -> Reply:
        assert self._process is not None
        reply = self._process.request(method, arguments, seconds)
        elapsed = self._process.took
        timed_out = reply.crash is not None and reply.crash.kind == TIME_LIMIT
        if timed or timed_out:
            self._spent += elapsed
        if timed_out:
            self._timeouts += 1
        elif method == "run" and timed:
            self._timeouts, self.slowest = 0, max(self.slowest, elapsed)
        return reply
