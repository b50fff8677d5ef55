"""The answer key for principal component analysis, and the grader built on it."""

from importlib import import_module
from typing import TYPE_CHECKING

from refpca.core.errors import ConvergenceError, InputError
from refpca.core.package import __version__ as __version__

if TYPE_CHECKING:
    from refpca import testing
    from refpca.checking.api import check
    from refpca.checking.libraries.adapter import Adapter
    from refpca.engine.report import Report
    from refpca.estimator import PCA
    from refpca.exact.certificate import Certificate, certify
    from refpca.grading.api import grade
    from refpca.solvers import pca
    from refpca.solvers.result import PCAResult

__all__ = [
    "PCA", "Adapter", "Certificate", "ConvergenceError", "InputError", "PCAResult", "Report",
    "certify", "check", "grade", "pca", "testing",
]  # fmt: skip

# Imported on first use, so that `import refpca` and `refpca --help` stay quick.
_HOMES = {
    "Adapter": "refpca.checking.libraries.adapter",
    "check": "refpca.checking.api",
    "Certificate": "refpca.exact.certificate",
    "certify": "refpca.exact.certificate",
    "grade": "refpca.grading.api",
    "Report": "refpca.engine.report",
    "pca": "refpca.solvers",
    "PCA": "refpca.estimator",
    "PCAResult": "refpca.solvers.result",
}


def __getattr__(name: str) -> object:
    if name == "testing":
        return import_module("refpca.testing")
    if name not in _HOMES:
        raise AttributeError(f"module 'refpca' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
