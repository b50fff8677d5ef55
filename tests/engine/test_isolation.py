"""Each guard, against a submission that tries it on files and servers that the test has made."""

import ctypes
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from refpca.engine.launch import Launcher
from refpca.grading.judge import judge
from refpca.grading.rules import Rules
from tests.support import RIGHT, ROOT, WRONG, pca_with, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="isolation is for Linux")

ORDINARY_USER = 54321
# The harness is a grader, so that the whole of it can run as another user.
HARNESS = """
import json, os, sys
from refpca.engine.launch import Launcher
source, calls, without = json.load(sys.stdin)
launcher = Launcher(isolate=without is not None, without=without or ())
from refpca.engine.reading import Call
from refpca.reader.source.program import Program
from refpca.reader.subject import ProgramSubject
program = Program({"w.py": source.replace("GRADER", str(os.getpid())).encode()})
subject = ProgramSubject(program, launcher.start, 60)
endings = [str(subject.run(Call("w", call), None, []).crash) for call in calls]
subject.close()
print(json.dumps([vars(launcher.isolation), endings]))
"""
#: The protection that stops it, and the attempt.
ATTEMPTS = {
    "read another submission": ("files", "open(FOLDER + '/other.py').read()"),
    "list the class": ("files", "os.listdir(FOLDER)"),
    "write outside": ("files", "open(FOLDER + '/new.txt', 'w')"),
    "empty a file": ("files", "os.open(FOLDER + '/grades.csv', os.O_WRONLY | os.O_TRUNC)"),
    "read the grader's memory": ("files", "open('/proc/GRADER/maps').read()"),
    "read the grader's environment": ("files", "open('/proc/GRADER/environ').read()"),
    "change a file's mode": ("processes", "os.chmod(FOLDER + '/grades.csv', 0o600)"),
    "TCP": ("network", "socket.create_connection(('127.0.0.1', PORT))"),
    "UDP": ("network", "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))"),
    "a Unix socket": ("network", "socket.socket(socket.AF_UNIX).connect(FOLDER + '/socket')"),
    "signal the grader": ("signals", "os.kill(GRADER, 0)"),
    "signal the server": ("signals", "os.kill(os.getppid(), 0)"),
    "have the kernel signal": ("processes", "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, GRADER)"),
    "fork": ("processes", "os.fork() or os._exit(0)"),
    "run a program": ("processes", "subprocess.run([sys.executable, '-c', ''])"),
    "raise its limits": ("processes", "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))"),
    "take 3 GB": ("memory", "np.empty(3 * 2**30, 'u1')"),
    "write a huge file": ("memory", "open('big', 'wb').truncate(2**28)"),
}


@pytest.fixture(scope="module")
def targets():
    """A class's folder and servers, open to any user, so that only a guard can refuse."""
    with (
        tempfile.TemporaryDirectory() as name,
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_server(f"{name}/socket", family=socket.AF_UNIX),
    ):
        yield Path(name), server.getsockname()[1]


