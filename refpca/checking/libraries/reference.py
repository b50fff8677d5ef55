"""A Python object to check, and how another process, or a script, gets hold of it."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from refpca.checking.libraries.sending import is_importable
from refpca.core.errors import InputError
from refpca.worker.inspection import literal


@dataclass(frozen=True)
class Reference:
    """`imports` gives the object its `name`, unless it is among the `objects` that are sent along.

    Attributes:
        place: The module or the file, as the user named it.
        path: The lines among the imports that put its folder on the path.
    """

    name: str
    imports: str
    objects: Mapping[str, object] = field(default_factory=dict)
    version: str = ""
    place: str = ""
    path: str = ""


class Code(str):
    """An option's value, as an expression."""

    def __repr__(self) -> str:
        return str(self)


def options_to_send(options: Mapping[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    """The values that have no literal, by variable; and the options, with those variables."""
    sent = {f"{name}_option": v for name, v in options.items() if not literal(v)}
    spelt = {n: Code(f"{n}_option") if f"{n}_option" in sent else v for n, v in options.items()}
    return sent, spelt


def reference_by_name(place: str, name: str) -> Reference:
    """`place` is a module or a .py file. It is not imported here, where it may be absent."""
    if not name.isidentifier():
        raise InputError(f"{name!r} is not a name; write the target as {place}:name")
    if not place.endswith(".py"):
        if not all(part.isidentifier() for part in place.split(".")):
            raise InputError(f"{place!r} is neither a module nor a .py file")
        top = place.partition(".")[0]
        is_here = Path(top).is_dir() or Path(f"{top}.py").is_file()
        return _imported(place, name, "import sys\nsys.path.append('.')\n" if is_here else "")
    if not Path(place).is_file():
        raise InputError(f"there is no file {place}")
    root = Path(place).parent
    while (root / "__init__.py").exists():
        root = root.parent if root.name not in ("", "..") else root / ".."
    if root != Path(place).parent:  # it may import its package's other modules
        parts = Path(place).resolve().relative_to(root.resolve()).with_suffix("").parts
        module = ".".join(parts).removesuffix(".__init__")
        return _imported(module, name, f"import sys\nsys.path.insert(0, {str(root)!r})\n")
    path = f"import sys\nsys.path.append({str(root)!r})\n"
    # Pickle looks for a class in the module that the class names.
    loading = (
        f"import runpy, types\nloaded = runpy.run_path({place!r}, run_name='loaded')\n"
        f"sys.modules['loaded'] = loaded = types.SimpleNamespace(**loaded)\n{name} = loaded.{name}"
    )
    return Reference(name, path + loading, place=place, path=path)


def reference_to(value: object) -> Reference:
    module, name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
    if getattr(sys.modules.get(module), name, None) is value and is_importable(module):
        return _imported(module, name, "")
    name = name if name.isidentifier() else "subject"
    return Reference(name, f"# Define {name} here.", {name: value}, place=name)


def _imported(module: str, name: str, path: str) -> Reference:
    version = f"getattr(__import__({module.partition('.')[0]!r}), '__version__', '')"
    return Reference(name, f"{path}from {module} import {name}", {}, version, module, path)
