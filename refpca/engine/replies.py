"""Replies from a subject's process, checked and turned into plain values."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any, TypeVar

import numpy as np

from refpca.core.arrays import Numbers
from refpca.engine.reading import Call
from refpca.worker import wire
from refpca.worker.values import MAX_ENTRIES, MAX_VALUES

_T = TypeVar("_T")
_MAX_TEXT = 500
_MAX_DIMENSIONS = 4
_MAX_HEADER = 2**20


class Garbled(ValueError):
    """The bytes are not a reply."""


@dataclass(frozen=True)
class Crash:
    """An exception, or a limit that was passed. `code` and `line` are the submission's own."""

    kind: str
    message: str
    code: str | None = None
    line: int | None = None
    variables: dict[str, Numbers] = field(default_factory=dict, compare=False)
    #: The subject raised it on purpose, with a message.
    deliberate: bool = False
    #: Its language gives this error for a slip in the code, such as a product of unequal shapes.
    slip: bool = False
    call: Call | None = None

    def during(self, call: Call) -> "Crash":
        return replace(self, call=call)

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}" if self.message else self.kind


@dataclass(frozen=True)
class Evaluated:
    """One expression's arrays, by the expressions that reach them."""

    arrays: dict[str, Numbers]
    crash: Crash | None


@dataclass(frozen=True)
class Reply:
    """`crashes` has an entry for each statement of a load or of a script."""

    crash: Crash | None = None
    values: tuple[Evaluated, ...] = ()
    crashes: tuple[Crash | None, ...] = ()
    input_changed: bool = False
    calls: frozenset[str] = frozenset()
    text: str = ""
    #: JSON that the decoder has not checked.
    document: str = ""
    #: The call went on after the watching of its calls had stopped.
    calls_cut_short: bool = False
    #: The errors of lines that only plot or print, which do not stop a call.
    skipped: tuple[Crash, ...] = ()


def decode(payload: bytes) -> Reply:
    start = wire.LENGTH.size
    try:
        (length,) = wire.LENGTH.unpack(payload[:start].ljust(start))
        if length > _MAX_HEADER:
            raise Garbled
        return _Decoder(payload[start + length :]).reply(
            json.loads(payload[start : start + length].decode())
        )
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        RecursionError,
        OverflowError,
    ) as error:
        raise Garbled from error


def answering(reply: Reply, expressions: Sequence[str], *, look_inside: bool) -> Reply | None:
    """The reply, or None if it lacks an expression. Otherwise a subject could skip a case."""
    if reply.crash:
        return reply
    if len(reply.values) != len(expressions):
        return None
    if look_inside or all(
        not value.crash and list(value.arrays) == [expression]
        for expression, value in zip(expressions, reply.values, strict=True)
    ):
        return reply
    values = []
    for expression, value in zip(expressions, reply.values, strict=True):
        path = _text(expression)
        if list(value.arrays) != ([] if value.crash else [path]):
            return None
        # A long expression came back cut short.
        values.append(value if value.crash else Evaluated({expression: value.arrays[path]}, None))
    return replace(reply, values=tuple(values))


@dataclass
class _Decoder:
    numbers: bytes
    used: int = 0

    def reply(self, header: Any) -> Reply:
        return Reply(
            self._crash(header.get("crash")),
            tuple(
                Evaluated(self._arrays(value["arrays"]), self._crash(value["crash"]))
                for value in header.get("values", ())
            ),
            tuple(self._crash(crash) for crash in header.get("crashes", ())),
            bool(header.get("changed")),
            frozenset(_text(call) for call in header.get("calls", ())),
            _text(header.get("text", "")),
            _checked(str, header.get("document", "")),
            bool(header.get("calls_cut_short")),
            tuple(filter(None, map(self._crash, header.get("skipped", ())))),
        )

    def _crash(self, crash: Any) -> Crash | None:
        if crash is None:
            return None
        placed = crash["code"] is not None
        # A class's name can be any text, but "Kind: message" must be easy to split.
        kind = _text(crash["kind"])
        return Crash(
            kind if re.fullmatch(r"\w+", kind) else "Exception",
            _text(crash["message"]),
            _text(crash["code"]) if placed else None,
            _checked(int, crash["line"]) if placed else None,
            self._arrays(crash.get("variables", ())),
            bool(crash.get("deliberate")),
            bool(crash.get("slip")),
        )

    def _arrays(self, found: Any) -> dict[str, Numbers]:
        if len(found) > MAX_VALUES:
            raise Garbled
        return {_text(path): self._array(array) for path, array in found}

    def _array(self, array: Any) -> Numbers:
        shape = [_checked(int, size) for size in array["shape"]]
        if len(shape) > _MAX_DIMENSIONS or min(shape, default=0) < 0:
            raise Garbled
        dtype, offset = wire.DTYPES[array["kind"]], _checked(int, array["offset"])
        # Arrays that overlap could multiply a reply's size, and so could a sum over an empty axis.
        self.used += (count := prod(shape)) * dtype.itemsize
        if self.used > len(self.numbers) or (count or prod(filter(None, shape))) > MAX_ENTRIES:
            raise Garbled
        return np.frombuffer(self.numbers, dtype, count, offset).reshape(shape)


def _checked(kind: type[_T], value: object) -> _T:
    if not isinstance(value, kind):
        raise Garbled
    return value


def _text(value: object) -> str:
    # JSON can carry half a surrogate pair, which no file or terminal can.
    return _checked(str, value)[:_MAX_TEXT].encode(errors="replace").decode()