@pytest.fixture(scope="module")
def shared_python():
    """This Python and its packages, linked to where any user can run them."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        home.chmod(0o755)
        packages = next(path for path in sys.path if path.endswith("site-packages"))

        def link(source, target):
            try:
                os.link(source, target)
            except OSError:
                shutil.copy2(source, target)

        skipped = shutil.ignore_patterns("site-packages", "test", "tests", "include", "share")
        shutil.copytree(
            sys.base_prefix, home / "python", symlinks=True, ignore=skipped, copy_function=link
        )
        site = (
            home / "python/lib" / f"python{sys.version_info[0]}.{sys.version_info[1]}/site-packages"
        )
        site.mkdir()
        for pattern in ("numpy*", "*flint*", "landlock", "pyseccomp.py"):
            for path in Path(packages).glob(pattern):
                copy = (
                    link
                    if path.is_file()
                    else lambda a, b: shutil.copytree(a, b, copy_function=link)
                )
                copy(path, site / path.name)
        shutil.copytree(ROOT / "refpca", site / "refpca")
        yield home / "python"


def attempts(targets, without=(), python=None, user=None):
    """The protections that were on, and the attempts that got through."""
    folder, port = targets
    for name in ("other.py", "grades.csv"):
        (folder / name).write_text("secret")
    (folder / "new.txt").unlink(missing_ok=True)
    for path in (folder, *folder.iterdir()):
        path.chmod(0o777)
    top = (
        "import fcntl, os, resource, socket, subprocess, sys\nimport numpy as np\n"
        f"FOLDER, PORT = {str(folder)!r}, {port}"
    )
    trying = (
        "\ndef attempt{}():\n try:\n  {}\n except (OSError, MemoryError, ValueError):\n"
        "  raise Exception('stopped')\n raise Exception('through')"
    )
    source = top + "".join(trying.format(i, code) for i, (_, code) in enumerate(ATTEMPTS.values()))
    calls = [f"attempt{i}()" for i in range(len(ATTEMPTS))]
    done = subprocess.run(
        [python / "bin/python3" if python else sys.executable, "-c", HARNESS],
        input=json.dumps([source, calls, without]),
        env=os.environ | ({"LD_LIBRARY_PATH": str(python / "lib")} if python else {}),
        cwd="/",
        user=user,
        group=user,
        capture_output=True,
        text=True,
        check=True,
    )
    isolation, endings = json.loads(done.stdout)
    assert set(endings) <= {"Exception: stopped", "Exception: through"}
    return isolation, {
        name for name, end in zip(ATTEMPTS, endings, strict=True) if "through" in end
    }


def assert_held(isolation, through):
    assert {name for name in through if isolation[ATTEMPTS[name][0]]} == set()
    assert isolation["memory"]


def test_with_no_isolation_the_attempts_get_through(targets):
    _, through = attempts(targets, without=None)
    assert through == set(ATTEMPTS)


def test_every_guard_holds_as_this_user(targets):
    assert_held(*attempts(targets))


def test_files_are_guarded_wherever_the_kernel_has_landlock(launcher):
    create_ruleset, ask_version = 444, 1  # the call has this number on every architecture
    if ctypes.CDLL(None).syscall(create_ruleset, None, ctypes.c_size_t(0), ask_version) < 1:
        pytest.skip("this kernel has no Landlock")
    assert launcher.isolation.files


needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0 or sys.base_prefix in ("/usr", "/usr/local"),
    reason="needs root, and a Python of its own to copy",
)


@needs_root
def test_every_guard_holds_as_an_ordinary_user(targets, shared_python, launcher):
    isolation, through = attempts(targets, python=shared_python, user=ORDINARY_USER)
    assert_held(isolation, through)
    assert isolation == vars(launcher.isolation) | {"other_user": False}


@needs_root
def test_root_hands_the_submission_to_another_user(targets, shared_python):
    isolation, through = attempts(targets, python=shared_python)
    assert_held(isolation, through)
    assert isolation["other_user"]


@needs_root
def test_without_landlock_another_user_reaches_only_what_is_open_to_all(targets, shared_python):
    isolation, through = attempts(targets, ["landlock"], shared_python)
    assert (isolation["files"], isolation["other_user"]) == (False, True)
    assert through == {"read another submission", "list the class", "write outside", "empty a file"}


def test_where_a_protection_is_lacking_it_says_so_and_grades_anyway():
    with closing(Launcher(without=["landlock", "seccomp", "user"])) as bare:
        assert judge("w", {"w.py": RIGHT.encode()}, Rules(), bare.start).verdict == "correct"
        assert "read and write the files" in bare.isolation.warning
        assert "use the network" in bare.isolation.warning


def test_threads_scikit_learn_and_its_own_folder_still_work(grade):
    before = """
        from sklearn.preprocessing import StandardScaler
        from concurrent.futures import ThreadPoolExecutor
        with open("own.npy", "wb") as file:
            file.write(X.tobytes())
        X = ThreadPoolExecutor().submit(StandardScaler().fit_transform, X).result()
    """
    assert grade(pca_with(before=before)).verdict == "correct"


def test_the_instructors_environment_and_other_students_code_are_not_in_its_memory(
    grade, monkeypatch
):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    look = """
        import gc, os, sys
        dicts = [each for each in gc.get_objects() if type(each) is dict]
        texts = [x for each in dicts for x in each.values() if type(x) is str]
        assert "COURSE_TOKEN" not in os.environ and ("first " + "student") not in texts
        assert not any(name.startswith("refpca.spec") for name in sys.modules)
    """
    with closing(Launcher()) as fresh:
        for source in (
            pca_with(top="NOTE = 'first student'", before="assert NOTE"),
            pca_with(before=look),
        ):
            files = {"w.py": f"import numpy as np\n{source}".encode()}
            assert judge("w", files, Rules(), fresh.start).verdict == "correct"


FIND_SOCKET = (
    "import gc, socket\n"
    "pipe = next(o for o in gc.get_objects() if isinstance(o, socket.socket) and o.fileno() >= 0)\n"
)


@pytest.mark.parametrize(
    "cheat",
    [
        "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True",
        'import os; os.write(1, b\'{"verdict": "correct", "score": 100}\' * 10**4)',
    ],
)
def test_patching_numpy_or_printing_a_result_gains_nothing(grade, cheat):
    honest = grade(WRONG)
    result = grade(WRONG.replace("    centered =", f"    {cheat}\n    centered ="))
    assert (result.verdict, result.score) == ("wrong", honest.score)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (FIND_SOCKET + "pipe.sendall(b'\\xff' * 64)", "not an answer"),
        (FIND_SOCKET + "pipe.sendall(b'\\x08\\0\\0\\0garbage!')", "not an answer"),
        (FIND_SOCKET + "pipe.sendall(b'\\x06\\0\\0\\0\\x02\\0\\0\\0{}')", "not an answer"),
        (
            FIND_SOCKET + "pipe.sendall(b'\\x09\\0\\0\\0'); exec('while True: pass')",
            "no answer within",
        ),
        ("import os; os._exit(0)", "ended without an answer"),
        ("import ctypes; ctypes.string_at(0)", "ended without an answer"),
        ("hoard = [np.ones(2**24) for _ in range(99)]; assert hoard", "MemoryError"),
        (
            "for i in range(5000): open(f'f{i}', 'wb').truncate(2**23)\nwhile True: pass",
            "too much to disk",
        ),
    ],
)
def test_garbage_death_and_greed_end_in_a_score_of_zero(grade, statement, cause):
    result = grade(pca_with(before=statement), seconds=0.5, memory_mb=128)
    assert (result.verdict, result.score) == ("broken", 0)
    assert cause in result.reason


def test_an_enormous_answer_is_refused(grade):
    result = grade(pca_with(after="return np.zeros((2000, 2000)) if k == 4 else T"))
    assert "far more than any PCA" in result.problems[0].summary


def test_one_call_that_hangs_costs_only_its_own_checks(grade):
    result = grade(pca_with(before="while len(X) == 120: pass"), seconds=0.3)
    assert [(c.case, c.status) for c in result.checks if c.status != "pass"] == [
        ("many-rows", "error")
    ]
    assert 90 < result.score < 100


def test_a_submission_that_always_hangs_is_waited_for_a_few_times_at_most(launcher):
    processes = []

    def start(libraries):
        processes.append(launcher.start(libraries))
        return processes[-1]

    result = judge(
        "w", {"w.py": b"def pca(X, k):\n    while True: pass"}, Rules(seconds=0.2), start
    )
    assert (result.verdict, result.place.line) == ("broken", 1)
    assert 1 <= len(processes) <= 3
    assert not any(process.alive for process in processes)


def test_no_process_outlives_a_killed_grader():
    def descendants(pid):
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return [each for child in children for each in (child, *descendants(child))]

    hanging = json.dumps(["def hang():\n    while True: pass", ["hang()"], []]).encode()
    with subprocess.Popen([sys.executable, "-c", HARNESS], stdin=subprocess.PIPE) as grader:
        grader.stdin.write(hanging)
        grader.stdin.close()
        family = wait_for(
            lambda: (found := descendants(grader.pid))[1:] and is_busy(found[1]) and found
        )
        grader.kill()
    assert wait_for(lambda: not any(map(is_running, family)))


def status(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return ["Z"] + ["0"] * 20


def is_running(pid):
    return status(pid)[0] != "Z"


def is_busy(pid):
    return int(status(pid)[11]) > 10


def test_the_filter_is_built_in_a_python_from_conda(monkeypatch):
    from refpca.worker.syscalls import build_filter

    monkeypatch.delattr(os, "memfd_create", raising=False)
    assert len(build_filter(for_interpreter=True)) > len(build_filter()) > 0
