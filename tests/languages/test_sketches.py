"""What the reader sees of Octave and R. None of this needs an interpreter."""

import ast
import io

import numpy as np
import pytest

from refpca.languages.known import LANGUAGES, program_of, without_suffix
from refpca.spec.mistakes.catalogue import MISTAKES
from refpca.worker.languages import messages
from tests.languages.support import files_of
from tests.support import RIGHT


def sketch(name, text):
    return ast.unparse(program_of({name: text.encode()}).definitions[0].node)


@pytest.mark.parametrize(
    ("code", "python"),
    [
        ("y = X' * X';", "y = X.T @ X.T"),
        ("y = [X' 'a%b' -1];", "y = [X.T, 'a%b', -1]"),
        ("y = X(:, 1:end-1);", "y = X[:, :-1]"),
        ("[n, d] = size(X); y = X(:, 1:d-1);", "y = X[:, :-1]"),
        ("[~, y] = size(X); % end", "_, y = X.shape"),
        ("y = bsxfun(@minus, X, ...\n mean(X));", "y = X - np.mean(X)"),
        ("if (X) y = 1; else y = 2; end", "if X:\n        y = 1\n    else:\n        y = 2"),
        ("__debug__ = 1;", "__debug___ = 1"),
        ("hold on, y = 1;", "np\n    y = 1"),
        ("if nargin < 2, k = 3; end", "def f(X, k=3)"),
        ("if nargin < 2, error('k?'); end", "def f(X, k)"),
        ("arguments\n X double\n k (1,1) = 2\nend", "def f(X, k=2)"),
    ],
)
def test_octave_is_sketched_as_the_python_that_does_the_same(code, python):
    assert python in sketch("f.m", f"function y = f(X, k)\n{code}\nend").replace("(_, y)", "_, y")


@pytest.mark.parametrize(
    ("code", "python"),
    [
        ("t(X) %*%\n X", "return X.T @ X"),
        ("X[, -1] -> lambda", "lambda_ = X[:, 1:]\n    return lambda_"),
        ("list(a.b = X$v[, 1:k])", "return {'a.b': X['v'][:, :k]}"),
        ("if (k) return(1)\n else X[[2]]", "return 1\n    else:\n        return X[1]"),
        ("X[, 1:(ncol(X) - 1)]", "return X[:, :-1]"),
        ("sapply(X, mean)", "def f(X: 'DataFrame', k)"),
        ("if (missing(k)) k <- 2", "def f(X, k=None)"),
    ],
)
def test_r_is_sketched_as_the_python_that_does_the_same(code, python):
    assert python in sketch("f.R", f"f <- function(X, k) {{\n{code}\n}}")


def test_r_markdown_keeps_its_line_numbers():
    assert program_of(files_of("report.Rmd")).definitions[0].place.text.startswith("reduce =")


def test_the_language_that_holds_the_pca_is_graded():
    octave = files_of("eig.m")
    assert program_of({"pca.py": RIGHT.encode(), **octave}).is_python
    assert not program_of({"submit.py": b"print(1)", **octave}).is_python


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda each: each.name)
def test_each_hint_that_shows_python_has_a_translation(language):
    with_code = {
        name
        for name, each in MISTAKES.items()
        if any(s in each.hint for s in ("np.", "@", "[", "()"))
    }
    # Neither language can change its caller's data.
    assert with_code - language.hints.keys() == {"mutates-input"}


def test_a_message_comes_back_as_it_was_sent():
    value = {"é": (np.arange(6.0).reshape(2, 3), np.array([1j]), True, None, "text")}
    np.testing.assert_equal(messages.read(io.BytesIO(messages.encode(value))), value)


def test_names_in_other_alphabets_stay_apart():
    (definition,) = program_of({"f.R": "f <- function(X, µ, σ.2) X - µ".encode()}).definitions
    assert "def f(X, μ, σ_2)" in ast.unparse(definition.node)
    assert definition.code


@pytest.mark.parametrize("name", ["ann.PY", "ann.Zip", "ann.RMD", "ann.m", "ann.ipynb"])
def test_a_suffix_is_known_in_either_case(name):
    assert without_suffix(name) == "ann"
