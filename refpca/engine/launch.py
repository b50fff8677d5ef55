"""Where subjects' processes come from: the fork server on Linux, a plain process elsewhere."""

import json
import signal
import socket
import sys
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from subprocess import Popen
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
    """It starts its server at once, so that numpy loads there while the judge gets ready."""

    def __init__(self, *, isolate: bool = True, without: Collection[str] = ()) -> None:
        self.isolate, self._without = isolate, without
        self._server = self._new_server() if isolate and sys.platform == "linux" else None

    def revive(self) -> None:
        """Replace the server if it has died."""
        if self._server and self._server[0].poll() is not None:
            self._server[1].close()
            self._server = self._new_server()
            vars(self).pop("isolation", None)

    @cached_property
    def isolation(self) -> Isolation:
        if self._server is None:
            return Isolation()
        means = json.loads(self._answer())
        seccomp, user = "seccomp" in means, "user" in means
        return Isolation("landlock" in means, seccomp, seccomp or user, seccomp, True, user)

    def start(self, libraries: Collection[str], memory_mb: int = 1024) -> "Process":
        """A new process, with these libraries already imported if they are common ones."""
        from refpca.engine.process import Process, plain_process
        from refpca.engine.scratch import new_scratch

        if self._server is None or not self.isolation.memory:
            return plain_process(
                "refpca.worker.serve", bare_environment(), in_scratch=True, by_cpu_time=True
            )

        scratch = new_scratch()
        connection, theirs = socket.socketpair()
        known = needs_among(libraries)
        request = {"scratch": scratch.name, "memory": memory_mb * 2**20, "libraries": known}
        with theirs:
            socket.send_fds(self._server[1], [json.dumps(request).encode()], [theirs.fileno()])
        pid = int(self._answer())
        return Process(connection, scratch, lambda: self._end(pid), cpu_clock(pid))

    def close(self) -> None:
        if self._server:
            self._server[1].close()
            self._server[0].wait()

    def _new_server(self) -> tuple["Popen[bytes]", socket.socket]:
        return spawn(
            "refpca.worker.server",
            bare_environment(),
            arguments=list(self._without),
            folder="/",
            kind=socket.SOCK_SEQPACKET,
        )

    def _end(self, pid: int) -> bool:
        assert self._server
        try:
            self._server[1].send(json.dumps({"end": pid}).encode())
            return int(self._answer()) == -signal.SIGKILL
        except OSError:  # a server that has died took its children with it
            return True

    def _answer(self) -> bytes:
        assert self._server
        answer = self._server[1].recv(1024)
        if not answer:
            raise ConnectionResetError("refpca's fork server has stopped")
        return answer
