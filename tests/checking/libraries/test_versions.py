"""Snapshots from real environments with other releases in them."""

import re
import subprocess
import sys

import pytest
import uv

from tests.support import ROOT, command

pytestmark = pytest.mark.libraries


@pytest.fixture(scope="module")
def older(tmp_path_factory):
    """The command, beside numpy 1.26 and scikit-learn 1.4.2."""
    folder, installer = tmp_path_factory.mktemp("older"), uv.find_uv_bin()
    subprocess.run([installer, "venv", "--python", sys.executable, folder], check=True)
    pinned = ["scikit-learn==1.4.2", "numpy==1.26.*"]
    subprocess.run([installer, "pip", "install", "--python", folder, ROOT, *pinned], check=True)
    return folder / "bin/refpca"


def difference(older, folder, *target):
    subprocess.run([older, "check", *target, "--save", "old.json"], cwd=folder, check=False)
    command("check", *target, "--save", "new.json", cwd=folder)
    return command("diff", "old.json", "new.json", cwd=folder)


def test_scikit_learns_regression_and_its_changed_signs_are_found(older, tmp_path):
    done = difference(older, tmp_path, "sklearn", "--core")
    assert done.returncode == 1
    assert re.search("New failure: the law variances .* far from zero .iris-shifted", done.stdout)
    assert "signs was largest-score, and is largest" in done.stdout
    assert "the components' signs changed" in done.stdout


@pytest.mark.parametrize("solver", ["svd", "eigh", "eig", "power"])
def test_our_solvers_do_not_change_between_numpy_1_and_2(older, tmp_path, solver):
    done = difference(older, tmp_path, "refpca", f"solver={solver}", "--core")
    assert "numpy: 1.26" in done.stdout
    assert done.returncode == 0
    assert not set("✗·") & set(done.stdout)
