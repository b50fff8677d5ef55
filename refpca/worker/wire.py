"""The two directions of the connection.

Requests come from the judge and are pickled. Replies come from beside the subject, so they are
only ever a JSON header and raw numbers, and the judge checks them.
"""

import io
import json
import pickle
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

LENGTH = struct.Struct("<I")
MAX_REPLY_BYTES = 32 * 2**20
#: Array entries on the wire: real, or complex.
DTYPES = {"f": np.dtype("<f8"), "c": np.dtype("<c16")}


def framed(*chunks: bytes) -> bytes:
    return b"".join([LENGTH.pack(sum(map(len, chunks))), *chunks])


class _PortablePickler(pickle.Pickler):
    """numpy's own pickles name private modules, which another numpy may not have."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is np.ndarray and value.dtype.kind in "biufc":
            return _array_from, (value.tobytes(), value.dtype.str, value.shape)
        return NotImplemented


def _array_from(entries: bytes, dtype: str, shape: tuple[int, ...]) -> NDArray[Any]:
    return np.frombuffer(entries, dtype).reshape(shape).copy()


def encode_request(method: str, *calls: dict[str, Any]) -> bytes:
    """The method is called with each of these keyword arguments in turn, and each gets a reply."""
    buffer = io.BytesIO()
    _PortablePickler(buffer, protocol=4).dump((method, calls))
    return framed(buffer.getvalue())


def encode_reply(reply: dict[str, Any]) -> bytes:
    """Each array in the reply becomes its kind, shape and place among the bytes that follow."""
    buffers: list[bytes] = []
    offset = 0

    def described(array: NDArray[Any]) -> dict[str, Any]:
        nonlocal offset
        kind = "c" if array.dtype.kind == "c" else "f"
        buffers.append(array.astype(DTYPES[kind], copy=False).tobytes())
        start, offset = offset, offset + len(buffers[-1])
        return {"kind": kind, "shape": array.shape, "offset": start}

    header = json.dumps(reply, default=described).encode()
    return framed(framed(header), *buffers)
