"""Run PCAs that are known to be right where the submissions run."""

from contextlib import closing

import numpy as np

from refpca.engine.process import Interrupted, Start
from refpca.engine.reading import Call
from refpca.reader.source.program import Program
from refpca.reader.subject import ProgramSubject
from refpca.spec.laws.tolerance import resembles

_SOURCE = """
import numpy as np
{imports}

def variances():
    X = np.array([[11.0, 13.0], [-1.0, -3.0], [1.0, 8.0], [9.0, 2.0], [5.0, 5.0]])
    centered = X - X.mean(axis=0)
    covariance = centered.T @ centered / 4
    return np.sort(np.real([{variances}]))
"""
_VARIANCES = np.array([12.5, 50.0])
#: For each library: its import, and the routes through it that students take to the variances.
LIBRARIES = {
    "numpy": (
        "",
        "np.linalg.eigh(covariance)[0], np.linalg.eig(covariance)[0], "
        "np.linalg.svd(centered)[1] ** 2 / 4",
    ),
    "scipy": (
        "from scipy import linalg",
        "linalg.eigh(covariance)[0], linalg.svd(centered)[1] ** 2 / 4",
    ),
    "pandas": (
        "import pandas as pd",
        "np.linalg.eigvalsh(pd.DataFrame(X, columns=['a', 'b']).cov())",
    ),
    "sklearn": (
        "from sklearn.preprocessing import StandardScaler",
        "np.linalg.svd(StandardScaler(with_std=False).fit_transform(X))[1] ** 2 / 4",
    ),
}
_SECONDS = 30


def failure_of_right_pca(library: str, start: Start) -> str | None:
    """How a right PCA that uses this library fails, if it does."""
    imports, variances = LIBRARIES[library]
    program = Program({"right.py": _SOURCE.format(imports=imports, variances=variances).encode()})
    try:
        with closing(ProgramSubject(program, start, _SECONDS)) as subject:
            reply = subject.run(Call(program.modules[0], "found = variances()"), None, ["found"])
    except (Interrupted, OSError) as error:
        return str(error)
    if crash := next(iter(subject.unloaded.values()), reply.crash) or reply.values[0].crash:
        return str(crash)
    is_right = all(resembles(row, _VARIANCES) for row in reply.values[0].arrays["found"])
    return None if is_right else "it gives wrong numbers"
