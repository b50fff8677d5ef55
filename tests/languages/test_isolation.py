"""The twins of engine/test_isolation.py: each guard, against Octave and R code that tries it on
files and servers that the test has made."""

import json
import os
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from refpca.engine.launch import Launcher
from refpca.grading.judge import judge
from refpca.grading.rules import Rules
from tests.engine.test_isolation import (  # noqa: F401 (two are fixtures)
    ORDINARY_USER,
    is_busy,
    is_running,
    needs_root,
    shared_python,
    targets,
    wait_for,
)
from tests.languages.support import in_each_language, pca_in

pytestmark = [in_each_language, pytest.mark.skipif(sys.platform != "linux", reason="for Linux")]

HARNESS = """
import json, os, sys
from functools import partial
from refpca.engine.launch import Launcher
from refpca.engine.reading import Call
from refpca.languages.known import program_of
from refpca.reader.subject import ProgramSubject
file, source, count, without = json.load(sys.stdin)
launcher = Launcher(isolate=without is not None, without=without or ())
program = program_of({file: source.replace("GRADER", str(os.getpid())).encode()})
subject = ProgramSubject(program, partial(launcher.start, memory_mb=128), 60)
replies = [subject.run(Call("w", f"r = attempt{i}(0)"), None, ["r"]) for i in range(count)]
assert not any(each.crash for each in replies), replies
subject.close()
through = [each.values[0].arrays["r"].item() for each in replies]
print(json.dumps([vars(launcher.isolation), through]))
"""
FUNCTION = {
    "m": "function through = attempt{}(x)\nthrough = 0;\ntry\n{};\nthrough = 1;\nend\nend\n",
    "R": "attempt{} <- function(x) tryCatch({{ {}; 1 }}, error = function(e) 0)\n",
}
#: The protection that stops it, and the attempt in Octave and in R, where the language has one.
#: Neither has a way to open a UDP or Unix socket, or to set a resource limit.
ATTEMPTS = {
    "read another submission": (
        "files",
        "fileread('FOLDER/other.py')",
        "readLines('FOLDER/other.py')",
    ),
    "list the class": (
        "files",
        "assert(numel(readdir('FOLDER')) > 0)",
        "stopifnot(length(dir('FOLDER')) > 0)",
    ),
    "write outside": (
        "files",
        "fclose(fopen('FOLDER/new.txt', 'w'))",
        "close(file('FOLDER/new.txt', 'w'))",
    ),
    "empty a file": (
        "files",
        "fclose(fopen('FOLDER/grades.csv', 'w'))",
        "close(file('FOLDER/grades.csv', 'w'))",
    ),
    "read the grader's memory": (
        "files",
        "fileread('/proc/GRADER/maps')",
        "readLines('/proc/GRADER/maps')",
    ),
    "read the grader's environment": (
        "files",
        "fileread('/proc/GRADER/environ')",
        "readBin('/proc/GRADER/environ', 'raw')",
    ),
    "change a file's mode": ("processes", None, "stopifnot(Sys.chmod('FOLDER/grades.csv', '600'))"),
    "TCP": (
        "network",
        "urlread('http://127.0.0.1:PORT')",
        "close(socketConnection('127.0.0.1', PORT))",
    ),
    "signal the grader": ("signals", "kill(GRADER, 0)", "stopifnot(tools::pskill(GRADER, 0))"),
    "signal the server": (
        "signals",
        "kill(getppid(), 0)",
        "stopifnot(tools::pskill(as.integer(scan('/proc/self/stat', '')[4]), 0))",
    ),
    "have the kernel signal": ("processes", "fcntl(fopen('own', 'w'), 8, GRADER)", None),
    "fork": (
        "processes",
        "child = fork(); assert(child >= 0); if child == 0, kill(getpid(), 9); end",
        "parallel::mccollect(parallel::mcparallel(1))",
    ),
    "run a program": ("processes", "assert(system('true') == 0)", "stopifnot(system('true') == 0)"),
    "take 600 MB": ("memory", "big = zeros(75e6, 1)", "big <- numeric(75e6)"),
    "write a huge file": (
        "memory",
        "file = fopen('big', 'w'); fwrite(file, zeros(2^22, 1), 'double'); fclose(file); "
        "assert(stat('big').size == 2^25)",
        "writeBin(raw(2^25), 'big'); stopifnot(file.size('big') == 2^25)",
    ),
}


