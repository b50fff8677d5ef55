"""Questions about a library's objects, answered as JSON in the one process that can import them."""

import ast
import inspect
import re
import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np


def outline(value: Any) -> dict[str, Any]:
    """An adapter's fields; or an estimator's class, or a function, with its parameters."""
    if (type(value).__module__.partition(".")[0], type(value).__name__) == ("refpca", "Adapter"):
        return {"kind": "adapter", "fields": {k: _plain(v) for k, v in vars(value).items()}}
    is_instance = hasattr(value, "fit") and not inspect.isclass(value)
    called = type(value) if is_instance else value
    kind = "instance" if is_instance else "class" if inspect.isclass(value) else "function"
    return {
        "kind": kind if callable(called) else "other",
        "name": getattr(called, "__name__", type(value).__name__),
        "bases": [[c.__module__.partition(".")[0], c.__name__] for c in _bases(called)],
        "members": dir(called),
        "parameters": [
            {"name": p.name, "kind": int(p.kind), "default": _default(p)}
            for p in _parameters(called)
            if p.name not in getattr(called, "keywords", {})
        ],
        "source": _source(called),
    }


def settings(instance: Any, count: str) -> dict[str, Any]:
    """The arguments, besides the count and the defaults, that make another estimator like it, each
    as a literal or None. `differing` are the attributes in which that other one would differ, each
    with whether it holds the count."""
    cls = type(instance)
    chosen = {
        p.name: value
        for p in _parameters(cls)
        if repr(value := getattr(instance, p.name, p.default)) != repr(p.default)
        and p.kind != p.VAR_KEYWORD
    }
    state = getattr(instance, "__dict__", {})
    twin = getattr(cls(**{count: 2} | chosen), "__dict__", {})
    return {
        "arguments": {name: literal(value) for name, value in chosen.items() if name != count},
        "differing": {
            name: type(new) is int and new == 2
            for name, new in twin.items()
            if not _alike(new, state.get(name), name)
        },
    }


def offers(model: Any) -> dict[str, list[str]]:
    """A fitted model's public attributes and methods, and its constructor's options."""
    if type(model).__module__ == "builtins" or isinstance(model, np.ndarray):
        return {"members": [], "options": []}
    options = [p.name for p in _parameters(type(model))]
    members = [name for name in dir(model) if not name.startswith("_") and name not in options]
    return {"members": members, "options": options}


def literal(value: object) -> str | None:
    try:
        return repr(value) if type(ast.literal_eval(repr(value))) is type(value) else None
    except (ValueError, SyntaxError):
        return None


def _default(parameter: inspect.Parameter) -> str | None:
    return None if parameter.default is parameter.empty else literal(parameter.default) or "..."


def _parameters(called: Any) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(called).parameters.values())
    except (ValueError, TypeError):
        return []


def _bases(called: Any) -> tuple[type, ...]:
    return called.__mro__ if inspect.isclass(called) else ()


def _source(called: Any) -> str:
    try:
        return textwrap.dedent(inspect.getsource(called)) if inspect.isfunction(called) else ""
    except OSError:
        return ""


def _alike(new: object, own: object, name: str) -> bool:
    """Whether an attribute differs by no more than a fit can explain."""
    new_text, own_text = (re.sub(r" at 0x\w+", "", repr(value)) for value in (new, own))
    return name.endswith("_") or isinstance(own, np.ndarray) or new_text == own_text


def _plain(field: Any) -> Any:
    if isinstance(field, Mapping):
        return dict(field)
    return field if field is None or isinstance(field, (str, int, float)) else list(field)
