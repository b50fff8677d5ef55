"""A subject in an environment that has numpy and the library, and nothing else."""

import sys
import sysconfig
import venv
from pathlib import Path

import numpy as np
import pytest

import refpca
from refpca.checking.libraries.command import command_adapter
from tests.checking.support import quick_check
from tests.support import ROOT, failed_laws


def environment(folder, *packages):
    venv.create(folder, symlinks=True)
    site = Path(sysconfig.get_path("purelib", vars={"base": folder, "platbase": folder}))
    for package in packages:
        (site / package.name).symlink_to(package)
    return folder / "bin/python"


@pytest.fixture(autouse=True)
def without_our_path(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


def test_a_library_that_only_the_other_python_has_is_checked_there(tmp_path):
    numpy = Path(np.__file__).parent
    library = ROOT / "examples/library/tinypca.py"
    python = environment(tmp_path, library, *numpy.parent.glob("numpy*"))

    result = quick_check("tinypca:PCA", ["plain", "iris-shifted-1e8"], python=python, core=False)
    assert "variances" in failed_laws(result)
    assert result.versions.scipy == ""
    assert any("No module named 'pandas'" in entry for entry in result.not_judged)

    adapter = f"{ROOT}/tests/checking/faults/script_passes_on_fault.py:adapter"
    with pytest.raises(refpca.InputError, match="No module named 'scipy'"):
        refpca.check(adapter, python=python)


def test_a_python_that_cannot_run_a_subject_is_a_wrong_call(tmp_path):
    with pytest.raises(refpca.InputError, match="No module named 'numpy'"):
        refpca.check("sklearn", python=environment(tmp_path))
    with pytest.raises(refpca.InputError, match="is not a program"):
        refpca.check("sklearn", python=tmp_path)


@pytest.mark.parametrize(
    ("stderr", "message"),
    [
        ('Traceback (most recent call last):\n  File "a"\nValueError: no\n', "ValueError: no"),
        ("Error in svd(x) : \n  no good\nCalls: f -> g\nExecution halted\n", "svd(x) : no good"),
        ("ERROR: DomainError: no\nStacktrace:\n [1] error(s::String)\n", "ERROR: DomainError: no"),
        ("java.lang.Exception: no\n" + "\tat A.b(A.java:1)\n" * 50, "java.lang.Exception: no"),
    ],
)
def test_a_commands_error_is_its_message_and_not_its_stack(stderr, message):
    namespace = {}
    exec(command_adapter([sys.executable]).imports, namespace)
    assert namespace["message"](stderr).endswith(message)
