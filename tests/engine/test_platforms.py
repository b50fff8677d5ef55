"""The commands without the fork server: natively on macOS and Windows, and on Linux as on macOS."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.support import RIGHT, ROOT, command, is_gone, pca_with, wait_for

pytestmark = pytest.mark.slow

# psutil and sysconfig must learn the real system first.
AS_ON_MACOS = """
import os, select, sys, sysconfig
import psutil
sysconfig.get_config_vars()
sys.platform = "darwin"
del os.sched_getaffinity, select.POLLRDHUP, select.epoll
sys.modules.update(landlock=None, pyseccomp=None)
"""


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    if sys.platform != "linux":
        return dict(os.environ)
    folder = tmp_path_factory.mktemp("macos")
    (folder / "sitecustomize.py").write_text(AS_ON_MACOS)
    return {**os.environ, "PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}


def write_class(folder, **sources):
    folder.mkdir()
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(f"import numpy as np\n{source}", encoding="utf-8")
    return folder


def test_a_class_is_graded_in_a_pool_with_time_limits(tmp_path, env):
    spins = pca_with(before="while len(X) == 120: pass")
    work = write_class(tmp_path / "my class é", a=RIGHT, b=spins)
    options = ("--no-isolation", "--json", "--jobs", 2, "--timeout", 0.2, "--no-fixes")
    results = json.loads(command("grade", work, *options, env=env).stdout)["results"]
    assert [result["verdict"] for result in results] == ["correct", "wrong"]
    assert "no answer within 0.2 s of CPU time" in results[1]["problems"][0]["summary"]


def test_one_file_is_graded_and_reported_as_not_isolated(env):
    report = json.loads(command("grade", ROOT / "examples/wrong.py", "--json", env=env).stdout)
    assert report["results"][0]["verdict"] == "wrong"
    assert report["results"][0]["fix"]
    assert not any(report["isolation"].values())


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has code pages")
def test_piped_output_is_utf8():
    assert "n − 1" in command("explain", "variances", encoding="utf-8").stdout


def test_an_assignment_is_made_from_a_solution_that_then_passes_it(tmp_path, env):
    solution = ROOT / "examples/course/solution.py"
    assert command("init", tmp_path, "--from", solution, env=env).returncode == 0
    assignment = tmp_path / "assignment.toml"
    assert command("grade", solution, "--assignment", assignment, env=env).returncode == 0


def test_a_library_is_checked_and_a_table_is_solved(tmp_path, env):
    assert command("check", "refpca", "--core", env=env).returncode == 0
    (tmp_path / "t.csv").write_text("a,b\n11,13\n-1,-3\n1,8\n9,2\n5,5\n")
    assert "12.5" in command("solve", tmp_path / "t.csv", env=env).stdout


def press_ctrl_c(process):
    if sys.platform != "win32":
        process.send_signal(signal.SIGINT)
        return
    # Windows sends it to a whole console, so a third process joins the command's and sends it.
    source = (
        "import ctypes; k = ctypes.windll.kernel32; k.FreeConsole(); "
        f"assert k.AttachConsole({process.pid}); k.SetConsoleCtrlHandler(None, True); "
        "k.GenerateConsoleCtrlEvent(0, 0)"
    )
    subprocess.run([sys.executable, "-c", source], check=True)


@pytest.mark.parametrize("stop", [press_ctrl_c, subprocess.Popen.kill])
def test_an_endless_loop_does_not_outlive_a_command_that_is_stopped(tmp_path, env, stop):
    mark = tmp_path / "looping"
    spins = pca_with(before=f"assert open({str(mark)!r}, 'w')\nwhile True: pass")
    work = write_class(tmp_path / "class", a=spins, b=spins)
    line = [sys.executable, "-m", "refpca", "grade", work, "--no-isolation", "--timeout", "600"]
    line += ["--jobs", "1"]
    if sys.platform == "win32":
        options = {"creationflags": subprocess.CREATE_NEW_CONSOLE}
    else:  # a shell's background job ignores Ctrl-C, and so would the command
        options = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(line, env=env, stderr=subprocess.PIPE, **options) as process:
        started = []
        try:
            assert wait_for(mark.exists, 120)
            started = psutil.Process(process.pid).children(recursive=True)
            stop(process)
            assert b"Traceback" not in process.communicate(timeout=30)[1]
            assert wait_for(lambda: all(map(is_gone, started)), 20)
        finally:
            for each in [process, *(each for each in started if not is_gone(each))]:
                each.kill()
    assert len(started) >= 2
    assert stop is not press_ctrl_c or process.returncode == 130
