"""Run the statements that the judge chose, in modules of their own."""

import builtins
import marshal
import sys
import types
from collections import deque
from collections.abc import Sequence
from typing import Any

from refpca.worker import compat, standins
from refpca.worker.crashes import describe
from refpca.worker.trace import Trace

#: A module's name, and one compiled statement for it.
Chunk = tuple[str, bytes]
_MOST_SKIPPED = 4


class Modules:
    """A submission's files as modules. `input` and `print` are replaced, and so are the plotting
    packages unless `plots`."""

    def __init__(self, names: Sequence[str], *, python2: bool, plots: bool = False) -> None:
        self._plots = plots
        #: The errors of lines that only plot or print, which do not stop a call.
        self.skipped: list[dict[str, Any]] = []
        #: What `input()` answers: the one thing that a PCA asks for is k.
        self.typed = "2"
        #: The last few arrays that it printed.
        self.printed: deque[Any] = deque(maxlen=8)
        trace = Trace()
        self._builtins = {
            **vars(builtins),
            **(compat.python2_builtins() if python2 else {}),
            "__import__": self._import,
            "__scalar_for__": compat.scalar_for,
            "__lenient__": compat.lenient,
            "__with_ptp__": compat.with_ptp,
            "__trace__": trace,
            "__note__": trace.note,
            "__skipped__": self._skip,
            "get_ipython": standins.Anything(),
            "print": self._print,
            "display": self._print,
            "input": lambda prompt="": int(self.typed) if python2 else self.typed,
            "raw_input": lambda prompt="": self.typed,
            "xrange": range,
            "exit": sys.exit,
            "quit": sys.exit,
        }
        self.by_name = {name: self.fresh(name) for name in names}

    def fresh(self, name: str) -> types.ModuleType:
        module = types.ModuleType(f"submission.{name}")
        vars(module).update(__builtins__=self._builtins, __file__=f"{name}.py")
        # Dataclasses look their module up by name.
        sys.modules[module.__name__] = module
        return module

    def load(self, chunks: Sequence[Chunk]) -> list[dict[str, Any] | None]:
        """Run each statement. One that fails is reported, and the rest still run."""
        return [attempt(code, vars(self.by_name[name])) for name, code in chunks]

    def _skip(self) -> None:
        error = sys.exc_info()[1]
        # Names that only plots and prints use are never loaded, so a NameError is expected.
        if error and not isinstance(error, NameError) and len(self.skipped) < _MOST_SKIPPED:
            self.skipped.append(describe(error))

    def _print(self, *values: Any, **options: Any) -> None:
        self.printed.extend(value for value in values if getattr(value, "ndim", 0))

    def _stand_in(self, name: str, fromlist: Sequence[str] | None) -> Any:
        if self._plots and name.partition(".")[0] in standins.PLOT_PACKAGES:
            return None
        return standins.for_import(name, star="*" in (fromlist or ()))

    def _import(
        self,
        name: str,
        scope: Any = None,
        local: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        stem = name.rpartition(".")[2]
        importer = (scope or {}).get("__name__")
        # A student's own decomposition.py must not be taken for scikit-learn's.
        packaged = "." in name and name.partition(".")[0] in ("numpy", "scipy", "sklearn", "pandas")
        is_own = stem in self.by_name and importer != f"submission.{stem}" and not packaged
        if is_own and (fromlist or stem == name):
            return self.by_name[stem]
        if fromlist and all(item in self.by_name for item in fromlist) and name not in sys.modules:
            return types.SimpleNamespace(**self.by_name)  # from package import file
        if stand_in := self._stand_in(name, fromlist):
            return stand_in
        module = builtins.__import__(name, None, None, fromlist or (), 0)
        compat.restore_removed_names()
        return module


def attempt(code: bytes, namespace: dict[str, Any]) -> dict[str, Any] | None:
    try:
        exec(marshal.loads(code), namespace)
    except BaseException as error:
        return describe(error)
    return None
