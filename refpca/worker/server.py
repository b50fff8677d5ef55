"""The fork server: numpy is imported once, and each submission gets a locked-down copy.

It is started afresh, and is told only of folders and library names. So a child inherits no truth,
no seed, and no other student's code.
"""

import gc
import json
import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import numpy.random

from refpca.worker import compat
from refpca.worker.lockdown import Lockdown
from refpca.worker.preload import preload
from refpca.worker.serve import prepare_for_submissions, serve, take_connection
from refpca.worker.session import Session

MAX_MESSAGE = 2**16


def main() -> None:
    control = take_connection()
    lockdown = Lockdown(without=sys.argv[1:])
    prepare_for_submissions()
    compat.restore_removed_names()
    _warm_up()
    control.send(json.dumps(lockdown.means).encode())
    children: set[int] = set()
    try:
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, MAX_MESSAGE, 1)
            if not message:
                return
            request = json.loads(message)
            if "end" in request:
                children.remove(request["end"])
                control.send(str(_end(request["end"])).encode())
                continue
            preload(request["libraries"])
            gc.freeze()  # or each child's collections would copy the pages that they visit
            if not (child := os.fork()):
                control.close()
                _run_child(descriptors[0], request, lockdown)
            os.close(descriptors[0])
            children.add(child)
            control.send(str(child).encode())
    finally:
        for child in children:
            _end(child)
        os._exit(0)  # unloading numpy would take longer than a grade


def _warm_up() -> None:
    """numpy sets much up on first use, which each child would otherwise repeat."""
    X = np.arange(12.0).reshape(4, 3) ** 2
    np.linalg.svd(X - X.mean(axis=0))
    np.linalg.eig(X.T @ X)
    np.argsort(-np.linalg.eigh(np.cov(X.T))[0])


def _run_child(descriptor: int, request: dict[str, Any], lockdown: Lockdown) -> NoReturn:
    try:
        connection = socket.socket(fileno=descriptor)
        os.environ.update(HOME=request["scratch"], TMPDIR=request["scratch"])
        lockdown.apply(
            Path(request["scratch"]), request["memory"], request["libraries"], descriptor
        )
        serve(connection, Session())
    finally:
        os._exit(0)


def _end(child: int) -> int:
    """Its exit code, which is minus the signal if one ended it."""
    for kill in (os.killpg, os.kill):  # it may not have started its own group yet
        with suppress(ProcessLookupError):
            kill(child, signal.SIGKILL)
    status = os.waitpid(child, 0)[1]
    with suppress(ProcessLookupError, ChildProcessError):  # the worker beside an interpreter
        os.killpg(child, signal.SIGKILL)
        os.waitpid(-child, 0)
    return os.waitstatus_to_exitcode(status)
