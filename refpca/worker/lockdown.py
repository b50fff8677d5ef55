"""Take from a subject's process, on Linux, everything that a PCA does not need."""

import ctypes
import os
import resource
import signal
import stat
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path

from refpca.worker.file_access import FileAccess
from refpca.worker.languages.channel import split_off_interpreter
from refpca.worker.languages.interpreter import Installation
from refpca.worker.languages.known import NEEDED_AS
from refpca.worker.packages import package_paths
from refpca.worker.syscalls import build_filter, libc, load_filter

MAX_FILE_BYTES = 16 * 2**20
_MAX_OPEN_FILES = 64
# R refuses to start unless it could open a hundred libraries, and some files besides.
_MAX_OPEN_FILES_OF_INTERPRETER = 192
_MAX_THREADS = 4096
# Under root, each submission runs as an unprivileged user of its own, with an id from here up.
_FIRST_USER, _NOBODY = 1_000_000, 65534
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 36, 38
_CAPABILITIES_VERSION = 0x20080522
_OOM_SCORE, _MEMORY = Path("/proc/self/oom_score_adj"), Path("/proc/self/statm")


class Lockdown:
    """`means` are those of "user", "landlock" and "seccomp" that work here."""

    def __init__(self, without: Collection[str]) -> None:
        self._libraries = package_paths()
        self._files: FileAccess | None = None
        self._filter = self._interpreters_filter = None
        with suppress(ImportError, RuntimeError, OSError):
            self._filter = build_filter()
            self._interpreters_filter = build_filter(for_interpreter=True)
        with suppress(Exception):  # it is not installed, or the kernel lacks Landlock
            self._files = FileAccess(self._libraries)
        # A worker outlives its interpreter by a moment, and there may be no init to reap it.
        libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        trials: dict[str, Callable[[], None]] = {
            "user": self._try_user,
            "landlock": lambda: self._confine_files(None),
            "seccomp": self._filter_calls,
        }
        self.means = [
            name for name, trial in trials.items() if name not in without and _works(trial)
        ]

    def apply(
        self, scratch: Path, memory_bytes: int, needs: Collection[str], connection: int
    ) -> None:
        """Lock this process down. An interpreter among its `needs` is started beside it."""
        os.setsid()
        confine = partial(self._confine, scratch, memory_bytes)
        if language := next(filter(None, map(NEEDED_AS.get, needs)), None):
            split_off_interpreter(language, scratch, connection, confine)
        else:
            confine(None)

    def _confine(self, scratch: Path, memory_bytes: int, interpreter: Installation | None) -> None:
        os.chdir(scratch)
        with suppress(OSError):  # if the machine runs out of memory, this process goes first
            _OOM_SCORE.write_bytes(b"1000")
        in_use = int(_MEMORY.read_bytes().split()[0]) * resource.getpagesize()
        for limit, most in (
            (resource.RLIMIT_AS, in_use + memory_bytes),
            (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
            (
                resource.RLIMIT_NOFILE,
                _MAX_OPEN_FILES_OF_INTERPRETER if interpreter else _MAX_OPEN_FILES,
            ),
            (resource.RLIMIT_NPROC, _MAX_THREADS),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError):  # a lower limit is in force already
                resource.setrlimit(limit, (most, most))
        if "landlock" in self.means:
            self._confine_files(scratch, interpreter)
        if "user" in self.means:
            _become_another_user(scratch)
        elif os.geteuid() == 0:
            _drop_capabilities()
        libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)  # a change of user would clear it
        libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)  # or a program would get root's rights back
        if "seccomp" in self.means:
            self._filter_calls(interpreter)

    def _confine_files(self, scratch: Path | None, interpreter: Installation | None = None) -> None:
        if self._files is None:
            raise OSError("Landlock is not available")
        self._files.confine(scratch, interpreter)

    def _filter_calls(self, interpreter: Installation | None = None) -> None:
        rules = self._interpreters_filter if interpreter else self._filter
        if rules is None:
            raise OSError("libseccomp is not installed")
        libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)  # which a filter requires
        load_filter(rules)

    def _try_user(self) -> None:
        """The other user must be able to read the packages, so they cannot be under /root."""
        if os.geteuid() != 0 or not all(map(_open_to_others, self._libraries)):
            raise PermissionError
        _become_another_user(None)


def _open_to_others(path: Path) -> bool:
    path = path.resolve()
    folders = [path, *path.parents] if path.is_dir() else path.parents
    return all(each.stat().st_mode & stat.S_IXOTH for each in folders)


def _become_another_user(scratch: Path | None) -> None:
    for user in (_FIRST_USER + os.getsid(0), _NOBODY):  # a container may map only the first 65536
        with suppress(OSError):
            if scratch:
                os.chown(scratch, user, user)
            os.setgroups([])
            os.setgid(user)
            os.setuid(user)
            return
    raise PermissionError("could not become another user")


def _drop_capabilities() -> None:
    header, empty = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0), (ctypes.c_uint32 * 6)()
    if libc.capset(header, empty):
        raise OSError(ctypes.get_errno(), "capset")


def _works(trial: Callable[[], None]) -> bool:
    """Try it in a child, since none of these can be undone."""
    child = os.fork()
    if not child:
        try:
            trial()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0
