"""Modules, a library's functions and data, as source."""

import ast
import io
import pickle
import sys
from collections.abc import Callable, Sized
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import cast

from refpca.core.errors import InputError
from refpca.grading.live.objects import definition_of, is_own, refusal

_MOST_BYTES = 50_000
_TOO_LARGE = f"is larger than {_MOST_BYTES // 1000} kB"
_CHARACTERS_PER_BYTE = 4  # at most, as in \x00
_SCALARS = (type(None), bool, int, float, complex, str, bytes)


def import_for(name: str, value: object) -> str | None:
    if isinstance(value, ModuleType):
        if is_own(value):
            raise refusal(
                f"the code uses your module {name} other than as {name}.something. Import what it "
                "needs from the module"
            )
        return f"import {value.__name__} as {name}" if name != value.__name__ else f"import {name}"
    module, called = getattr(value, "__module__", None) or "numpy", getattr(value, "__name__", "")
    if callable(value) and getattr(sys.modules.get(module), called, None) is value:
        return f"from {module} import {called} as {name}"
    return None


def is_scalar(value: object) -> bool:
    return type(value) in _SCALARS


def expression_for(name: str, value: object, name_for: Callable[[object], str]) -> str:
    """`name_for` gives a variable that holds one of the student's functions or classes."""

    def written(value: object) -> str:
        if definition_of(value):
            return name_for(value)
        if is_scalar(value):
            with suppress(ValueError):  # inf, nan
                ast.literal_eval(repr(value))
                return repr(value)
        if type(value) in (dict, list, tuple) and len(cast(Sized, value)) > _MOST_BYTES:
            raise _refusal(name, _TOO_LARGE)
        if type(value) is dict:
            return "{" + ", ".join(f"{written(k)}: {written(v)}" for k, v in value.items()) + "}"
        if type(value) is list:
            return "[" + ", ".join(map(written, value)) + "]"
        if type(value) is tuple:
            return "(" + ", ".join(map(written, value)) + "," * (len(value) == 1) + ")"
        if type(value) is partial:
            arguments = f"*{written((value.func, *value.args))}, **{written(value.keywords)}"
            return f"__import__('functools').partial({arguments})"
        if all(map(is_own, type(value).__mro__[:-1])) and hasattr(value, "__dict__"):
            filled = f"lambda new: vars(new).update({written(vars(value))}) or new"
            return f"({filled})(object.__new__({written(type(value))}))"
        return f"__import__('pickle').loads({_pickled(name, value)!r})"

    try:
        text = written(value)
    except RecursionError:
        raise _refusal(name, "holds a reference to itself") from None
    if len(text) > _CHARACTERS_PER_BYTE * _MOST_BYTES:
        raise _refusal(name, _TOO_LARGE)
    return text


class _Copier(pickle.Pickler):
    def reducer_override(self, value: object) -> object:  # type: ignore[override]
        if definition_of(value):
            raise pickle.PicklingError  # a pickle would hold only its name
        return NotImplemented


def _pickled(name: str, value: object) -> bytes:
    stored = io.BytesIO()
    try:
        _Copier(stored).dump(value)
    except Exception:  # whatever the object's own methods raise
        raise _refusal(name, f"holds a {type(value).__name__} that cannot be copied") from None
    if stored.tell() > _MOST_BYTES:
        raise _refusal(name, _TOO_LARGE)
    return stored.getvalue()


def _refusal(name: str, fault: str) -> InputError:
    return refusal(
        f"the code uses the outside variable {name}, which {fault}. Make it an argument or a "
        "local variable"
    )
