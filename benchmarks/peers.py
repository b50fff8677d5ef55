"""The same assignment as five `allclose` checks, for gradescope-utils and for otter-grader."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

SETUP = """
X = np.random.default_rng(0).normal(size=(150, 4)) * [4, 3, 2, 1]
_, s, Vt = np.linalg.svd(X - X.mean(0), full_matrices=False)
T, W, w = pca(X, 2)
""".strip().splitlines()
CHECKS = [
    "np.allclose(T.shape, (150, 2))",
    "np.allclose(W.T @ W, np.eye(2))",
    "np.allclose(w, s[:2] ** 2 / 149)",
    "np.allclose(abs(W), abs(Vt[:2].T))",
    "np.allclose(T, (X - X.mean(0)) @ W)",
]
# gradescope-utils loads nothing itself. This is the least that takes a file or a notebook, and a
# function or a class: once for all five tests, and with no Jupyter.
LOADING = """
if os.path.exists(notebook := os.path.join(sys.argv[1], "hw.ipynb")):
    hw = {}
    with open(notebook) as file:
        for cell in json.load(file)["cells"]:
            exec("".join(cell["source"]), hw)
else:
    sys.path.insert(0, sys.argv[1])
    hw = vars(__import__("hw"))

def pca(X, k):
    if "pca" in hw:
        return hw["pca"](X, k)
    model = hw["PCA"](k).fit(X)
    return model.transform(X), model.components_.T, model.explained_variance_
"""


def gradescope_utils(folder: Path) -> list[str]:
    """A command that grades the hw.py or hw.ipynb in the folder that it is given."""
    tests = "".join(
        f"    @weight(1)\n    def test_{i}(self):\n"
        + "".join(f"        {line}\n" for line in [*SETUP, f"self.assertTrue({check})"])
        for i, check in enumerate(CHECKS)
    )
    (folder / "run_tests.py").write_text(
        "import json, os, sys, unittest\nimport numpy as np\n"
        "from gradescope_utils.autograder_utils.decorators import weight\n"
        "from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner\n"
        f"{LOADING}\nclass Tests(unittest.TestCase):\n{tests}"
        "JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Tests))\n"
    )
    return [sys.executable, "-B", str(folder / "run_tests.py")]


def otter(folder: Path) -> list[str]:
    """A command that grades the file that it is given."""
    (folder / "tests").mkdir()
    for i, check in enumerate(CHECKS):
        code = "".join(f">>> {line}\n" for line in ["import numpy as np", *SETUP, f"bool({check})"])
        suite = {"cases": [{"code": code + "True"}], "type": "doctest"}
        test = {"name": f"q{i}", "points": 1, "suites": [suite]}
        (folder / f"tests/q{i}.py").write_text(f"OK_FORMAT = True\ntest = {json.dumps(test)}\n")
    program = [sys.executable, "-m", "otter"]
    subprocess.run([*program, "generate"], cwd=folder, check=True, capture_output=True)
    assert zipfile.is_zipfile(folder / "autograder.zip")
    return [*program, "run", "--no-logo", "-a", str(folder / "autograder.zip")]
