"""What costs a student nothing, and what makes their work broken."""

import pytest

from tests.support import RIGHT, named, notebook, pca_with

HARMLESS = {
    "a missing import that is not used": pca_with(top="import no_such_package, os"),
    "a missing import inside the function": pca_with(before="import no_such_package"),
    "top-level work that hangs or exits": pca_with()
    + "import sys\nsys.exit()\nwhile True: input()",
    "prints of what a missing file holds": pca_with(
        top="labels = np.loadtxt('absent.txt')", after="print(labels[7])\nreturn T"
    ),
    "plots that need two components": pca_with(
        top="import matplotlib.pyplot as plt\nlabels = np.loadtxt('absent.txt')",
        after="x, y = T[:, 0], T[:, 1]\nfig, (a, b) = plt.subplots(1, 2)\n"
        "a.scatter(x, y, c=labels)\nplt.show()\nreturn T",
    ),
    "a pause": pca_with(after="input('Press enter')\nreturn T"),
    "a progress bar": pca_with(
        top="from tqdm import tqdm", before="for _ in tqdm(range(2)): X = X + 0"
    ),
    "a keyword that numpy removed": pca_with(before="X = np.reshape(X, newshape=X.shape)"),
    "a class that inherits from a plot's": pca_with(
        top="from matplotlib.patches import Patch\nclass Arrow(Patch): pass",
        before="X = [Arrow, X][1]",
    ),
    "names that numpy removed": pca_with(before="X = np.asfarray(X).astype(np.float) + 1 / np.Inf"),
    "a generator for hstack": pca_with(after="return np.hstack(T[:, [i]] for i in range(k))"),
    "an array of one element for a number": pca_with(after="w[0] = w[:1]\nreturn T, w"),
    "Python 2": pca_with(
        top="from sys import stderr",
        after="print 'kept', k\nfor i in xrange(k): print >>stderr, i\nreturn T",
    ),
    "a constant that the PCA needs": pca_with(top="SHIFT = 0 * len('abc')", before="X = X + SHIFT"),
    "a library's PCA of the same name, later": pca_with()
    + "from sklearn.decomposition import PCA as pca",
    "an annotation from a missing package": "import torch\n"
    + RIGHT.replace("(X, k)", "(X: torch.Tensor, k)"),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_it_costs_nothing(grade, name):
    assert grade(HARMLESS[name]).verdict == "correct"


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + RIGHT.encode(),
        RIGHT.replace("\n", "\r\n").encode(),
        RIGHT.replace("\n", "\r").encode(),
        "# año\n".encode("cp1252") + RIGHT.encode(),
        "# 主成分\n".encode("gbk") + RIGHT.encode(),
    ],
)
def test_a_file_as_people_save_it_is_read_alike(grade, content):
    assert grade({"work.py": content}).verdict == "correct"


def test_a_notebook_survives_magics_missing_data_and_cells_that_fail(grade):
    result = grade(
        notebook(
            "!pip install seaborn\n%matplotlib inline\n"
            "from google.colab import drive\ndrive.mount('/x')",
            "these are my notes",
            "import pandas as pd\ndf = pd.read_csv('absent.csv')\n1 / 0",
            "%%time\n" + RIGHT,
            "from sklearn.decomposition import PCA\nPCA(2).fit_transform(df)",
        )
    )
    assert (result.verdict, named(result)) == ("correct", [])
    assert "cell 2" in result.remarks[0]


@pytest.mark.parametrize(
    ("files", "cause", "cell", "text"),
    [
        ({"a.py": RIGHT.replace("[:k]", "[:k")}, "SyntaxError", None, "order = "),
        ({"a.py": RIGHT.replace("argsort", "argsrot")}, "AttributeError", None, "argsrot"),
        (
            notebook("x = 1", RIGHT.replace("def pca(X, k):", "def pca(X, k)")),
            "SyntaxError",
            2,
            "def pca",
        ),
        (
            notebook("\n\n%time x = 1", "\n%pwd\n" + RIGHT.replace("len(X)", "n")),
            "NameError",
            2,
            "/ n",
        ),
        (
            {"a.py": "def pca(X, k):\n    raise NotImplementedError"},
            "NotImplemented",
            None,
            "raise",
        ),
        ({"a.py": "def pca(X, k):\n    pass"}, "computes no PCA", None, "def pca"),
    ],
)
def test_a_syntax_error_or_a_crash_is_broken_with_its_line(grade, files, cause, cell, text):
    result = grade(files)
    assert (result.verdict, result.score, result.place.cell) == ("broken", 0, cell)
    assert cause in result.reason
    assert text in result.place.text


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.py": ""}, "no code"),
        ({"a.py": RIGHT.encode("utf-16")}, "UTF-8"),
        ({"a.ipynb": "{not json"}, "not a notebook"),
        ({"a.ipynb": "[]"}, "not a notebook"),
        ({"a.py": "x = 1\n" * 100_000}, "characters of code"),
    ],
)
def test_a_file_that_is_not_code_says_why(grade, files, cause):
    result = grade(files)
    assert result.verdict == "broken"
    assert cause in result.reason


def test_a_package_that_the_pca_needs_and_that_is_missing_is_for_review(grade):
    result = grade(pca_with(top="import no_such_package", before="X = no_such_package.clean(X)"))
    assert result.verdict == "review"
    assert "no_such_package" in result.reason


@pytest.mark.parametrize(
    ("line", "mistake"),
    [
        ("values, vectors = np.linalg.eigh(np.cov(Xc))", "covariance-of-samples"),
        ("vectors, values = np.linalg.eigh(np.cov(Xc.T))", "eig-outputs-swapped"),
    ],
)
def test_a_mistake_that_ends_in_a_crash_is_still_named(grade, line, mistake):
    result = grade(
        f"def pca(X, k):\n    Xc = X - X.mean(0)\n    {line}\n"
        "    return Xc @ vectors[:, ::-1][:, :k]"
    )
    assert (result.verdict, named(result)) == ("broken", [mistake])
