"""Start an interpreter, and talk to it over two pipes."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from refpca.worker.crashes import Unanswerable
from refpca.worker.languages import messages
from refpca.worker.languages.interpreter import Installation
from refpca.worker.languages.known import INTERPRETERS, installation_of
from refpca.worker.wire import MAX_REPLY_BYTES

_DOUBLE = 8


class Channel:
    def __init__(self, name: str, folder: Path) -> None:
        interpreter = INTERPRETERS[name]
        (folder / interpreter.driver_file).write_text(interpreter.driver, encoding="utf-8")
        (folder / interpreter.driver_file).chmod(0o644)
        (requests, sending), (receiving, replies) = os.pipe(), os.pipe()
        self._sending, self._receiving = os.fdopen(sending, "wb"), os.fdopen(receiving, "rb")
        self.theirs = (requests, replies)
        for end in self.theirs:
            os.set_inheritable(end, True)
            if sys.platform == "linux":  # it opens a pipe anew by its name, maybe as another user
                os.fchmod(end, 0o666)
        self.installation = installation_of(name)
        self.environment = {
            **os.environ,
            **self.installation.environment,
            "REFPCA_REQUESTS": f"/dev/fd/{requests}",
            "REFPCA_REPLIES": f"/dev/fd/{replies}",
        }

    def close_their_ends(self) -> None:
        for end in self.theirs:
            os.close(end)

    def ask(self, *request: Any) -> Any:
        """If the interpreter has ended, so does the worker, as if the code had been Python."""
        try:
            self._sending.write(messages.encode(request))
            self._sending.flush()
            (length,) = np.frombuffer(self._receiving.read(_DOUBLE))
        except (OSError, ValueError):
            os._exit(0)
        if not 0 < length * _DOUBLE <= MAX_REPLY_BYTES:
            raise Unanswerable
        return messages.decode(self._receiving.read(int(length) * _DOUBLE))


_open: dict[str, Channel] = {}


def channel_to(name: str) -> Channel:
    """The one that the fork server opened, or else one to a new interpreter with no sandbox."""
    if name not in _open:
        channel = _open[name] = Channel(name, Path.cwd())
        subprocess.Popen(
            channel.installation.command,
            env=channel.environment,
            pass_fds=channel.theirs,
        )
        channel.close_their_ends()
    return _open[name]


def split_off_interpreter(
    name: str, scratch: Path, connection: int, confine: Callable[[Installation | None], None]
) -> None:
    """This process becomes the interpreter, and the call returns in a child that is the worker.

    So the process that the judge times and ends is the one that runs the submission's code.
    """
    channel = _open[name] = Channel(name, scratch)
    if not os.fork():
        channel.close_their_ends()
        confine(None)
        return
    os.close(connection)
    command = channel.installation.command
    program = os.open(command[0], os.O_RDONLY)
    confine(channel.installation)
    os.execve(program, command, channel.environment)
