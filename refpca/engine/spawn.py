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
    "VECLIB_MAXIMUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "Agg",
}
_FOR_SUBMISSIONS = {
    # With one thread MKL has no use for OpenMP, which would want files in /dev/shm.
    "MKL_THREADING_LAYER": "SEQUENTIAL",
    # Otherwise glibc reserves 64 MB for each thread, and the memory limit counts that.
    "MALLOC_ARENA_MAX": "1",
    # Likewise Arrow, which holds pandas' strings, would reserve a gigabyte.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "POLARS_MAX_THREADS": "1",
}
# It loads this very refpca, even where another copy comes earlier on the path.
_START = """
import sys
sys.path[:] = {path!a} or filter(None, sys.path)
from importlib import machinery, util
spec = machinery.PathFinder.find_spec("refpca", [{home!a}])
sys.modules["refpca"] = util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["refpca"])
from {module} import main
main()
"""
_HARMLESS = (
    "OPENBLAS_", "MKL_", "LD_LIBRARY_PATH", "DYLD_", "PATH", "LANG", "LC_",
    "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "PROCESSOR_",
)  # fmt: skip


def bare_environment() -> dict[str, str]:
    """Without the instructor's tokens and passwords."""
    kept = {name: value for name, value in os.environ.items() if name.startswith(_HARMLESS)}
    return kept | _FOR_SUBMISSIONS


def spawn(
    module: str,
    environment: Mapping[str, str],
    *,
    arguments: Sequence[str] = (),
    folder: str | None = None,
    kind: int = socket.SOCK_STREAM,
    python: str | None = None,
) -> tuple["subprocess.Popen[bytes]", socket.socket]:
    """Another `python` keeps its own path, and gets only the package refpca from here."""
    ours, theirs = socket.socketpair(type=kind)
    # The working folder stays off the path: it may hold a student's file named numpy.py.
    path = [entry for entry in sys.path if entry and Path(entry).resolve() != Path.cwd()]
    path = [] if python else [*map(os.path.abspath, path), str(PACKAGE.parent)]
    with theirs:
        child = _start(
            [
                python or sys.executable,
                "-c",
                _START.format(path=path, home=str(PACKAGE.parent), module=module),
                *arguments,
            ],
            theirs,
            folder,
            {**environment, **_SETTINGS},
        )
    return child, ours


def _start(
    command: list[str], connection: socket.socket, folder: str | None, environment: dict[str, str]
) -> "subprocess.Popen[bytes]":
    if sys.platform == "win32":
        from refpca.engine.windows import WindowsChild

        return WindowsChild(command, connection, folder, environment)
    return subprocess.Popen(
        command,
        stdin=connection.fileno(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=folder,
        env=environment,
        start_new_session=True,
    )
