"""The process of a library under test. It is trusted, and runs just as it would for its users."""

import os
import pickle
import sys
from typing import Any

import numpy as np

from refpca.worker import compat
from refpca.worker.crashes import describe
from refpca.worker.serve import serve, take_connection
from refpca.worker.session import Reply, Session

#: Set in this process, which may import the very test module that started it.
INSIDE = "REFPCA_SUBJECT_PROCESS"


class LibrarySession(Session):
    def __init__(self) -> None:
        super().__init__()
        self._namespace: dict[str, Any] = {"np": np}

    def prepare(self, *, path: list[str], objects: bytes, imports: str, version: str) -> Reply:
        sys.path[:] = path
        try:
            self._namespace |= pickle.loads(objects)
            exec(imports, self._namespace)
            return {"text": str(eval(version or "''", self._namespace))}
        except BaseException as error:
            return {"crash": describe(error)}

    def _scope(self, module: str) -> dict[str, Any]:
        return dict(self._namespace)


def main() -> None:
    os.environ[INSIDE] = "1"
    compat.leave_libraries_alone()
    serve(take_connection(), LibrarySession())
