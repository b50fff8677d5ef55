"""Run a program's own top-level code, and note each call into its functions and classes."""

import functools
import inspect
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from refpca.worker import traits
from refpca.worker.crashes import OWN_CODE
from refpca.worker.loader import Modules

# A loop may call a function a million times, and its first calls show all that there is to see.
_MOST_CALLS_EACH, _MOST_CALLS, _MOST_MATRICES = 12, 400, 24


class Recorder:
    def __init__(self, modules: Modules, tolerance: float) -> None:
        self.calls: list[dict[str, Any]] = []
        self._modules, self._tolerance = modules, tolerance
        self._running: list[int] = []
        self._counts: Counter[tuple[str, ...]] = Counter()
        self._matrices: dict[str, traits.Array] = {}
        #: For each result's digest or id: its call, and its place in a returned tuple.
        self._origins: dict[object, tuple[int, int | None]] = {}
        #: The latest value of each parameter, and the latest object of each class.
        self.values: dict[str, Any] = {}
        self.objects: dict[str, Any] = {}
        self._kept_alive: list[object] = []  # so that no id is used twice

    def watch(self, namespace: dict[str, Any]) -> None:
        """Wrap each of the program's own functions and methods that is not wrapped yet."""
        for name, value in namespace.items():
            if _is_own_function(value):
                namespace[name] = self._wrapped(value, value.__name__)
            elif inspect.isclass(value) and _is_own(value):
                for key, member in vars(value).items():
                    inner = getattr(member, "__func__", member)
                    is_hidden = key.startswith("__") and key not in ("__init__", "__call__")
                    if inspect.isfunction(inner) and not (is_hidden or hasattr(inner, "recorded")):
                        kind = type(member) if inner is not member else None
                        wrapped = self._wrapped(inner, f"{value.__name__}.{key}", kind)
                        setattr(value, key, kind(wrapped) if kind else wrapped)

    def _wrapped(self, function: Any, name: str, kind: type | None = None) -> Callable[..., Any]:
        is_method = "." in name and kind is None

        @functools.wraps(function)
        def recorded(*arguments: Any, **options: Any) -> Any:
            key = (name, *(self.calls[i]["function"] for i in self._running[-1:]))
            self._counts[key] += 1
            if self._counts[key] > _MOST_CALLS_EACH or len(self.calls) >= _MOST_CALLS:
                return function(*arguments, **options)
            owner = arguments[0] if is_method and arguments else None
            call = self._begin(
                name, owner, function, arguments, options, is_method or kind is classmethod
            )
            before = _state_of(owner)
            self._running.append(index := len(self.calls) - 1)
            try:
                result = function(*arguments, **options)
            finally:
                self._running.pop()
            changed = [key for key, value in _state_of(owner).items() if before.get(key) != value]
            call |= {
                "changed": changed,
                "end": len(self.calls),
                **self._returned(index, result, owner),
            }
            return result

        vars(recorded)["recorded"] = True
        return recorded

    def _begin(
        self,
        name: str,
        owner: Any,
        function: Any,
        arguments: Sequence[Any],
        options: dict[str, Any],
        bound: bool,
    ) -> dict[str, Any]:
        parameters = list(inspect.signature(function).parameters.values())[bound:]
        passed = [*((None, value) for value in arguments[bound:]), *options.items()]
        unpassed = [p for p in parameters[len(arguments) - bound :] if p.name not in options]
        if not self._running or self.calls[self._running[-1]]["owner"] is None:
            self.values |= dict(zip((p.name for p in parameters), arguments[bound:], strict=False))
            self.values |= options
        self.objects[type(owner).__name__] = owner
        call = {
            "function": name
            if owner is None
            else f"{type(owner).__name__}.{name.partition('.')[2]}",
            "module": function.__module__.partition(".")[2],
            "owner": None if owner is None else self._described(owner),
            "caller": self._running[-1] if self._running else None,
            "arguments": [self._described(value) | {"keyword": key} for key, value in passed],
            "defaults": [
                {"keyword": each.name, "literal": repr(each.default)}
                for each in unpassed
                if type(each.default) in (bool, int, float)
            ],
        }
        self.calls.append(call)
        return call

    def _returned(self, index: int, result: Any, owner: Any) -> dict[str, Any]:
        if result is None or result is owner:
            return {}
        mixed = isinstance(result, list) and traits.numbers_in(result) is None
        items = list(result) if isinstance(result, tuple) or (mixed and len(result) <= 8) else []
        for place, value in ((None, result), *enumerate(items)):
            array = None if isinstance(value, tuple) else traits.numbers_in(value)
            self._kept_alive += [value] if array is None else []
            self._origins[id(value) if array is None else self._remember(array)] = index, place
        inside = (
            [f"[{key!r}]" for key in result if isinstance(key, str)]
            if isinstance(result, dict)
            else []
        )
        inside += [f".{key}" for key in _state_of(result) if not key.startswith("_")]
        return {"returns": True, "items": len(items), "inside": inside}

    def _described(self, value: Any) -> dict[str, Any]:
        layout: dict[str, Any] = {}
        with suppress(Exception):  # then it is only a string
            value, layout = traits.table_in(value) or (value, {})
        if (literal := traits.literal_of(value)) is not None:
            return {"literal": literal}
        array = None if isinstance(value, tuple) else traits.numbers_in(value)
        if array is None or not array.ndim:
            self._kept_alive.append(value)
            own = (
                {"object": id(value), "kind": type(value).__name__} if _is_own(type(value)) else {}
            )
            return own | {"origin": self._origins.get(id(value))}
        matrices = self._matrices_in_sight()
        whole = traits.matrix_holding(array, matrices) if array.ndim == 1 else None
        digest = self._remember(array)
        return (
            layout
            | traits.container_of(value)
            | {
                "shape": array.shape,
                "digest": digest,
                "traits": traits.traits_of(array, matrices, self._tolerance),
                "origin": self._origins.get(digest),
                "row_of": None if whole is None else self._described(whole),
            }
        )

    def _remember(self, array: traits.Array) -> str:
        digest = traits.digest_of(array)
        if array.ndim == 2 and len(self._matrices) < _MOST_MATRICES:
            self._matrices.setdefault(digest, array.copy())
        return digest

    def _matrices_in_sight(self) -> list[traits.Array]:
        variables = (v for module in self._modules.by_name.values() for v in vars(module).values())
        arrays = (traits.numbers_in(v) for v in variables if getattr(v, "ndim", 0) == 2)
        return [*self._matrices.values(), *(array for array in arrays if array is not None)]


def _is_own(kind: type) -> bool:
    return str(kind.__module__).startswith("submission.")


def _is_own_function(value: Any) -> bool:
    code = getattr(inspect.unwrap(value), "__code__", None) if inspect.isfunction(value) else None
    return bool(code and code.co_filename.startswith(OWN_CODE) and not hasattr(value, "recorded"))


def _state_of(value: Any) -> dict[str, object]:
    state = getattr(value, "__dict__", {}) if _is_own(type(value)) else {}
    arrays = {name: traits.numbers_in(each) for name, each in state.items()}
    return {
        name: id(state[name]) if a is None else (id(state[name]), traits.digest_of(a))
        for name, a in arrays.items()
    }
