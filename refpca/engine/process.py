"""One subject's process, and a connection to it with a deadline on every request."""

import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from refpca.core.errors import InputError
from refpca.engine.clock import Clock, cpu_clock
from refpca.engine.replies import Crash, Garbled, Reply, decode
from refpca.engine.spawn import spawn
from refpca.worker import wire

#: The kinds of crash that are no exception: too slow, gone, and not called for want of time.
TIME_LIMIT, LOST, GAVE_UP = "TimeLimit", "ProcessLost", "NotRun"
MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES = 128 * 2**20, 1000
_LOOK_EVERY = 0.1
# The wall-clock limit is this many times the limit on CPU time, and this much more.
_WALL_FACTOR, _WALL_SECONDS = 5, 10

#: From the libraries that it will import to a new process.
Start: TypeAlias = Callable[[Collection[str]], "Process"]


def check_time_limit(seconds: float) -> None:
    if not 0 < seconds <= 3600:
        raise InputError(f"the timeout must be above 0 and at most 3600 seconds, not {seconds:g}")


class Interrupted(Exception):
    """The machine, and perhaps not the subject, kept an answer from coming. No verdict may rest on
    that. The message is a clause."""


class _ScratchFull(Exception):
    pass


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
        self._next_look = time.monotonic() + _LOOK_EVERY
        self.alive, self.took, self._killed = True, 0.0, False

    def request(self, method: str, arguments: dict[str, Any], seconds: float) -> Reply:
        """The reply. If there is none in time, the process is ended and the crash says why.

        Raises:
            Interrupted: It waited, or got no turn on a busy machine, or the system killed it.
        """
        check_time = self._timer(seconds)
        try:
            self._send(wire.encode_request(method, arguments), check_time)
            (length,) = wire.LENGTH.unpack(self._receive(wire.LENGTH.size, check_time))
            if length > wire.MAX_REPLY_BYTES:
                raise Garbled
            return decode(self._receive(length, check_time))
        except TimeoutError:
            unit = "s of CPU time" if self._cpu else "s"
            crash = Crash(TIME_LIMIT, f"no answer within {seconds:g} {unit}")
        except Garbled:
            crash = Crash(
                LOST, "its process sent something that is not an answer, or too long a one"
            )
        except _ScratchFull:
            crash = Crash(LOST, "its process wrote too much to disk")
        except OSError:
            self.close()
            if self._killed:  # it was gone before we killed it, and it can send no signal itself
                raise Interrupted("the system ended its process, as when memory runs out") from None
            crash = Crash(LOST, "its process ended without an answer")
        self.close()
        return Reply(crash)

    def close(self) -> None:
        if self.alive:
            self.alive = False
            self._killed = bool(self._end())
            self._connection.close()
            with suppress(RecursionError):
                self._scratch.cleanup()

    def _timer(self, seconds: float) -> Callable[[], None]:
        """A function that brings `took` up to date, and raises once a limit has passed."""
        clock, wall_seconds = self._cpu or time.monotonic, _WALL_FACTOR * seconds + _WALL_SECONDS
        start, deadline = clock(), time.monotonic() + wall_seconds

        def check_time() -> None:
            self.took = clock() - start
            if self.took >= seconds:
                raise TimeoutError
            if time.monotonic() >= deadline:
                self.close()
                raise Interrupted(
                    f"it gave no answer in {wall_seconds:g} s, yet had CPU time left, so either it "
                    "waits for something or the machine is too busy"
                )

        return check_time

    def _send(self, message: bytes, check_time: Callable[[], None]) -> None:
        self._connection.settimeout(_LOOK_EVERY)
        unsent = memoryview(message)
        while unsent:
            try:
                unsent = unsent[self._connection.send(unsent) :]
            except TimeoutError:
                check_time()

    def _receive(self, size: int, check_time: Callable[[], None]) -> bytes:
        received = bytearray()
        while len(received) < size:
            if time.monotonic() >= self._next_look:
                self._check_scratch()
                self._next_look = time.monotonic() + _LOOK_EVERY
            with suppress(TimeoutError):
                chunk = self._connection.recv(min(size - len(received), 2**20))
                if not chunk:
                    raise ConnectionResetError
                received += chunk
            check_time()
        return bytes(received)

    def _check_scratch(self) -> None:
        folders, size, count = [self._scratch.name], 0, 0
        for folder in folders:
            try:
                with os.scandir(folder) as entries:
                    for entry in entries:
                        size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                        folders += [entry.path] * entry.is_dir(follow_symlinks=False)
                        if size > MAX_SCRATCH_BYTES or count > MAX_SCRATCH_FILES:
                            raise _ScratchFull
            except FileNotFoundError:
                continue
            except OSError:  # a folder that cannot be measured could hold anything
                raise _ScratchFull from None


def new_scratch() -> "TemporaryDirectory[str]":
    return TemporaryDirectory(prefix="refpca-", ignore_cleanup_errors=True)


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
