"""Where subjects' processes come from: the fork server on Linux, a plain process elsewhere."""

import json
import signal
import socket
import sys
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from refpca.engine.clock import cpu_clock
from refpca.engine.spawn import bare_environment, spawn
from refpca.worker.preload import needs_among

if TYPE_CHECKING:
    from refpca.engine.process import Process


@dataclass(frozen=True)
class Isolation:
    """Which protections were on."""

    files: bool = False
    network: bool = False
    signals: bool = False
    processes: bool = False
    memory: bool = False
    other_user: bool = False

    @property
    def warning(self) -> str | None:
        reach = "that any user may" if self.other_user else "that you may"
        gaps = {
            f"read and write the files {reach}": self.files,
            "use the network": self.network,
            "signal your processes": self.signals,
            "leave processes behind": self.processes,
            "use any amount of memory": self.memory,
        }
        missing = [gap for gap, closed in gaps.items() if not closed]
        return (
            f"Isolation is not complete here: a submission can {'; '.join(missing)}."
            if missing
            else None
        )


class Launcher:
    """The fork server starts at once, so that numpy loads there while the judge gets ready.

    `without` names protections to leave off, for tests of the others.
    """

    def __init__(self, *, isolate: bool = True, without: Collection[str] = ()) -> None:
        self.isolate, self._without = isolate, without
        self._server = _ForkServer(without) if isolate and sys.platform == "linux" else None

    def revive(self) -> None:
        """Replace the server if it has died."""
        if self._server and self._server.has_died:
            self._server.close()
            self._server = _ForkServer(self._without)

    @property
    def isolation(self) -> Isolation:
        if self._server is None:
            return Isolation()
        landlock, seccomp, user = (m in self._server.means for m in ("landlock", "seccomp", "user"))
        return Isolation(
            files=landlock,
            network=seccomp,
            signals=seccomp or user,
            processes=seccomp,
            memory=True,
            other_user=user,
        )

    def start(self, libraries: Collection[str], memory_mb: int = 1024) -> "Process":
        """A new process, with these libraries already imported if they are common ones."""
        # These import numpy, and the server must be started before that.
        from refpca.engine.process import Process, plain_process
        from refpca.engine.scratch import new_scratch

        if self._server is None:
            return plain_process(
                "refpca.worker.serve", bare_environment(), in_scratch=True, by_cpu_time=True
            )
        scratch = new_scratch()
        pid, connection = self._server.fork(scratch.name, memory_mb * 2**20, needs_among(libraries))
        return Process(connection, scratch, partial(self._server.end, pid), cpu_clock(pid))

    def close(self) -> None:
        if self._server:
            self._server.close()


class _ForkServer:
    """The judge's side of `refpca.worker.server`."""

    def __init__(self, without: Collection[str]) -> None:
        self._process, self._control = spawn(
            "refpca.worker.server",
            bare_environment(),
            arguments=list(without),
            folder="/",
            kind=socket.SOCK_SEQPACKET,
        )
        self._means: list[str] | None = None

    @property
    def has_died(self) -> bool:
        return self._process.poll() is not None

    @property
    def means(self) -> list[str]:
        """The means of isolation that work here."""
        return self._wait_until_ready()

    def fork(self, scratch: str, memory: int, libraries: list[str]) -> tuple[int, socket.socket]:
        """A locked-down child's id, and the connection to it."""
        self._wait_until_ready()
        request = json.dumps({"scratch": scratch, "memory": memory, "libraries": libraries})
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [request.encode()], [theirs.fileno()])
        return int(self._answer()), ours

    def end(self, pid: int) -> bool:
        """Kill a child, and return whether it died of SIGKILL."""
        try:
            self._control.send(json.dumps({"end": pid}).encode())
            return int(self._answer()) == -signal.SIGKILL
        except OSError:  # a server that has died took its children with it
            return True

    def close(self) -> None:
        self._control.close()
        self._process.wait()

    def _wait_until_ready(self) -> list[str]:
        if self._means is None:
            self._means = list(json.loads(self._answer()))
        return self._means

    def _answer(self) -> bytes:
        if not (answer := self._control.recv(1024)):
            raise ConnectionResetError("refpca's fork server has stopped")
        return answer
