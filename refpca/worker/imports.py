"""Change a library's modules as they are imported, whoever imports them and however."""

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import TypeAlias

Patch: TypeAlias = Callable[[ModuleType], None]


def patch_on_import(patches: Mapping[str, Patch]) -> None:
    """Each patch is applied to the module of that name, and to the modules inside it."""
    sys.meta_path.insert(0, _Finder(patches))
    for name, module in list(sys.modules.items()):
        if patch := _patch_for(name, patches):
            patch(module)


def _patch_for(name: str, patches: Mapping[str, Patch]) -> Patch | None:
    return next((patches[key] for key in patches if f"{name}.".startswith(f"{key}.")), None)


class _Finder:
    def __init__(self, patches: Mapping[str, Patch]) -> None:
        self._patches = patches

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        patch = _patch_for(name, self._patches)
        spec = PathFinder.find_spec(name, path, target) if patch else None
        if not (patch and spec and isinstance(spec.loader, SourceFileLoader)):
            return None
        spec.loader = _Loader(name, spec.loader.path, patch)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, patch: Patch) -> None:
        super().__init__(name, path)
        self._patch = patch

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        self._patch(module)
