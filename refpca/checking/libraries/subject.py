"""A library as a subject: its process is trusted, and imports it just as its users would."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import threadpoolctl

from refpca.checking.blas import blas_in_use
from refpca.checking.libraries.adapter import Adapter
from refpca.checking.libraries.command import ERRORS
from refpca.checking.libraries.sending import pickled
from refpca.checking.warned import Warned, warnings_in
from refpca.core.errors import InputError
from refpca.engine.process import LOST, TIME_LIMIT, check_time_limit, plain_process
from refpca.engine.reading import Call
from refpca.engine.replies import Crash, Reply
from refpca.engine.subject import TIME_LIMITS_IN_A_ROW, Subject
from refpca.worker.library import INSIDE

_IMPORT_SECONDS = 300
# A process's first call may compile code or start a runtime, and may take this many times longer.
_WARMING_UP = 10
_FIT_TO_RUN = "import sys; assert sys.version_info >= (3, 10), 'it is too old'; import numpy"


@dataclass(frozen=True)
class Runner:
    """The time limit for a call, and the interpreter to run a subject in, if not this one."""

    seconds: float
    python: str | None = None

    def __post_init__(self) -> None:
        check_time_limit(self.seconds)
        if self.python is not None and not shutil.which(self.python):
            raise InputError(f"{self.python} is not a program; name a Python, as in env/bin/python")


class LoadError(InputError):
    def __init__(self, message: str, crash: Crash) -> None:
        super().__init__(message)
        self.crash = crash


class LibrarySubject(Subject):
    """`objects` are values that it cannot import, such as a lambda, by the names to give them.

    Attributes:
        on_import: The warnings that importing it gave.
        uncounted: Coverage is being measured here, and its Python cannot do the same.
    """

    def __init__(self, runner: Runner, objects: Mapping[str, object] | None = None) -> None:
        if INSIDE in os.environ:
            raise InputError(
                "importing the subject's module starts a check; put that call under "
                "`if __name__ == '__main__':`"
            )
        super().__init__(runner.seconds)
        self.version, self.uncounted, self._python = "", False, runner.python
        self.on_import: list[Warned] = []
        self._coverage, self._is_cold = _coverage_settings(), True
        self._name = self._install = ""
        self._preparation: dict[str, object] = {
            "path": None if runner.python else [os.path.abspath(entry) for entry in sys.path],  # noqa: PTH100
            "objects": pickled(objects or {}),
        }

    def load(self, name: str, imports: str, version: str = "", install: str = "") -> None:
        """From now on, every call follows these imports."""
        self._name, self._install = name, install
        self._preparation |= {"imports": imports, "version": version}
        self._prepare()

    def adopt(self, adapter: Adapter) -> None:
        self.load(adapter.name, adapter.imports, adapter.version, adapter.install)

    def ask(self, question: str, expression: str, *arguments: object, setup: str = "") -> Any:
        """The answer of a function in `worker.inspection`, or a crash."""
        request = {"question": question, "expression": expression, "setup": setup}
        reply = self._aside("ask", {**request, "arguments": list(arguments)})
        return reply.crash or json.loads(reply.document)

    def versions(self) -> dict[str, str]:
        reply = self._aside("environment", {"threadpoolctl": threadpoolctl.__file__})
        found = json.loads(reply.document or "{}")
        return {
            "library": self.version,
            **{name: found.get(name, "") for name in ("python", "numpy", "scipy")},
            "blas": blas_in_use(found.get("loaded", []), found.get("built", {})),
            "machine": found.get("machine", ""),
        }

    def save_coverage(self) -> None:
        """Its process is killed in the end, and may crash before, so it cannot save on exit."""
        if self._coverage and self._running:
            self._aside("save_coverage", {})

    @property
    def given_up(self) -> str | None:
        """A subject whose first calls all time out is not waited for on the other cases."""
        hangs = not self._has_answered and self._timeouts >= TIME_LIMITS_IN_A_ROW
        return "its first calls did not end" if hangs else None

    def _load(self, call: Call, names: set[str]) -> Crash | None:
        if not self._running:
            self._prepare()
        return None

    def _prepare(self) -> None:
        if not self._running:
            self._start()
        reply = self._request("prepare", self._preparation, _IMPORT_SECONDS)
        if crash := reply.crash:
            self.close()
            missing = crash.kind in ("ModuleNotFoundError", "FileNotFoundError")
            advice = f". To install it: {self._install}" if missing and self._install else ""
            raise LoadError(f"{self._name} cannot be loaded: {crash}{advice}", crash)
        self.version = reply.text
        self.on_import = list(dict.fromkeys([*self.on_import, *warnings_in(reply.document)]))

    def _start(self) -> None:
        try:
            self._process = plain_process(
                "refpca.worker.library", os.environ, in_scratch=False, python=self._python
            )
        except OSError as error:
            raise InputError(f"{self._python or sys.executable} does not start: {error}") from None
        self._is_cold = True
        # This request does nothing yet. It shows whether the worker could start in that Python.
        if self._python and self._request("save_coverage", {}, _IMPORT_SECONDS).crash:
            raise InputError(_why_unfit(self._python))
        if self._coverage:
            reply = self._request("start_coverage", {"settings": self._coverage}, _IMPORT_SECONDS)
            self.uncounted = bool(reply.crash and reply.crash.kind != LOST)

    def _aside(self, method: str, arguments: dict[str, object]) -> Reply:
        if not self._running:
            self._prepare()
        return self._request(method, arguments, _WARMING_UP * self.seconds, timed=False)

    def _request(
        self, method: str, arguments: dict[str, object], seconds: float, *, timed: bool = True
    ) -> Reply:
        reply = super()._request(method, arguments, seconds, timed=timed)
        if method != "run":
            return reply
        # A call that times out is tried once more, since the machine may only have been busy.
        if reply.crash and reply.crash.kind == TIME_LIMIT:
            may_be_warming_up = self._is_cold and self._timeouts <= 1
            seconds *= _WARMING_UP if may_be_warming_up else 1
            self._prepare()
            reply = super()._request(method, arguments, seconds, timed=timed)
        self._is_cold = False
        if reply.crash and reply.crash.kind in ERRORS:
            return Reply(replace(reply.crash, deliberate=False))
        return reply


def _why_unfit(python: str) -> str:
    done = subprocess.run(
        [python, "-c", _FIT_TO_RUN], capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    cause = (done.stderr.strip().splitlines() or ["it gave no answer"])[-1]
    return f"{python} must be Python 3.10 or later, with numpy: {cause}"


def _coverage_settings() -> dict[str, Any] | None:
    """Those of the coverage.py that measures this process, if one does."""
    coverage = sys.modules.get("coverage")
    if not (current := coverage and coverage.Coverage.current()):
        return None
    names = ("branch", "source", "source_pkgs", "include", "omit", "data_file")
    settings = {name: current.get_option(f"run:{name}") or None for name in names}
    return settings | {"config_file": current.config.config_file or False}
