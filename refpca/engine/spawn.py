"""Start a fresh Python that runs one of refpca's modules, with a socket to talk over."""

import os
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from refpca.core.package import PACKAGE

#: The process gets one core's worth of BLAS, repeatable hashes, and no window.
_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "Agg",
}
_HARMLESS = ("OPENBLAS_", "MKL_", "LD_LIBRARY_PATH", "PATH", "LANG", "LC_", "SYSTEMROOT")


def bare_environment() -> dict[str, str]:
    """Without the instructor's tokens and passwords."""
    return {name: value for name, value in os.environ.items() if name.startswith(_HARMLESS)}


def spawn(
    module: str,
    environment: Mapping[str, str],
    *,
    arguments: Sequence[str] = (),
    folder: str | None = None,
    kind: int = socket.SOCK_STREAM,
) -> tuple["subprocess.Popen[bytes]", socket.socket]:
    ours, theirs = socket.socketpair(type=kind)
    # The working folder stays off the path: it may hold a student's file named numpy.py.
    path = [entry for entry in sys.path if entry and Path(entry).resolve() != Path.cwd()]
    path = [*map(os.path.abspath, path), str(PACKAGE.parent)]
    with theirs:
        child = subprocess.Popen(
            [
                sys.executable,
                "-c",
                f"import sys; sys.path[:] = {path!a}; from {module} import main; main()",
                *arguments,
            ],
            stdin=subprocess.PIPE if sys.platform == "win32" else theirs.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env={**environment, **_SETTINGS},
            start_new_session=True,
        )
        if sys.platform == "win32":
            assert child.stdin
            with child.stdin:
                child.stdin.write(theirs.share(child.pid))
    return child, ours
