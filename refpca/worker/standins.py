"""Stand-ins for plotting packages and progress bars that accept anything."""

import dis
import sys
import types
from collections.abc import Iterator
from importlib import import_module
from typing import Any

PLOT_PACKAGES = {
    "matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh", "altair", "IPython",
    "plotnine", "chart_studio", "ipywidgets", "streamlit",
}  # fmt: skip
# What `from pylab import *` brings besides numpy, and whose result code tends to keep.
_STARRED = ("figure", "subplot", "subplots", "plot", "scatter", "imshow", "hist", "gca", "cm")


class Anything:
    """Every attribute, item, call and sum of it is itself. It holds no numbers."""

    def __init__(self, *args: Any, **options: Any) -> None:
        """A class that inherits from a stand-in is made by this call, and so is one itself."""

    def _itself(self, *args: Any, **options: Any) -> "Anything":
        return self

    __call__ = __getitem__ = __setitem__ = __enter__ = __neg__ = _itself
    __add__ = __sub__ = __mul__ = __truediv__ = __radd__ = __rsub__ = __rmul__ = _itself

    def __getattr__(self, name: str) -> "Anything":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __setattr__(self, name: str, value: object) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        pass

    def __iter__(self) -> Iterator["Anything"]:
        """As many items as `fig, (left, right) = ...` unpacks, and none for a loop."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * count if operation == dis.opmap["UNPACK_SEQUENCE"] else [])


class _ProgressBar(Anything):
    def __init__(self, iterable: Any = (), *args: Any, **options: Any) -> None:
        vars(self)["_items"] = iterable

    def __iter__(self) -> Iterator[Any]:
        yield from vars(self)["_items"]


def for_import(name: str, *, star: bool) -> Any:
    """The stand-in for this module, or None if it is to be imported."""
    package = name.partition(".")[0]
    if package == "tqdm":
        return types.SimpleNamespace(
            tqdm=_ProgressBar,
            tqdm_notebook=_ProgressBar,
            trange=lambda *args, **options: _ProgressBar(range(*args)),
        )
    if package not in PLOT_PACKAGES:
        return None
    if not star:
        return Anything()
    names: dict[str, Any] = dict.fromkeys((*_STARRED, "plt"), Anything())
    for module in map(import_module, ("numpy.random", "numpy.linalg", "numpy")):
        names |= {each: vars(module)[each] for each in module.__all__ if each in vars(module)}
    return types.SimpleNamespace(**names, np=sys.modules["numpy"])
