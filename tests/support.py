"""What several test modules share."""

import json
import os
import subprocess
import sys
import textwrap
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

import refpca
from refpca.spec.laws.answer import Answer


def solver_answer(case, solver, *, scale=False, center=True):
    fitted = refpca.pca(case.X, case.k, solver=solver, scale=scale, center=center)
    scores = fitted.transform(case.X)
    parts = {
        "components": fitted.components,
        "variances": fitted.variances,
        "ratios": fitted.ratios,
        "retained": np.array(fitted.ratios.sum()),
        "mean": fitted.mean,
        "scores": scores,
        "new_scores": fitted.transform(case.new_rows),
        "reconstruction": fitted.inverse_transform(scores),
    }
    return Answer(parts, asked=case.k)


def only(answer, *roles):
    return Answer({role: answer.parts[role] for role in roles}, asked=answer.asked)


def failures(checks):
    return [check for check in checks if check.status == "fail"]


def can_be_scaled(X):
    return bool((X[0] != X).any(axis=0).all())


ROOT = Path(__file__).parents[1]
RIGHT = (ROOT / "examples/right.py").read_text()
WRONG = (ROOT / "examples/wrong.py").read_text()
#: The body of a correct `pca(X, k)`, up to its results T, W and w.
BODY = """
    Xc = X - X.mean(axis=0)
    w, V = np.linalg.eigh(Xc.T @ Xc / (len(X) - 1))
    w, W = w[::-1][:k], V[:, ::-1][:, :k]
    T = Xc @ W
"""


def pca_with(before="", after="return T, W, w", top=""):
    """A correct PCA's source, with statements before and after its body, and above it."""
    before, after = (textwrap.indent(textwrap.dedent(text), "    ") for text in (before, after))
    return f"{textwrap.dedent(top)}\ndef pca(X, k):\n{before}{BODY}{after}\n"


def notebook(*cells):
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [code | {"source": textwrap.dedent(cell)} for cell in cells]
    document = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
    return {"work.ipynb": json.dumps(document)}


def named(result):
    return sorted(mistake.id for mistake in result.mistakes)


def command(*arguments, **options):
    """Run refpca as a user would."""
    line = [sys.executable, "-m", "refpca", *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True, check=False, **options)
    assert "Traceback" not in done.stderr
    return done


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def run_script(code, folder, *, with_refpca=False):
    """A bug report's script, which must not need refpca."""
    path = folder / "script.py"
    path.write_text(code, encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    blocked = "import runpy, sys; sys.modules['refpca'] = None; runpy.run_path(sys.argv[1])"
    line = [sys.executable, path] if with_refpca else [sys.executable, "-c", blocked, path]
    return subprocess.run(line, capture_output=True, text=True, check=False, env=environment)


def failed_laws(result):
    return {check.law for check in result.checks if check.status in ("fail", "error")}


def levels(result):
    return {family.name: family.level for family in result.families}


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if found := condition():
                return found
        time.sleep(0.02)
    raise AssertionError("it never happened")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE or not process.is_running()
    except psutil.NoSuchProcess:
        return True
