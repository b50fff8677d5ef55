"""One subject's process, and a connection to it with a deadline on every request."""

import os
import pickle
import signal
import socket
import sys
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from refpca.core.errors import InputError
from refpca.engine.replies import Crash, Garbled, Reply, decode
from refpca.engine.spawn import spawn
from refpca.worker import wire

#: The kinds of crash that are no exception: too slow, gone, and not called for want of time.
TIME_LIMIT, LOST, GAVE_UP = "TimeLimit", "ProcessLost", "NotRun"
MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES = 128 * 2**20, 1000
_LOOK_EVERY = 0.1

#: From the libraries that it will import to a new process.
Start: TypeAlias = Callable[[Collection[str]], "Process"]


def check_time_limit(seconds: float) -> None:
    if not 0 < seconds <= 3600:
        raise InputError(f"the timeout must be above 0 and at most 3600 seconds, not {seconds:g}")


class _ScratchFull(Exception):
    pass


class Process:
    def __init__(
        self, connection: socket.socket, scratch: "TemporaryDirectory[str]", end: Callable[[], None]
    ) -> None:
        self._connection, self._scratch, self._end = connection, scratch, end
        self._next_look = time.monotonic() + _LOOK_EVERY
        self.alive = True

    def request(self, method: str, arguments: dict[str, Any], seconds: float) -> Reply:
        """The reply. If there is none in time, the process is ended and the crash says why."""
        deadline = time.monotonic() + seconds
        try:
            self._connection.settimeout(seconds)
            self._connection.sendall(wire.framed(pickle.dumps((method, arguments))))
            (length,) = wire.LENGTH.unpack(self._receive(wire.LENGTH.size, deadline))
            if length > wire.MAX_REPLY_BYTES:
                raise Garbled
            return decode(self._receive(length, deadline))
        except TimeoutError:
            crash = Crash(TIME_LIMIT, f"no answer within {seconds:g} s")
        except Garbled:
            crash = Crash(
                LOST, "its process sent something that is not an answer, or too long a one"
            )
        except _ScratchFull:
            crash = Crash(LOST, "its process wrote too much to disk")
        except OSError:
            crash = Crash(LOST, "its process ended without an answer")
        self.close()
        return Reply(crash)

    def close(self) -> None:
        if self.alive:
            self.alive = False
            self._end()
            self._connection.close()
            with suppress(RecursionError):
                self._scratch.cleanup()

    def _receive(self, size: int, deadline: float) -> bytes:
        received = bytearray()
        while len(received) < size:
            now = time.monotonic()
            if now >= deadline:
                raise TimeoutError
            if now >= self._next_look:
                self._check_scratch()
                self._next_look = now + _LOOK_EVERY
            self._connection.settimeout(min(deadline - now, _LOOK_EVERY))
            with suppress(TimeoutError):
                chunk = self._connection.recv(min(size - len(received), 2**20))
                if not chunk:
                    raise ConnectionResetError
                received += chunk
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


def plain_process(module: str, environment: Mapping[str, str], *, in_scratch: bool) -> Process:
    """A fresh Python with no isolation, which works in its scratch folder or in ours."""
    scratch = new_scratch()
    child, connection = spawn(module, environment, folder=scratch.name if in_scratch else None)

    def end() -> None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.wait()

    return Process(connection, scratch, end)
