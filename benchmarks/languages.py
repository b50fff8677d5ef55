"""Time the same submissions in Python, Octave and R: alone by the command, and each in a class.

pip install psutil
python benchmarks/languages.py
"""

import compileall
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil

from refpca.engine.launch import Launcher
from refpca.grading.judge import judge
from refpca.grading.rules import Rules

ROOT = Path(__file__).parents[1]
RUNS, IN_A_ROW = 5, 5
WHOLE = {
    "pca.py": """import numpy as np
def pca(X, k):
    Xc = X - X.mean(axis=0)
    w, V = np.linalg.eigh(np.cov(Xc, rowvar=False))
    order = np.argsort(w)[::-1][:k]
    W = V[:, order]
    return Xc @ W, W, w[order]
""",
    "pca.m": """function [T, W, w] = pca(X, k)
  Xc = X - mean(X, 1);
  [V, D] = eig(cov(Xc));
  [w, order] = sort(diag(D), 'descend');
  w = w(1:k);
  W = V(:, order(1:k));
  T = Xc * W;
end
""",
    "pca.R": """pca <- function(X, k) {
  Xc <- sweep(X, 2, colMeans(X))
  e <- eigen(cov(Xc))
  W <- e$vectors[, 1:k, drop = FALSE]
  list(T = Xc %*% W, W = W, w = e$values[1:k])
}
""",
}
STEPS = {
    "pca.py": """import numpy as np
def center(X): return X - X.mean(axis=0)
def covariance(Xc): return Xc.T @ Xc / (len(Xc) - 1)
def top_vectors(S, k): return np.linalg.svd(S)[0][:, :k]
def project(Xc, W): return Xc @ W
""",
    "pca.m": """1;
function Xc = center(X), Xc = X - mean(X, 1); end
function S = covariance(Xc), S = Xc' * Xc / (size(Xc, 1) - 1); end
function W = top_vectors(S, k), [U, ~] = svd(S); W = U(:, 1:k); end
function Z = project(Xc, W), Z = Xc * W; end
""",
    "pca.R": """center <- function(X) sweep(X, 2, colMeans(X))
covariance <- function(Xc) t(Xc) %*% Xc / (nrow(Xc) - 1)
top_vectors <- function(S, k) svd(S)$u[, 1:k, drop = FALSE]
project <- function(Xc, W) Xc %*% W
""",
}
#: Seconds by the wall clock, and of CPU time in all processes.
Cost = tuple[float, float]


def alone(name: str, text: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, name)).write_text(text)
        line = [sys.executable, "-m", "refpca", "grade", str(file)]
        return timed(lambda: subprocess.run(line, capture_output=True, check=True))


def in_a_class(launcher: Launcher, name: str, text: str) -> Cost:
    """What one more submission costs, once refpca has started."""

    def grade() -> None:
        for _ in range(IN_A_ROW):
            result = judge(name, {name: text.encode()}, Rules(), launcher.start)
            assert result.verdict == "correct", result.reason

    wall, cpu = timed(grade)
    return wall / IN_A_ROW, cpu / IN_A_ROW


def timed(work: Callable[[], object]) -> Cost:
    def now() -> Cost:
        # Each process's times include those of its children that have ended.
        family = [psutil.Process(), *psutil.Process().children()]
        return time.perf_counter(), sum(sum(each.cpu_times()[:4]) for each in family)

    before = now()
    work()
    after = now()
    return after[0] - before[0], after[1] - before[1]


def compare(title: str, measure: Callable[[str, str], Cost], texts: dict[str, str]) -> None:
    # Interleaved, so that a busy spell falls on all alike.
    runs = [[measure(*each) for each in texts.items()] for _ in range(RUNS)]
    costs = [[*map(statistics.median, zip(*each, strict=True))] for each in zip(*runs, strict=True)]
    print(title)
    for name, (wall, cpu) in zip(texts, costs, strict=True):
        ratios = f"{wall / costs[0][0]:.1f} and {cpu / costs[0][1]:.1f} times Python's"
        print(f"  {name:7}{wall:6.3f} s, {cpu:.3f} s of CPU: {ratios}", flush=True)


def main() -> None:
    compileall.compile_dir(ROOT / "refpca", quiet=1)
    with closing(Launcher()) as launcher:
        for label, texts in (("one function", WHOLE), ("four steps", STEPS)):
            for name, text in texts.items():  # a class's first submission also fills the caches
                judge(name, {name: text.encode()}, Rules(), launcher.start)
            compare(f"{label}, in a class", partial(in_a_class, launcher), texts)
            compare(f"{label}, alone", alone, texts)


if __name__ == "__main__":
    main()
