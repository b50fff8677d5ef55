"""A library as a subject: its process is trusted, and imports it just as its users would."""

import os
import sys
from collections.abc import Mapping
from dataclasses import replace

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.libraries.command import ERRORS
from refpca.checking.libraries.sending import pickled
from refpca.core.errors import InputError
from refpca.engine.process import plain_process
from refpca.engine.reading import Call
from refpca.engine.replies import Crash, Reply
from refpca.engine.subject import TIME_LIMITS_IN_A_ROW, Subject
from refpca.worker.library import INSIDE

_IMPORT_SECONDS = 300


class LibrarySubject(Subject):
    """Of the adapter it reads `imports`, `version` and `install`. `objects` are names that no
    import can give: a lambda, say, or a class made in a test."""

    def __init__(self, adapter: Adapter, objects: Mapping[str, object], seconds: float) -> None:
        if INSIDE in os.environ:
            raise InputError(
                "importing the subject's module starts a check; put that call under "
                "`if __name__ == '__main__':`"
            )
        super().__init__(seconds)
        self.version, self._adapter = "", adapter
        self._preparation: dict[str, object] = {
            "path": [os.path.abspath(entry) for entry in sys.path],  # noqa: PTH100
            "objects": pickled(objects),
            "imports": adapter.imports,
            "version": adapter.version,
        }

    @property
    def given_up(self) -> str | None:
        """One that has never answered is not waited for on every case."""
        hangs = not self._has_answered and self._timeouts >= TIME_LIMITS_IN_A_ROW
        return f"its first {self._timeouts} calls did not end" if hangs else None

    def _load(self, call: Call, names: set[str]) -> Crash | None:
        if not self._running:
            self._process = plain_process("refpca.worker.library", os.environ, in_scratch=False)
            reply, adapter = (
                self._request("prepare", self._preparation, _IMPORT_SECONDS),
                self._adapter,
            )
            if reply.crash:
                self.close()
                missing = reply.crash.kind in ("ModuleNotFoundError", "FileNotFoundError")
                advice = (
                    f". To install it: {adapter.install}" if missing and adapter.install else ""
                )
                raise InputError(f"{adapter.name} cannot be loaded: {reply.crash}{advice}")
            self.version = reply.text
        return None

    def _request(
        self, method: str, arguments: dict[str, object], seconds: float, *, timed: bool = True
    ) -> Reply:
        reply = super()._request(method, arguments, seconds, timed=timed)
        if reply.crash and reply.crash.kind in ERRORS:
            return Reply(replace(reply.crash, deliberate=False))
        return reply
