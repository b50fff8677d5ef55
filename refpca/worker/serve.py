"""A subject's process: take requests from the judge until it hangs up."""

import os
import pickle
import socket
import sys
import threading
import warnings
from pathlib import Path

import numpy as np

from refpca.worker import calls, chance, compat, ready_made, threads, wire
from refpca.worker.crashes import Unanswerable
from refpca.worker.imports import patch_on_import
from refpca.worker.orphan import end_with_parent
from refpca.worker.session import Session


def serve(connection: socket.socket, session: Session) -> None:
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    sys.argv = ["submission.py"]
    compat.restore_removed_names()
    with connection.makefile("rb") as requests:
        while header := requests.read(wire.LENGTH.size):
            method, batch = pickle.loads(requests.read(*wire.LENGTH.unpack(header)))
            for arguments in batch:
                try:
                    reply = wire.encode_reply(getattr(session, method)(**arguments))
                except Unanswerable:
                    reply = wire.framed()
                connection.sendall(reply)


def prepare_for_submissions() -> None:
    """Once, before any submission's code or libraries are loaded."""
    patch_on_import({**ready_made.patches(), "multiprocessing.pool": threads.use_thread_locks})
    chance.replace_system_entropy()
    calls.follow_new_threads()
    threading.stack_size(threads.STACK_BYTES)


def take_connection() -> socket.socket:
    """The connection arrives on standard input, which the subject must then find empty."""
    if sys.platform == "win32":
        connection = socket.fromshare(sys.stdin.buffer.read())
    else:
        connection = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return connection


def main() -> None:
    """Serve with no isolation, where there is no fork server."""
    end_with_parent()
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(Path.cwd())))
    prepare_for_submissions()
    serve(take_connection(), Session())
