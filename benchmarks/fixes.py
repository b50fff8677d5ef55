"""Time the search for fixes: each one in CPU seconds, and a class on two cores. For Linux.

python benchmarks/fixes.py
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from class_work import write_class

from refpca.engine.launch import Launcher
from refpca.grading.examine import Examination
from refpca.grading.fixes import with_fix
from refpca.grading.judge import judge
from refpca.grading.rules import Rules

SUBMISSIONS = Path(__file__).parents[1] / "tests/submissions"
CORES, CLASS = 2, 300


def cpu_seconds() -> float:
    """Of this process, its fork server, and the sandboxes that have ended."""
    own = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in own)
    ticks = sum(int(each) for stat in stats for each in stat[11:15])
    return time.process_time() + ticks / os.sysconf("SC_CLK_TCK")


def searches() -> None:
    pinned = json.loads((SUBMISSIONS / "pinned.json").read_text())
    wrong = [name for name, pin in pinned.items() if pin["verdict"] == "wrong"]
    times, fixed = [], 0
    with closing(Launcher()) as launcher:
        for path in (SUBMISSIONS / name for name in wrong if name.startswith(("survey", "varied"))):
            paths = path.rglob("*") if path.is_dir() else [path]
            files = {p.name: p.read_bytes() for p in paths if p.suffix in (".py", ".ipynb")}
            examinations: list[Examination] = []
            result = judge(path.name, files, Rules(), launcher.start, examinations.extend)
            start = cpu_seconds()
            fixed += bool(with_fix(result, files, examinations, Rules(), launcher.start).fix)
            times.append(cpu_seconds() - start)
    print(
        f"{fixed} of {len(times)} wrong programs get a fix. CPU seconds for a search: "
        f"median {statistics.median(times):.2f}, most {max(times):.1f}"
    )


def whole_class() -> None:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name, "class")
        write_class(work, CLASS)
        for option in ("--no-fixes", "--fixes"):
            out = Path(name, option)
            command = [sys.executable, "-m", "refpca", "grade", work, "--out", out, option]
            start = time.perf_counter()
            subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
            elapsed = time.perf_counter() - start
            results = json.loads((out / "report.json").read_text())["results"]
            wrong = [result for result in results if result["verdict"] == "wrong"]
            assert len(wrong) == CLASS // 2
            fixed = sum(bool(result["fix"]) for result in wrong)
            print(f"{CLASS} with {option}: {elapsed:.1f} s; {fixed} of {len(wrong)} get a fix")


if __name__ == "__main__":
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    searches()
    whole_class()
