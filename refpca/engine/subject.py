"""The PCA under test, in a process of its own that is started again whenever it is lost."""

import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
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
_NO_ANSWER = Reply(Crash(LOST, "its process sent something that is not an answer"))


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
        if crash := self._make_ready(call, expressions):
            return Reply(crash)
        arguments = self._arguments(call, case, expressions, watch) | {"look_inside": look_inside}
        arguments |= {"max_events": inf} if to_the_end else {}
        limit = (seconds or self.seconds) * (_WATCHING_COST if to_the_end else 1)
        reply = self._request("run", arguments, limit, timed=not to_the_end)
        return self._checked(reply, expressions, look_inside=look_inside)

    def run_each(
        self,
        call: Call,
        cases: Sequence[Case],
        expressions: Sequence[str],
        seconds: float | None = None,
    ) -> Iterator[Reply]:
        """Like `run` on each case, but faster, as the cases are sent together. Make no other call
        until the last reply, or one that passed a limit, has been read."""
        waiting = deque(cases)
        while waiting:
            if crash := self._make_ready(call, expressions):
                waiting.popleft()
                yield Reply(crash)
                continue
            assert self._process is not None
            batch = [self._arguments(call, case, expressions, None) for case in waiting]
            with closing(self._process.requests("run", batch, seconds or self.seconds)) as replies:
                for reply in replies:
                    waiting.popleft()
                    self._count_time("run", reply, timed=True)
                    yield self._checked(reply, expressions, look_inside=False)
                    if self.given_up:
                        break

    def close(self) -> None:
        if self._process:
            self._process.close()

    @property
    def _running(self) -> bool:
        return self._process is not None and self._process.alive

    def _make_ready(self, call: Call, expressions: Sequence[str]) -> Crash | None:
        if reason := self.given_up:
            return Crash(GAVE_UP, reason)
        return self._load(call, set(_names_in(call.setup, *expressions)))

    def _arguments(
        self,
        call: Call,
        case: Case | None,
        expressions: Sequence[str],
        watch: tuple[str, ...] | None,
    ) -> dict[str, object]:
        """Those of `worker.session.Session.run`."""
        names = _names_in(call.setup, *expressions)
        samples, others = inputs_for(call, case) if case else ({}, {})
        return {
            "module": call.module,
            "setup": call.setup,
            "expressions": expressions,
            "inputs": {**others, "k": case and k_argument(call, case)},
            "data": {name: rows for name, rows in samples.items() if name in names or call.width},
            "form": call.form,
            "script": call.script.chunks if call.script else (),
            "look_inside": False,
            "watch": watch,
            "max_events": _WATCHED_EVENTS,
            "widen": widening(call.width, samples) if call.width else "",
        }

    def _checked(self, reply: Reply, expressions: Sequence[str], *, look_inside: bool) -> Reply:
        self._has_answered |= reply.crash is None
        return answering(reply, expressions, look_inside=look_inside) or _NO_ANSWER

    def _request(
        self, method: str, arguments: dict[str, object], seconds: float, *, timed: bool = True
    ) -> Reply:
        assert self._process is not None
        reply = self._process.request(method, arguments, seconds)
        self._count_time(method, reply, timed=timed)
        return reply

    def _count_time(self, method: str, reply: Reply, *, timed: bool) -> None:
        assert self._process is not None
        elapsed = self._process.took
        timed_out = reply.crash is not None and reply.crash.kind == TIME_LIMIT
        if timed or timed_out:
            self._spent += elapsed
        if timed_out:
            self._timeouts += 1
        elif method == "run" and timed:
            self._timeouts, self.slowest = 0, max(self.slowest, elapsed)


@lru_cache(maxsize=256)
def _names_in(*sources: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d]\w*", " ".join(sources)))
