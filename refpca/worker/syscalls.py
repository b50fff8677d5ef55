"""The system calls that a subject may make. Any other fails with "Operation not permitted".

So there is no new process, no socket, no signal, no ptrace, no chmod.
"""

import ctypes
import errno
import fcntl
import os
import termios

_ALLOWED = """
    read write readv writev pread64 pwrite64 close lseek dup dup2 dup3 pipe pipe2 recvfrom
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
    renameat2 ftruncate fsync fdatasync flock umask fadvise64
    mmap munmap mremap mprotect madvise brk mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu arch_prctl
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2 pause
    getpid getppid gettid getuid geteuid getgid getegid getgroups getrlimit getrandom uname sysinfo
    exit exit_group
"""
_CLONE_THREAD, _AT_EMPTY_PATH = 0x10000, 0x1000
# Not F_SETOWN or its ioctl twin, with which the kernel would signal another process for it.
_FCNTLS = ("F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_SETLK")
_IOCTLS = ("TCGETS", "TIOCGWINSZ", "FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD")
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, _INSTRUCTION_BYTES = 22, 2, 8
libc = ctypes.CDLL(None, use_errno=True)


def build_filter(*, for_interpreter: bool = False) -> bytes:
    """A compiled filter, for `load_filter`. Raises when libseccomp is not installed."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: tuple[int, ...]) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # not all exist on every CPU
            rules.add_rule(seccomp.ALLOW, name, *(seccomp.Arg(*each) for each in conditions))

    for name in _ALLOWED.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Early versions of Landlock let a file be emptied by opening it to read.
        for mask, value in (
            (os.O_TRUNC, 0),
            (os.O_ACCMODE, os.O_WRONLY),
            (os.O_ACCMODE, os.O_RDWR),
        ):
            allow(name, (flags, seccomp.MASKED_EQ, mask, value))
    for command in _FCNTLS:
        allow("fcntl", (1, seccomp.EQ, getattr(fcntl, command)))
    for request in _IOCTLS:
        allow("ioctl", (1, seccomp.EQ, getattr(termios, request)))
    allow("sendto", (4, seccomp.EQ, 0))  # with no address: only to the judge
    allow("sched_setaffinity", (0, seccomp.EQ, 0))  # its own only; OpenMP aborts without it
    allow("prlimit64", (2, seccomp.EQ, 0))  # to read a limit, not to set one
    allow("clone", (0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    if for_interpreter:
        allow("rt_sigtimedwait")  # a thread of Octave's waits for signals
        # Only as fexecve(3) makes it. An interpreter's own `exec` is execve, which stays refused.
        allow("execveat", (4, seccomp.EQ, _AT_EMPTY_PATH))
    # A filter cannot see clone3's flags. Told that it does not exist, libc uses clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    # A pipe holds 64 KB, and a filter is at most 32. Conda's Pythons have no `os.memfd_create`.
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as sink:
        rules.export_bpf(sink)
    with os.fdopen(reading, "rb") as compiled:
        return compiled.read()


class _Program(ctypes.Structure):
    """struct sock_fprog"""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def load_filter(compiled: bytes) -> None:
    """libseccomp's own `load` would compile the filter again in every child."""
    program = _Program(len(compiled) // _INSTRUCTION_BYTES, compiled)
    if libc.prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(program), 0, 0):
        raise OSError(ctypes.get_errno(), "seccomp")
