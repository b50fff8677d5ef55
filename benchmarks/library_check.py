"""Time a full `refpca check sklearn`, beside scikit-learn's own test_pca.py.

python benchmarks/library_check.py
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 3


def seconds(*arguments: str) -> tuple[float, float]:
    """By the wall clock, and of CPU time in all its processes."""
    with tempfile.TemporaryDirectory() as folder:  # away from this project's pytest settings
        start, before = time.perf_counter(), os.times()
        done = subprocess.run([sys.executable, "-m", *arguments], cwd=folder, capture_output=True)
        elapsed, after = time.perf_counter() - start, os.times()
    if done.returncode not in (0, 1) or b" passed" not in done.stdout:
        sys.exit((done.stdout + done.stderr).decode())
    used = after.children_user + after.children_system
    return elapsed, used - before.children_user - before.children_system


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    compileall.compile_dir(Path(__file__).parents[1] / "refpca", quiet=1)
    own_tests = ("pytest", "-q", "--pyargs", "sklearn.decomposition.tests.test_pca")
    pairs = [(seconds("refpca", "check", "sklearn"), seconds(*own_tests)) for _ in range(RUNS)]
    for index, clock in enumerate(("wall clock", "CPU time")):
        ours, theirs = (min(run[index] for run in runs) for runs in zip(*pairs, strict=True))
        times = f"refpca check {ours:.1f} s, test_pca.py {theirs:.1f} s"
        print(f"{clock}: {times}: {ours / theirs:.2f} times")


if __name__ == "__main__":
    main()
