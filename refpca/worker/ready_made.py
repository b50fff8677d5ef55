"""Notice when a library's PCA runs.

Each library's fitting functions are wrapped as it is imported. So a call is seen in any thread, on
any case and after any loop, and code that makes none is not slowed.
"""

import functools
import re
from collections.abc import Callable
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from refpca.worker.imports import Patch

_FITS = "fit|compute|^pca$"
#: Modules that hold a PCA, and a pattern for the names of the functions that run it. Importing or
#: only constructing one is not running it.
READY_MADE = {
    "sklearn.decomposition._pca": _FITS,
    "sklearn.decomposition._incremental_pca": _FITS,
    "sklearn.decomposition._truncated_svd": _FITS,
    "sklearn.decomposition._kernel_pca": _FITS,
    "statsmodels.multivariate.pca": _FITS,
    "mlxtend.feature_extraction": _FITS,
    "dask_ml.decomposition": _FITS,
    "torch._lowrank": "^pca_lowrank$",
    "cv2": "^PCACompute2?$",
    "refpca.estimator": _FITS,
    "refpca.solvers": "^(pca|precise_pca|solve|solve_with|decompose)$",
    "refpca.exact": "^(certify|prove)$",
    "Octave": "^(pca|princomp|pcacov)$",
    "R": "^(prcomp|princomp|PCA|pca|principal|prcomp_irlba)$",
}
#: The dotted names of those that have run since this was last cleared.
ran: set[str] = set()


def is_ready_made(call: str) -> bool:
    """`call` is a module's name, a dot and a function's name."""
    return any(
        call.startswith(f"{module}.") and re.search(pattern, call.rpartition(".")[2])
        for module, pattern in READY_MADE.items()
    )


def patches() -> dict[str, Patch]:
    return dict.fromkeys(READY_MADE, _wrap_fitting_functions)


def _wrap_fitting_functions(module: ModuleType) -> None:
    classes = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and value.__module__ == module.__name__
    ]
    for owner in (module, *classes):
        for name, value in list(vars(owner).items()):
            call = f"{module.__name__}.{name}"
            if _belongs_to(module, value) and is_ready_made(call):
                setattr(owner, name, _noted(value, call))


def _belongs_to(module: ModuleType, value: object) -> bool:
    """A function that it only imports is another module's. A compiled one may name no module."""
    if not isinstance(value, (FunctionType, BuiltinFunctionType)):
        return False
    return value.__module__ in (module.__name__, None)


def _noted(function: Callable[..., Any], call: str) -> Callable[..., Any]:
    @functools.wraps(function)
    def noted(*args: Any, **options: Any) -> Any:
        ran.add(call)
        return function(*args, **options)

    return noted
