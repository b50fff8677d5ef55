"""A child Python on Windows, which has no process groups to kill and no sockets to inherit."""

import ctypes
import socket
import subprocess
import sys
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from ctypes import wintypes

assert sys.platform == "win32"

# In a virtual environment python.exe only starts the real interpreter, which prints its own pid.
_MARK = "refpca-pid"
_GREETING = f"""
import os
os.write(1, b"{_MARK}%d\\n" % os.getpid())
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
"""
_SET_QUOTA, _TERMINATE, _SYNCHRONIZE = 0x100, 0x1, 0x100000
_EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE, _DIE_ON_UNHANDLED_EXCEPTION = 9, 0x2000, 0x400
_MILLISECONDS_TO_END = 5000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("io", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class WindowsChild(subprocess.Popen[bytes]):
    """Runs `python -c SOURCE`. `pid` is the real interpreter's. It ends, with all that it started,
    when it is killed or when this process ends in any way."""

    def __init__(
        self,
        command: Sequence[str],
        connection: socket.socket,
        folder: str | None,
        environment: Mapping[str, str],
    ) -> None:
        python, option, source, *arguments = command
        super().__init__(
            [python, option, _GREETING + source, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=environment,
            # Ctrl-C must not reach it, or that would be reported as the subject's own crash.
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW,
        )
        assert self.stdin
        assert self.stdout
        with self.stdout:
            mark = _MARK.encode()
            said = next((line for line in self.stdout if mark in line), None)
        self.pid = int(said.partition(mark)[2]) if said else self.pid
        self._end_job = weakref.finalize(self, _end, *_job_with(self.pid))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # One that has died shows as a connection that is closed.
        with suppress(OSError), self.stdin:
            self.stdin.write(connection.share(self.pid))

    def kill(self) -> None:
        self._end_job()
        super().kill()


def _job_with(pid: int) -> tuple[wintypes.HANDLE, wintypes.HANDLE]:
    """A new job object, and the process that was put in it."""
    job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
    limits = _Limits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
    _kernel.SetInformationJobObject(
        job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
    )
    rights = _SET_QUOTA | _TERMINATE | _SYNCHRONIZE
    process = wintypes.HANDLE(_kernel.OpenProcess(rights, False, pid))
    _kernel.AssignProcessToJobObject(job, process)
    return job, process


def _end(job: wintypes.HANDLE, process: wintypes.HANDLE) -> None:
    _kernel.TerminateProcess(process, 1)
    _kernel.CloseHandle(job)
    # Until it is gone, its working folder cannot be removed.
    _kernel.WaitForSingleObject(process, _MILLISECONDS_TO_END)
    _kernel.CloseHandle(process)
