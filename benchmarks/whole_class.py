"""Time two classes, beside gradescope-utils on the same two cores. For Linux.

pip install gradescope-utils
python benchmarks/whole_class.py [--more]

`--more` adds otter-grader, which must be installed too, the pages, and a class of 3,000.
"""

import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import peers
from class_work import MIXED, NUMPY_ONLY, write_class

CORES, CLASS, LARGE_CLASS, ROUNDS = 2, 300, 3000, 3
# A peer starts afresh for each student, so a sample with the class's mix gives its time for each.
PEER_SAMPLE, OTTER_SAMPLE = 60, 8


def peer_seconds(commands: list[list[str]], success: str) -> float:
    """For each submission, with both cores in use. Every other one is right, and must score so."""

    def run(command: list[str]) -> str:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    start = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        outputs = list(pool.map(run, commands))
    elapsed = time.perf_counter() - start
    assert all(success in output for output in outputs[::2]), outputs
    return elapsed / len(commands)


def refpca_run(work: Path, *options: str) -> tuple[float, float]:
    """Seconds for each submission, and the most memory in MB that all its processes held."""
    out, size, peak = work.with_name("out"), len(list(work.iterdir())), 0
    shutil.rmtree(out, ignore_errors=True)
    command = [sys.executable, "-m", "refpca", "grade", str(work), "--out", str(out), *options]
    command.append("--no-fixes")  # the peers look for none; see fixes.py
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while True:
            peak = max(peak, resident(process.pid))
            try:
                process.wait(0.25)
                break
            except subprocess.TimeoutExpired:
                continue
    elapsed = time.perf_counter() - start

    report = json.loads((out / "report.json").read_text())
    results = report["results"]
    verdicts = Counter(result["verdict"] for result in results)
    assert verdicts == {"correct": size // 2, "wrong": size // 2}, verdicts
    assert all(len(result["checks"]) >= 100 for result in results)
    assert all(result["mistakes"] for result in results if result["verdict"] == "wrong")
    assert report["isolation"]["processes"]
    return elapsed / size, peak / 2**20


def resident(pid: int) -> int:
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") + sum(resident(int(child)) for child in children)


def compare(title: str, work: Path, peer: list[str]) -> float:
    """Print the medians of runs that take turns, and return refpca's."""
    sample = [[*peer, str(each)] for each in sorted(work.iterdir())[:PEER_SAMPLE]]
    rounds = [
        (refpca_run(work, "--no-pages")[0], peer_seconds(sample, '"score": 5'))
        for _ in range(ROUNDS)
    ]
    ours, theirs = (median(times) for times in zip(*rounds, strict=True))
    singles = ", ".join(f"{b / a:.1f}" for a, b in rounds)
    print(
        f"{title}, {CLASS} submissions: refpca {1000 * ours:.1f} ms each, gradescope-utils "
        f"{1000 * theirs:.1f} ms: {theirs / ours:.1f} times the throughput (runs: {singles})"
    )
    return ours


def compare_more(folder: Path, work: Path, ours: float) -> None:
    otter = [*peers.otter(folder), "-o", str(folder)]
    sample = [[*otter, str(each / "hw.py")] for each in sorted(work.iterdir())[:OTTER_SAMPLE]]
    theirs = median(peer_seconds(sample, "5.000 / 5.000") for _ in range(ROUNDS))
    print(f"otter run: {1000 * theirs:.0f} ms each, {theirs / ours:.0f} times refpca")

    with_pages = median(refpca_run(work)[0] for _ in range(ROUNDS))
    print(f"with pages: {with_pages / ours:.2f} times as long")
    write_class(folder / "large", LARGE_CLASS)
    runs = [refpca_run(folder / "large", "--no-pages") for _ in range(ROUNDS)]
    large, memory = (median(figures) for figures in zip(*runs, strict=True))
    print(f"{LARGE_CLASS} submissions: {large / ours:.2f} times as long each, in {memory:.0f} MB")


def main() -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the peers too
    compileall.compile_dir(Path(__file__).parents[1] / "refpca", quiet=1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_class(folder / "numpy", CLASS, NUMPY_ONLY)
        write_class(folder / "mixed", CLASS, MIXED)
        peer = peers.gradescope_utils(folder)
        ours = compare("numpy only", folder / "numpy", peer)
        compare("mixed", folder / "mixed", peer)
        if "--more" in sys.argv:
            compare_more(folder, folder / "numpy", ours)


if __name__ == "__main__":
    main()
