"""Put back what numpy, SciPy and pandas have removed, so that older code runs as it once did."""

import builtins
import functools
import math
import sys
from collections.abc import Callable, Iterator
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

_RENAMED = {
    "mat": "asmatrix", "float_": "float64", "complex_": "complex128", "cfloat": "complex128",
    "infty": "inf", "Inf": "inf", "Infinity": "inf", "NaN": "nan", "NAN": "nan", "product": "prod",
    "cumproduct": "cumprod", "round_": "round", "row_stack": "vstack", "alltrue": "all",
    "sometrue": "any", "trapz": "trapezoid", "in1d": "isin",
}  # fmt: skip
# numpy 2's star import hides these builtins, or loads these slow packages.
_NOT_STARRED = {"min", "max", "round", "abs", "bool", "pow", "testing", "f2py", "typing", "test"}
_patched: set[str] = set()


def restore_removed_names() -> None:
    """Patch each library that has been imported since the last call."""
    for name, patch in _PATCHES.items():
        if name not in _patched and name in sys.modules:
            _patched.add(name)
            patch(sys.modules[name])


def leave_libraries_alone() -> None:
    """For a library under test, whose use of a removed name is a fault to report."""
    _patched.update(_PATCHES)


def scalar_for(container: Any, value: Any) -> Any:
    """numpy once took an array of one element wherever it wanted a number."""
    if (
        isinstance(value, np.ndarray)
        and value.size == 1
        and isinstance(container, (np.ndarray, type))
    ):
        return value.item()
    return value


def with_ptp(owner: Any) -> Any:
    """What `X.ptp` is looked up on. Arrays once had that method."""
    is_array = isinstance(owner, np.ndarray)
    return SimpleNamespace(ptp=functools.partial(np.ptp, owner)) if is_array else owner


def lenient(function: Any) -> Any:
    """A numpy function that takes generators and ragged lists again."""
    if getattr(function, "__module__", None) != "numpy":
        return function

    def call(items: Any, *args: Any, **options: Any) -> Any:
        if function.__name__ not in ("array", "asarray"):
            if isinstance(items, Iterator) and function.__name__ == "sum":
                return sum(items)
            return function(list(items) if isinstance(items, Iterator) else items, *args, **options)
        try:
            return function(items, *args, **options)
        except ValueError as error:
            if args or options or "inhomogeneous" not in str(error):
                raise
            return function(items, dtype=object)

    return call


def python2_builtins() -> dict[str, Any]:
    def listed(function: Callable[..., Any]) -> Callable[..., list[Any]]:
        return lambda *args: list(function(*args))

    eager = {name: listed(getattr(builtins, name)) for name in ("map", "filter", "zip", "range")}
    return {**eager, "long": int, "unicode": str, "reduce": functools.reduce}


def _numpy(numpy: ModuleType) -> None:
    names = vars(numpy)
    removed = {old: names[new] for old, new in _RENAMED.items() if new in names}
    removed["asfarray"] = lambda a, dtype=float: np.asarray(a, dtype=dtype)
    removed["asscalar"] = lambda a: a.item()
    removed["msort"] = lambda a: np.sort(a, axis=0)
    names["__all__"] = [name for name in {*names["__all__"], *removed} if name not in _NOT_STARRED]
    removed |= {"float": float, "int": int, "complex": complex, "bool": bool, "object": object}
    for name, value in (removed | {"str": str, "math": math}).items():
        names.setdefault(name, value)

    eig, eigvals = np.linalg.eig, np.linalg.eigvals

    # Before numpy 2.5 these gave real arrays whenever the eigenvalues were real.
    @functools.wraps(eig)
    def real_eig(a: Any) -> Any:
        result = eig(a)
        if np.iscomplexobj(a) or result[0].imag.any():
            return result
        return type(result)(result[0].real, result[1].real)

    @functools.wraps(eigvals)
    def real_eigvals(a: Any) -> Any:
        values = eigvals(a)
        return values if np.iscomplexobj(a) or values.imag.any() else values.real

    vars(np.linalg).update(eig=real_eig, eigvals=real_eigvals)


def _scipy(scipy: ModuleType) -> None:
    """SciPy once exported all of numpy."""
    submodules = getattr(scipy, "submodules", ())
    for name in set(np.__all__) - {*submodules, *vars(scipy)}:
        if name in vars(np):
            setattr(scipy, name, vars(np)[name])
            scipy.__all__.append(name)


def _scipy_linalg(linalg: ModuleType) -> None:
    def older(solve: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(solve)
        def call(*args: Any, eigvals: Any = None, turbo: Any = None, **options: Any) -> Any:
            if eigvals is not None:
                options["subset_by_index"] = eigvals
            return solve(*args, **options)

        return call

    vars(linalg).update(eigh=older(linalg.eigh), eigvalsh=older(linalg.eigvalsh))


def _pandas(pandas: ModuleType) -> None:
    def writable(read: Callable[..., Any]) -> Callable[..., Any]:
        """pandas 3 hands out read-only views, where in-place arithmetic used to work."""
        return lambda *args, **options: np.require(read(*args, **options), requirements="W")

    frame = pandas.DataFrame
    frame.values = property(writable(frame.values.fget))
    frame.to_numpy = frame.as_matrix = writable(frame.to_numpy)


_PATCHES = {"numpy": _numpy, "scipy": _scipy, "scipy.linalg": _scipy_linalg, "pandas": _pandas}
