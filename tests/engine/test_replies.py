import contextlib
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refpca.engine.replies import Garbled, Reply, decode
from refpca.worker import wire


def with_array(**array):
    described = {"kind": "f", "shape": [2], "offset": 0} | array
    header = {"values": [{"arrays": [["result", described]], "crash": None}]}
    return wire.framed(json.dumps(header).encode()) + bytes(16)


def test_arrays_survive_the_wire():
    sent = np.arange(6).reshape(2, 3).T * (1 + 2j)
    payload = wire.encode_reply({"values": [{"arrays": [("result", sent)], "crash": None}]})
    assert np.array_equal(decode(payload[wire.LENGTH.size :]).values[0].arrays["result"], sent)


@pytest.mark.parametrize(
    "array",
    [
        {"kind": "O"},
        {"shape": [3]},
        {"shape": [-1]},
        {"shape": [1] * 9},
        {"shape": [0, 1000, 1000, 1000]},
        {"offset": -8},
        {"offset": "0"},
    ],
)
def test_an_array_that_is_not_what_it_says_is_garbled(array):
    assert decode(with_array()).values
    with pytest.raises(Garbled):
        decode(with_array(**array))


@pytest.mark.parametrize(("values", "arrays", "size"), [(2, 1, 2), (1, 121, 0)])
def test_a_reply_cannot_hold_more_arrays_than_were_sent_or_could_be(values, arrays, size):
    found = [[f"a{i}", {"kind": "f", "shape": [size], "offset": 0}] for i in range(arrays)]
    header = {"values": [{"arrays": found, "crash": None}] * values}
    with pytest.raises(Garbled):
        decode(wire.framed(json.dumps(header).encode()) + bytes(16))


KEYS = st.sampled_from(
    [
        "values",
        "arrays",
        "crash",
        "crashes",
        "kind",
        "shape",
        "offset",
        "calls",
        "code",
        "line",
        "message",
    ]
)
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=2),
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner),
)


@given(st.binary() | ANY_JSON.map(lambda header: wire.framed(json.dumps(header).encode())))
def test_any_bytes_are_a_reply_or_are_garbled(payload):
    with contextlib.suppress(Garbled):
        assert isinstance(decode(payload), Reply)
