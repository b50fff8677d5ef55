"""Whatever a snapshot holds, it is compared or it is clearly refused."""

import json
from contextlib import suppress

import pytest
from hypothesis import given

from refpca import InputError
from refpca.checking import snapshots
from refpca.checking.changes import changes
from refpca.checking.checked import CaseNote, Checked
from refpca.checking.snapshots import read_snapshot
from refpca.engine.records import CheckNote
from refpca.engine.report import to_json
from tests.fuzzing import ODD, RANDOMS, spoiled_bytes, spoiled_tree

WORDS = ["svd", "classroom", "approximate", "pass", "fail", "error", "unchecked", "wrong", "-+"]


def snapshot(level="svd", digits=15.0, status="pass"):
    result = Checked(
        "mine", "correct", "covariance", False, {"numpy": "2"}, declared=False,
        conventions={"signs": "largest", "approximate": 0.9}, outputs={"scores": "T"},
        cases=[CaseNote(name, "ordinary", "0f", True, level, digits, "+-") for name in "ab"],
        checks=[CheckNote("scores", name, status, 0.5, None, None) for name in "ab"],
    )  # fmt: skip
    return json.loads(to_json({"format": 1, "results": [result]}))


def fuzz_snapshots(rng, folder):
    paths = folder / "old.json", folder / "new.json"
    for path in paths:
        document = rng.choice([snapshot(), snapshot("float32", 6.0, "fail")])
        if rng.randint(0, 2):
            document = spoiled_tree(rng, document, ODD + WORDS)
        text = json.dumps(document).encode()
        path.write_bytes(spoiled_bytes(rng, text) if rng.randint(0, 9) == 0 else text)
    with suppress(InputError):
        old, new = map(read_snapshot, paths)
        assert changes(old, read_snapshot(paths[0])) == []
        assert to_json(changes(old, new))


def test_the_snapshots_are_compared_until_they_are_spoiled(tmp_path):
    good, bad = tmp_path / "good.json", tmp_path / "bad.json"
    good.write_text(json.dumps(snapshot()))
    bad.write_text(json.dumps(snapshot("float32", 6.0, "fail")))
    assert any(change.regression for change in changes(read_snapshot(good), read_snapshot(bad)))


@given(RANDOMS)
def test_a_spoiled_snapshot_is_compared_or_is_refused(tmp_path_factory, rng):
    fuzz_snapshots(rng, tmp_path_factory.mktemp("fuzzed"))


def test_a_snapshot_with_a_number_that_json_lacks_is_refused(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(snapshot()).replace("0.9", "NaN"))
    with pytest.raises(InputError, match="not a snapshot"):
        read_snapshot(tmp_path / "a.json")


def test_a_file_far_larger_than_any_snapshot_is_refused(tmp_path, monkeypatch):
    (tmp_path / "a.json").write_text(json.dumps(snapshot()))
    monkeypatch.setattr(snapshots, "MAX_SNAPSHOT_BYTES", 100)
    with pytest.raises(InputError, match="larger than"):
        read_snapshot(tmp_path / "a.json")
