"""Start an interpreter, and exchange messages with it."""

import os
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any

from refpca.worker.crashes import Unanswerable
from refpca.worker.languages import messages
from refpca.worker.languages.interpreter import Installation
from refpca.worker.languages.known import INTERPRETERS, installation_of

_ANSWERED = b"refpca has answered"
_LONGEST_LINE = 2**16


class Channel(ABC):
    """The driver reads each request from the path `requests`, and writes its reply to `replies`."""

    def __init__(self, name: str, folder: Path, requests: str, replies: str) -> None:
        for file, text in INTERPRETERS[name].driver.items():
            (folder / file).write_text(text, encoding="utf-8")
            (folder / file).chmod(0o644)
        self.installation = installation_of(name)
        paths = {"REFPCA_REQUESTS": requests, "REFPCA_REPLIES": replies}
        self.environment = {**os.environ, **self.installation.environment, **paths}

    def ask(self, *request: Any) -> Any:
        """If the interpreter has ended, so does the worker, as if the code had been Python."""
        message = messages.encode(request)
        try:
            return self._exchange(message)
        except (OSError, EOFError):
            os._exit(0)
        except ValueError:
            raise Unanswerable from None

    @abstractmethod
    def _exchange(self, message: bytes) -> Any: ...


class _Pipes(Channel):
    """For the sandbox, where the worker is not the interpreter's parent."""

    def __init__(self, name: str, folder: Path) -> None:
        (requests, sending), (receiving, replies) = os.pipe(), os.pipe()
        super().__init__(name, folder, f"/dev/fd/{requests}", f"/dev/fd/{replies}")
        self._sending, self._receiving = os.fdopen(sending, "wb"), os.fdopen(receiving, "rb")
        self.interpreters_ends = (requests, replies)
        for end in self.interpreters_ends:
            os.set_inheritable(end, True)
            if sys.platform == "linux":  # it opens a pipe anew by its name, maybe as another user
                os.fchmod(end, 0o666)

    def _exchange(self, message: bytes) -> Any:
        self._sending.write(message)
        self._sending.flush()
        return messages.read(self._receiving)


class _Files(Channel):
    """For any system. A line on the interpreter's standard input says that a request is ready,
    and a line in its output that the reply is."""

    def __init__(self, name: str, folder: Path) -> None:
        self._requests, self._replies = folder / "refpca_request", folder / "refpca_reply"
        super().__init__(name, folder, str(self._requests), str(self._replies))
        self._interpreter = subprocess.Popen(
            self.installation.command,
            env=self.environment | {"REFPCA_ANSWERED": _ANSWERED.decode()},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )

    def _exchange(self, message: bytes) -> Any:
        turns, output = self._interpreter.stdin, self._interpreter.stderr
        assert turns
        assert output
        self._requests.write_bytes(message)
        turns.write(b"go\n")
        turns.flush()
        while (line := output.readline(_LONGEST_LINE)).strip() != _ANSWERED:
            if not line:
                raise EOFError
        with self._replies.open("rb") as reply:
            return messages.read(reply)


_open: dict[str, Channel] = {}


def channel_to(name: str) -> Channel:
    """The one that the fork server opened, or else one to a new interpreter with no sandbox."""
    if name not in _open:
        _open[name] = _Files(name, Path.cwd())
    return _open[name]


def split_off_interpreter(
    name: str, scratch: Path, connection: int, confine: Callable[[Installation | None], None]
) -> None:
    """This process becomes the interpreter, and the call returns in a child that is the worker.

    So the process that the judge times and ends is the one that runs the submission's code.
    """
    channel = _open[name] = _Pipes(name, scratch)
    if not os.fork():
        for end in channel.interpreters_ends:
            os.close(end)
        confine(None)
        return
    os.close(connection)
    command = channel.installation.command
    program = os.open(command[0], os.O_RDONLY)
    confine(channel.installation)
    os.execve(program, command, channel.environment)
