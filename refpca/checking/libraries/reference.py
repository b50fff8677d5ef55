"""A Python object to check, and how another process, or a script, gets hold of it."""

import ast
import runpy
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from refpca.checking.libraries.sending import is_importable
from refpca.core.errors import InputError


@dataclass(frozen=True)
class Reference:
    """`imports` gives `value` the `name`, unless it is among the `objects` that are sent along."""

    name: str
    value: Any
    imports: str
    objects: Mapping[str, object] = field(default_factory=dict)
    version: str = ""

    def then(self, statement: str, name: str, value: object) -> "Reference":
        return replace(self, name=name, value=value, imports=f"{self.imports}\n{statement}")

    def with_options(self, options: Mapping[str, object]) -> tuple["Reference", dict[str, object]]:
        """The options with a variable for each value that has no literal, sent along too."""
        sent = {f"{name}_option": v for name, v in options.items() if not _is_literal(v)}
        spelt = {
            n: _Variable(f"{n}_option") if f"{n}_option" in sent else v for n, v in options.items()
        }
        return replace(self, objects={**self.objects, **sent}), spelt


class _Variable(str):
    def __repr__(self) -> str:
        return str(self)


def reference_by_name(place: str, name: str) -> Reference:
    """`place` is a module or a .py file."""
    if not name.isidentifier():
        raise InputError(f"{name!r} is not a name; write the target as {place}:name")
    is_file = place.endswith(".py")
    if is_file and not Path(place).is_file():
        raise InputError(f"there is no file {place}")
    root = Path(place).parent if is_file else Path()
    while is_file and (root / "__init__.py").exists():
        root = root.parent if root.name not in ("", "..") else root / ".."
    folder = str(root)
    if is_file and root != Path(place).parent:  # it may import its package's other modules
        parts = Path(place).resolve().relative_to(root.resolve()).with_suffix("").parts
        place, is_file = ".".join(parts).removesuffix(".__init__"), False
    if str(Path(folder).resolve()) not in sys.path:
        sys.path.append(str(Path(folder).resolve()))
    try:
        with redirect_stdout(sys.stderr):  # which may be about to hold JSON
            found = runpy.run_path(place) if is_file else vars(module := import_module(place))
            value = found[name] if name in found or is_file else getattr(module, name)
    except ModuleNotFoundError as error:
        raise InputError(f"{place} cannot be loaded: {error}; install it first") from None
    except (Exception, SystemExit) as error:
        if error.args == (name,) or getattr(error, "name", None) == name:
            raise InputError(f"{place} has nothing called {name}") from None
        raise InputError(f"{place} cannot be loaded: {type(error).__name__}: {error}") from None
    if not is_file:
        found_by = _imported(place, name, value)
        path = "" if folder == "." else f"import sys\nsys.path.insert(0, {folder!r})\n"
        return replace(found_by, imports=path + found_by.imports)
    loading = f"sys.path.append({folder!r})\n{name} = runpy.run_path({place!r})[{name!r}]"
    return Reference(name, value, f"import runpy, sys\n{loading}")


def reference_to(value: object) -> Reference:
    module, name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
    if getattr(sys.modules.get(module), name, None) is value and is_importable(module):
        return _imported(module, name, value)
    name = name if name.isidentifier() else "subject"
    return Reference(name, value, f"# Define {name} here.", {name: value})


def _imported(module: str, name: str, value: object) -> Reference:
    version = f"getattr(__import__({module.partition('.')[0]!r}), '__version__', '')"
    return Reference(name, value, f"from {module} import {name}", version=version)


def _is_literal(value: object) -> bool:
    try:
        return type(ast.literal_eval(repr(value))) is type(value)
    except (ValueError, SyntaxError):
        return False
