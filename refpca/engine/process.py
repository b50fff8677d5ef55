"""One subject's process, and a connection to it with a deadline on every request."""

import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from refpca.core.errors import InputError
from refpca.engine.clock import Clock, cpu_clock
from refpca.engine.replies import Crash, Garbled, Reply, decode
from refpca.engine.scratch import ScratchFull, check_scratch, new_scratch
from refpca.engine.spawn import spawn
from refpca.worker import wire

#: The kinds of crash other than exceptions: a call took too long, the process ended, or the call
#: was not made because the subject had used up its time.
TIME_LIMIT, LOST, GAVE_UP = "TimeLimit", "ProcessLost", "NotRun"
_READ_BYTES = 2**16
_LOOK_EVERY = 0.1
# The wall-clock limit is this many times the limit on CPU time, and this much more.
_WALL_FACTOR, _WALL_SECONDS = 5, 10

#: From the libraries that it will import to a new process.
Start: TypeAlias = Callable[[Collection[str]], "Process"]


def check_time_limit(seconds: float) -> None:
    if not 0 < seconds <= 3600:
        raise InputError(f"the timeout must be above 0 and at most 3600 seconds, not {seconds:g}")


class Interrupted(Exception):
    """No answer came, and the machine may be at fault, so no verdict may rest on it. The message
    is a clause, to put in a sentence."""


class Process:
    """`end` stops it, and returns whether it died of SIGKILL, where that is known.

    With a `cpu` clock the time limits count CPU time, and without one the time that passes.

    Attributes:
        took: The seconds that the last request took, counted as the limits are.
    """

    def __init__(
        self,
        connection: socket.socket,
        scratch: "TemporaryDirectory[str]",
        end: Callable[[], bool | None],
        cpu: Clock | None = None,
    ) -> None:
        self._connection, self._scratch, self._end, self._cpu = connection, scratch, end, cpu
        self._clock = cpu or time.monotonic
        self._next_look = time.monotonic() + _LOOK_EVERY
        self.alive, self.took, self._killed = True, 0.0, False
        self._received = bytearray()
        # Of the request that is being answered: its limit, its start, and its wall-clock deadline.
        self._seconds = self._started = self._deadline = 0.0

    def request(self, method: str, arguments: dict[str, Any], seconds: float) -> Reply:
        """The reply. If there is none in time, the process is ended and the crash says why.

        Raises:
            Interrupted: It waited, or got no turn on a busy machine, or the system killed it.
        """
        (reply,) = self.requests(method, [arguments], seconds)
        return reply

    def requests(
        self, method: str, batch: Sequence[dict[str, Any]], seconds: float
    ) -> Generator[Reply, None, None]:
        """Like `request` for each, with its own time limit, but sent together so that the process
        need not wait for the judge. The replies stop when the process ends, and the process is
        ended if they are not all read."""
        # Windows drops a dead process's unread replies, so the wrong call would be blamed.
        for group in [[each] for each in batch] if sys.platform == "win32" else [batch]:
            unsent, unread = wire.encode_request(method, *group), len(group)
            self._started = self._clock()
            try:
                while unread and self.alive:
                    unread -= 1
                    yield self._exchange(unsent, seconds, is_last=not unread)
                    unsent = b""
            finally:
                if unread:
                    self.close()

    def close(self) -> None:
        if self.alive:
            self.alive = False
            self._killed = bool(self._end())
            self._connection.close()
            with suppress(RecursionError):
                self._scratch.cleanup()

    def _exchange(self, message: bytes, seconds: float, *, is_last: bool) -> Reply:
        self._seconds, self.took = seconds, 0.0
        self._deadline = time.monotonic() + _wall_seconds(seconds)
        try:
            self._send(message)
            payload = self._receive()
            if is_last:
                self._check_time()
            else:  # the clock may already include some of the next call
                self.took = min(self._clock() - self._started, seconds)
                self._started += self.took
            return decode(payload)
        except TimeoutError:
            unit = "s of CPU time" if self._cpu else "s"
            crash = Crash(TIME_LIMIT, f"no answer within {seconds:g} {unit}")
        except Garbled:
            crash = Crash(
                LOST, "its process sent something that is not an answer, or too long a one"
            )
        except ScratchFull:
            crash = Crash(LOST, "its process wrote too much to disk")
        except OSError:
            self.close()
            if self._killed:  # it hung up before our SIGKILL, and it cannot signal itself
                raise Interrupted("the system ended its process, as when memory runs out") from None
            crash = Crash(LOST, "its process ended without an answer")
        self.close()
        return Reply(crash)

    def _check_time(self) -> None:
        """Bring `took` up to date, and raise if a limit has passed."""
        self.took = self._clock() - self._started
        if self.took >= self._seconds:
            raise TimeoutError
        if time.monotonic() >= self._deadline:
            self.close()
            raise Interrupted(
                f"it gave no answer in {_wall_seconds(self._seconds):g} s, yet had CPU time left, "
                "so either it waits for something or the machine is too busy"
            )

    def _send(self, message: bytes) -> None:
        unsent = memoryview(message)
        while unsent:
            self._connection.settimeout(_LOOK_EVERY)
            try:
                unsent = unsent[self._connection.send(unsent) :]
            except TimeoutError:
                self._check_time()

    def _receive(self) -> bytes:
        self._read_until(wire.LENGTH.size)
        (length,) = wire.LENGTH.unpack_from(self._received)
        if length > wire.MAX_REPLY_BYTES:
            raise Garbled
        self._read_until(end := wire.LENGTH.size + length)
        payload = bytes(self._received[wire.LENGTH.size : end])
        del self._received[:end]
        return payload

    def _read_until(self, size: int) -> None:
        while len(self._received) < size:
            if time.monotonic() >= self._next_look:
                check_scratch(self._scratch.name)
                self._next_look = time.monotonic() + _LOOK_EVERY
            # Look again no later than the limit could pass.
            self._connection.settimeout(min(_LOOK_EVERY, self._seconds - self.took))
            with suppress(TimeoutError):
                chunk = self._connection.recv(_READ_BYTES)
                if not chunk:
                    raise ConnectionResetError
                self._received += chunk
            if len(self._received) < size:
                self._check_time()


def _wall_seconds(seconds: float) -> float:
    return _WALL_FACTOR * seconds + _WALL_SECONDS


def plain_process(
    module: str,
    environment: Mapping[str, str],
    *,
    in_scratch: bool,
    by_cpu_time: bool = False,
    python: str | None = None,
) -> Process:
    """A fresh Python with no isolation, which works in its scratch folder or in ours."""
    scratch = new_scratch()
    child, connection = spawn(
        module, environment, folder=scratch.name if in_scratch else None, python=python
    )

    def end() -> None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.wait()

    return Process(connection, scratch, end, cpu_clock(child.pid) if by_cpu_time else None)
