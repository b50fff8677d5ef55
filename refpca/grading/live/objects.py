"""Which live objects are the student's own, and what their decorators have wrapped."""

import inspect
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType

from refpca.core.errors import InputError

Definition = FunctionType | type

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_INSTALLED = {"site-packages", "dist-packages"}
# Where staticmethod, classmethod, property, cached_property and functools.wraps keep a function.
_WRAPPED = ("__wrapped__", "__func__", "fget", "fset", "func")


def refusal(reason: str) -> InputError:
    return InputError(f"{reason}, or grade the file: refpca.grade(path)")


def globals_of(value: Definition | ModuleType) -> dict[str, object]:
    if isinstance(value, FunctionType):
        return value.__globals__  # functools.wraps overwrites __module__
    module = value if isinstance(value, ModuleType) else sys.modules.get(value.__module__)
    return vars(module) if module else {}


def is_own(value: object) -> bool:
    """Whether it is a function, class or module that the sandbox could not import."""
    if not isinstance(value, FunctionType | type | ModuleType):
        return False
    scope = globals_of(value)
    name, file = str(scope.get("__name__")), scope.get("__file__")
    if name == "__main__":
        return True
    if name.partition(".")[0] in ("refpca", *sys.stdlib_module_names):
        return False
    places = [str(file)] if file else list(getattr(value, "__path__", ()))
    return not any(
        place.startswith(_STANDARD_LIBRARY) or _INSTALLED & set(Path(place).parts)
        for place in places
    )


def definition_of(value: object) -> Definition | None:
    """The student's function or class that it is, or that a library's decorator made it from."""
    if inspect.ismethod(value) or not callable(value):
        return None
    inner = inspect.unwrap(value, stop=is_own) if not isinstance(value, type) else value
    return inner if isinstance(inner, FunctionType | type) and is_own(inner) else None


def name_of(definition: Definition) -> str:
    """The name in its source."""
    return definition.__name__ if isinstance(definition, type) else definition.__code__.co_name


def layers(value: object, seen: tuple[int, ...] = ()) -> Iterator[object]:
    """It, and the callables that it wraps or closes over, outermost first."""
    yield value
    if isinstance(value, type):
        return
    inner = [getattr(value, name, None) for name in _WRAPPED]
    for cell in (value.__closure__ or ()) if isinstance(value, FunctionType) else ():
        with suppress(ValueError):  # it is not set yet
            inner.append(cell.cell_contents)
    for each in {id(each): each for each in inner if callable(each)}.values():
        if id(each) not in seen:
            yield from layers(each, (*seen, id(value)))


def functions_in(value: object) -> list[FunctionType]:
    """The student's functions in a function's or a member's layers, or in a class's members."""
    members = vars(value).values() if isinstance(value, type) else [value]
    wrappers = (each for each in members if callable(each) or hasattr(type(each), "__get__"))
    found = (layer for each in wrappers for layer in layers(each))
    return [each for each in found if isinstance(each, FunctionType) and is_own(each)]


def undecorated(value: object) -> object:
    """What the student's own decorators were given, if it came from them; otherwise itself."""
    if isinstance(value, type):
        return value
    functions = functions_in(value)
    named = [each for each in functions if each.__globals__.get(name_of(each)) is value]
    wrapped = [each for each in functions[1:] if each is inspect.unwrap(functions[0])]
    for function in named or wrapped:
        return next(each for each in layers(value) if definition_of(each) is function)
    return value