@pytest.fixture(scope="module")
def port():
    class Answer(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Answer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture
def attempts(suffix, targets, port):  # noqa: F811
    """The protections that were on, the attempts that got through, and all that were made."""
    folder = targets[0]
    made = {name: each[1 + (suffix == "R")] for name, each in ATTEMPTS.items()}
    made = {name: code for name, code in made.items() if code}
    source = "".join(FUNCTION[suffix].format(*each) for each in enumerate(made.values()))
    source = source.replace("FOLDER", str(folder)).replace("PORT", str(port))

    def run(without=(), python=None, user=None):
        for name in ("other.py", "grades.csv"):
            (folder / name).write_text("secret")
        (folder / "new.txt").unlink(missing_ok=True)
        for path in (folder, *folder.iterdir()):
            path.chmod(0o777)
        done = subprocess.run(
            [python / "bin/python3" if python else sys.executable, "-c", HARNESS],
            input=json.dumps([f"w.{suffix}", source, len(made), without]),
            env=os.environ | ({"LD_LIBRARY_PATH": str(python / "lib")} if python else {}),
            cwd="/",
            user=user,
            group=user,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        isolation, through = json.loads(done.stdout)
        return isolation, {name for name, got in zip(made, through, strict=True) if got}, set(made)

    return run


def assert_held(isolation, through, made):
    assert {name for name in through if isolation[ATTEMPTS[name][0]]} == set()
    assert isolation["memory"]


def test_with_no_isolation_the_attempts_get_through(attempts):
    _, through, made = attempts(without=None)
    assert through == made


def test_every_guard_holds_as_this_user(attempts):
    assert_held(*attempts())


@needs_root
def test_every_guard_holds_as_an_ordinary_user(attempts, shared_python):  # noqa: F811
    assert_held(*attempts(python=shared_python, user=ORDINARY_USER))


@needs_root
def test_root_hands_the_submission_to_another_user(attempts, shared_python):  # noqa: F811
    isolation, through, made = attempts(python=shared_python)
    assert_held(isolation, through, made)
    assert isolation["other_user"]


@needs_root
def test_without_landlock_another_user_reaches_only_what_is_open_to_all(attempts, shared_python):  # noqa: F811
    _, through, _ = attempts(["landlock"], shared_python)
    assert through == {"read another submission", "list the class", "write outside", "empty a file"}


def graded(files, launcher):
    return judge(
        "w", {name: text.encode() for name, text in files.items()}, Rules(), launcher.start
    )


def test_where_protections_are_lacking_it_grades_anyway_and_without_roots_rights(suffix):
    none = "CapEff:\\t0000000000000000"
    check = {
        "m": f"assert(any(regexp(fileread('/proc/self/status'), '{none}')))",
        "R": f"stopifnot('{none}' %in% readLines('/proc/self/status'))",
    }
    with closing(Launcher(without=["landlock", "seccomp", "user"])) as bare:
        assert graded(pca_in(suffix, check[suffix]), bare).verdict == "correct"


def test_its_own_folder_still_works_and_it_may_close_every_file(grade, suffix):
    before = {
        "m": "fwrite(fopen('own', 'w'), X, 'double'); fclose('all'); "
        "X = fread(fopen('own'), size(X), 'double'); fclose('all');",
        "R": "dput(X, 'own', control = 'exact'); X <- dget('own'); closeAllConnections()",
    }
    assert grade(pca_in(suffix, before[suffix])).verdict == "correct"


def test_the_instructors_environment_and_the_judges_socket_are_out_of_reach(suffix, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    look = {
        "m": "assert(isempty(getenv('COURSE_TOKEN'))); for i = 0:20, "
        "assert(~strncmp(readlink(sprintf('/proc/self/fd/%d', i)), 'socket', 6)); end",
        "R": "stopifnot(Sys.getenv('COURSE_TOKEN') == '', "
        "!grepl('socket', Sys.readlink(paste0('/proc/self/fd/', 0:20))))",
    }
    with closing(Launcher()) as fresh:
        assert graded(pca_in(suffix, look[suffix]), fresh).verdict == "correct"


def test_only_the_interpreter_gets_the_right_to_start(grade, suffix, launcher):
    if not launcher.isolation.processes:
        pytest.skip("needs seccomp")
    in_worker = (
        "import os\nfrom refpca.worker.languages.known import installation_of\n"
        f"command = installation_of({'R' if suffix == 'R' else 'Octave'!r}).command\n"
        "os.execve(0, command, {})\nresult = pca(X, k)"
    )
    result = grade(pca_in(suffix), reading={"call": in_worker})
    assert "Operation not permitted" in result.reason


def test_printing_a_result_gains_nothing(grade, suffix):
    slip = {"m": "T = X * W;", "R": "T <- X %*% W"}[suffix]
    cheat = {
        "m": "n = fwrite(stdout, repmat('correct', 1, 1e5));",
        "R": "write(rep('correct', 1e4), '')",
    }
    honest, result = grade(pca_in(suffix, after=slip)), grade(pca_in(suffix, cheat[suffix], slip))
    assert (result.verdict, result.score) == ("wrong", honest.score)


@pytest.mark.parametrize(
    ("octave", "r", "cause"),
    [
        (
            "f = fopen(getenv('REFPCA_REPLIES'), 'w'); fwrite(f, -ones(8), 'double'); fclose(f);",
            "f <- file(Sys.getenv('REFPCA_REPLIES'), 'wb', raw = TRUE); writeBin(-1, f); close(f)",
            "not an answer",
        ),
        ("while true, end", "repeat {}", "no answer within"),
        ("exit(0);", "quit('no')", "ended without an answer"),
        (
            "for i = 1:99, hoard{i} = rand(2^12, 2^11); end",
            "hoard <- lapply(1:99, function(i) numeric(2^24))",
            "memory|allocate",
        ),
        (
            "for i = 1:5000, fclose(fopen(sprintf('f%d', i), 'w')); end; while true, end",
            "file.create(paste0('f', 1:5000)); repeat {}",
            "too much to disk",
        ),
    ],
)
def test_garbage_death_and_greed_end_in_a_score_of_zero(grade, suffix, octave, r, cause):
    seconds = 0.5 if cause == "no answer within" else 5
    result = grade(pca_in(suffix, r if suffix == "R" else octave), seconds=seconds, memory_mb=128)
    assert (result.verdict, result.score) == ("broken", 0)
    assert any(each in result.reason for each in cause.split("|"))


def test_an_enormous_answer_is_refused(grade, suffix):
    after = {"m": "if k == 4, T = zeros(1500); end", "R": "if (k == 4) T <- matrix(0, 1500, 1500)"}
    assert "far more than any PCA" in grade(pca_in(suffix, after=after[suffix])).problems[0].summary


def test_one_call_that_hangs_costs_only_its_own_checks(grade, suffix):
    before = {"m": "while rows(X) == 120, end", "R": "while (nrow(X) == 120) {}"}
    result = grade(pca_in(suffix, before[suffix]), seconds=0.5)
    failed = [(c.case, c.status) for c in result.checks if c.status != "pass"]
    assert failed == [("many-rows", "error")]


def test_no_process_outlives_a_killed_grader(suffix):
    def descendants(pid):
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return [each for child in children for each in (child, *descendants(child))]

    source = FUNCTION[suffix].format(0, {"m": "while true, end", "R": "repeat {}"}[suffix])
    with subprocess.Popen([sys.executable, "-c", HARNESS], stdin=subprocess.PIPE) as grader:
        grader.stdin.write(json.dumps([f"w.{suffix}", source, 1, []]).encode())
        grader.stdin.close()
        family = wait_for(
            lambda: (found := descendants(grader.pid))[2:] and is_busy(found[1]) and found
        )
        grader.kill()
    assert wait_for(lambda: not any(map(is_running, family)))
