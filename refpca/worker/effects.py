"""Stop a library's method from changing anything outside its process.

refpca calls methods that it knows nothing about, to see what they return. This is a guard against
accidents, and no sandbox: compiled code goes past it.
"""

import os
import sys
from typing import Any

# Python's audit events, by their beginnings.
_EFFECTS = (
    "os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.truncate", "os.link", "os.symlink",
    "os.chmod", "os.chown", "os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn",
    "os.startfile", "os.kill", "shutil.", "subprocess.", "socket.", "sqlite3.", "webbrowser.",
    "builtins.input",
)  # fmt: skip


class EffectGuard:
    """While it is on, writing a file, starting a program or using the network is an error."""

    def __init__(self) -> None:
        self.is_on = self._is_installed = False

    def turn_on(self) -> None:
        if not self._is_installed:  # a hook cannot be removed, and most checks need none
            sys.addaudithook(self._refuse)
        self.is_on = self._is_installed = True

    def _refuse(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self.is_on and (event.startswith(_EFFECTS) or _is_write(event, arguments)):
            raise PermissionError(f"refpca only looks at results, and does not allow {event}")


def _is_write(event: str, arguments: tuple[Any, ...]) -> bool:
    return event == "open" and bool(arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT))
