"""What the tests of Octave and R share."""

import shutil

import pytest

from tests.support import ROOT

SUBMISSIONS = ROOT / "tests/submissions/languages"
#: These are slow, so that the everyday tests need neither.
octave = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("octave-cli"), reason="no Octave")]
r = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("R"), reason="no R")]
in_each_language = pytest.mark.parametrize(
    "suffix", [pytest.param("m", marks=octave), pytest.param("R", marks=r)]
)
_RIGHT = {
    "m": "function [T, W] = pca(X, k)\n{}\nXc = X - mean(X);\n[~, ~, V] = svd(Xc, 0);\n"
    "W = V(:, 1:k);\nT = Xc * W;\n{}\nend\n",
    "R": "pca <- function(X, k) {{\n{}\nXc <- scale(X, scale = FALSE)\n"
    "W <- svd(Xc)$v[, 1:k]\nT <- Xc %*% W\n{}\nlist(scores = T, components = W)\n}}\n",
}


def pca_in(suffix, before="", after=""):
    """A correct PCA's file, with a statement on line 2 and another before it returns."""
    return {f"pca.{suffix}": _RIGHT[suffix].format(before, after)}


def files_of(name):
    path = SUBMISSIONS / name
    return {
        each.name: each.read_bytes()
        for each in (sorted(path.iterdir()) if path.is_dir() else [path])
    }
