"""Turn whatever a subject returns into plain arrays."""

import re
import types
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refpca.worker.standins import Anything

MAX_ENTRIES = 2**20
MAX_VALUES = 120
_MAX_DEPTH = 3
_MAX_ITEMS = 12
_CODE = (types.ModuleType, types.FunctionType, types.MethodType, type, Anything)
_COMPUTED = (property, cached_property, types.MemberDescriptorType)

Found = tuple[str, NDArray[Any]]


class NotNumbers(TypeError):
    pass


def as_array(value: Any) -> NDArray[Any]:
    """A copy of a number, an array, a table's numeric columns, a tensor or nested lists."""
    described = type(value).__name__
    if hasattr(value, "select_dtypes"):
        value = value.infer_objects().select_dtypes("number").to_numpy()
    elif hasattr(value, "detach"):
        value = value.detach().cpu().numpy()
    elif hasattr(value, "toarray"):
        value = value.toarray()
    try:
        array = np.asarray(value)
        if array.size > MAX_ENTRIES:
            raise NotNumbers(f"it has {array.size:,} entries, far more than any PCA of this input")
        if array.dtype.kind == "O" and all(isinstance(item, Number) for item in array.flat):
            array = array.astype(complex)
    except ValueError:
        raise NotNumbers(f"it is a {described} whose items differ in shape") from None
    if array.dtype.kind not in "iufc":
        raise NotNumbers("it is None" if value is None else f"it is a {described}, not numbers")
    return array.copy()


def explore(expression: str, value: Any) -> list[Found]:
    """The arrays inside a value, each with an expression that reaches it."""
    return list(islice(_inside(expression, value, 0), MAX_VALUES))


def _inside(path: str, value: Any, depth: int) -> Iterator[Found]:
    if value is None or isinstance(value, (str, bytes, bool, *_CODE)) or depth > _MAX_DEPTH:
        return
    if not isinstance(value, (tuple, Mapping)):
        try:
            yield path, as_array(value)
        except NotNumbers:
            pass
        else:
            # A short list of arrays may be one matrix, or several outputs.
            if not (isinstance(value, list) and value and isinstance(value[0], np.ndarray)):
                return
    for inner_path, inner in _children(path, value):
        yield from _inside(inner_path, inner, depth + 1)


def _children(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        keys = [key for key in value if isinstance(key, str)]
        only_numbers_differ = len({re.sub(r"\d+", "", str(key)) for key in value}) == 1
        if only_numbers_differ and len(keys) != 1:  # such as PC1, PC2, PC3
            yield f"list({path}.values())", list(value.values())
        else:
            yield from ((f"{path}[{key!r}]", value[key]) for key in keys)
    elif isinstance(value, tuple) and hasattr(value, "_fields"):
        yield from ((f"{path}.{name}", getattr(value, name)) for name in value._fields)
    elif isinstance(value, list) and (fields := _common_fields(value)):
        yield from ((f"[each{look_up} for each in {path}]", items) for look_up, items in fields)
    elif isinstance(value, list) and value and all(_is_pair(item) for item in value):
        for i, items in enumerate(zip(*value, strict=False)):
            yield f"[pair[{i}] for pair in {path}]", list(items)
    elif isinstance(value, (tuple, list)):
        yield from ((f"{path}[{i}]", item) for i, item in enumerate(value[:_MAX_ITEMS]))
    elif not isinstance(value, np.ndarray):
        properties = [
            name
            for cls in type(value).__mro__
            if cls.__module__ == type(value).__module__
            for name, member in vars(cls).items()
            if isinstance(member, _COMPUTED) and "__" not in name
        ]
        for name in dict.fromkeys([*getattr(value, "__dict__", ()), *properties]):
            try:
                yield f"{path}.{name}", getattr(value, name)
            except Exception:  # a property that is not ready is not an output
                continue


def _common_fields(records: list[Any]) -> list[tuple[str, list[Any]]]:
    """For a record of each component: how each field is looked up, and its values."""
    if not records or any(type(record) is not type(records[0]) for record in records):
        return []
    if isinstance(first := records[0], dict):
        keys = [key for key in first if isinstance(key, str)]
        return [(f"[{key!r}]", [record.get(key) for record in records]) for key in keys]
    names = getattr(first, "_fields", None) or getattr(first, "__dataclass_fields__", ())
    return [(f".{name}", [getattr(record, name) for record in records]) for name in names]


def _is_pair(item: Any) -> bool:
    """An eigenvalue and its vector, and perhaps its scores or its share."""
    return isinstance(item, (tuple, list)) and len(item) in (2, 3)
