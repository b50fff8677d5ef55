"""The process of a library under test. It is trusted, and runs just as it would for its users.

It may be another environment's Python, which has numpy and the library and nothing else.
"""

import json
import os
import pickle
import platform
import runpy
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module, metadata
from typing import Any

import numpy as np

from refpca.worker import compat, inspection
from refpca.worker.crashes import describe
from refpca.worker.effects import EffectGuard
from refpca.worker.orphan import end_with_parent
from refpca.worker.serve import serve, take_connection
from refpca.worker.session import Reply, Session

#: Set in this process, which may import the very test module that started it.
INSIDE = "REFPCA_SUBJECT_PROCESS"
#: A statement after which the rest of a request cannot change anything outside this process.
FORBID_EFFECTS = "refpca_effect_guard.turn_on()"
_MAX_WARNINGS, _MAX_MESSAGE = 30, 1000


class LibrarySession(Session):
    def __init__(self) -> None:
        super().__init__()
        self._namespace: dict[str, Any] = {}
        self._coverage: Any = None
        self._guard = EffectGuard()

    def prepare(
        self, *, path: list[str] | None, objects: bytes, imports: str, version: str
    ) -> Reply:
        sys.path[:] = path or sys.path
        with _reply_with_warnings() as reply:
            try:
                self._namespace = {"np": np, **pickle.loads(objects)}
                exec(imports, self._namespace)
                reply["text"] = str(eval(version or "''", self._namespace))
            except BaseException as error:
                reply["crash"] = describe(error)
        return reply

    def run(self, **request: Any) -> Reply:
        with _reply_with_warnings() as reply:
            reply |= super().run(**request)
        self._guard.is_on = False
        return reply

    def ask(self, *, question: str, expression: str, setup: str, arguments: list[Any]) -> Reply:
        """Put one of `inspection`'s questions about an object."""
        scope = dict(self._namespace)
        try:
            exec(setup, scope)
            answer = getattr(inspection, question)(eval(expression, scope), *arguments)
        except BaseException as error:
            return {"crash": describe(error)}
        return {"document": json.dumps(answer)}

    def environment(self, *, threadpoolctl: str) -> Reply:
        """`threadpoolctl` is that module's file, since this Python may lack it."""
        found = {
            "python": platform.python_version(),
            "numpy": np.__version__,
            "machine": platform.machine(),
            "loaded": runpy.run_path(threadpoolctl)["threadpool_info"](),
            "built": getattr(np.__config__, "CONFIG", {}).get("Build Dependencies", {}),
        }
        with suppress(metadata.PackageNotFoundError):
            found["scipy"] = metadata.version("scipy")
        return {"document": json.dumps(found)}

    def start_coverage(self, *, settings: dict[str, Any]) -> Reply:
        try:
            coverage = import_module("coverage").Coverage
        except ImportError as error:
            return {"crash": describe(error)}
        self._coverage = coverage.current() or coverage(data_suffix=True, **settings)
        self._coverage.start()
        return {}

    def save_coverage(self) -> Reply:
        if self._coverage:
            self._coverage.save()
        return {}

    def _scope(self, module: str) -> dict[str, Any]:
        return self._namespace | {"refpca_effect_guard": self._guard}


@contextmanager
def _reply_with_warnings() -> Iterator[Reply]:
    """A reply to fill in. Its document will list the warnings, one for each place."""
    reply: Reply = {}
    with warnings.catch_warnings(record=True) as caught, np.errstate(all="warn", under="ignore"):
        warnings.simplefilter("always")
        # Python gives this when a library forks, because of the thread in `end_with_parent`.
        warnings.filterwarnings("ignore", "This process .* is multi-threaded")
        yield reply
    places = {(each.category, each.filename, each.lineno): each for each in reversed(caught)}
    listed = [
        {
            "categories": [f"{c.__module__}.{c.__qualname__}" for c in each.category.__mro__],
            "message": str(each.message)[:_MAX_MESSAGE].encode(errors="replace").decode(),
            "file": each.filename,
            "line": each.lineno,
            "module": _module_of(each.filename),
        }
        for each in list(places.values())[:_MAX_WARNINGS]
    ]
    reply["document"] = json.dumps(listed)


@cache
def _module_of(file: str) -> str | None:
    # A lazy module would load as soon as it is looked at.
    loaded = [(name, each) for name, each in list(sys.modules.items()) if type(each) is type(sys)]
    return next((name for name, each in loaded if vars(each).get("__file__") == file), None)


def main() -> None:
    end_with_parent()
    os.environ[INSIDE] = "1"
    compat.leave_libraries_alone()
    serve(take_connection(), LibrarySession())
