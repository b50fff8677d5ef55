"""What is released must keep working. These lists may grow, and nothing in them may change."""

import dataclasses
import inspect
import json
import operator
import pickle

import numpy as np
import pytest
import typer

import refpca
from refpca.checking.changes import changes
from refpca.checking.snapshots import read_snapshot
from refpca.cli import app
from refpca.grading.classroom.assignment import rules_from
from refpca.solvers.mpmath import precise_pca
from refpca.spec import golden, vectors
from refpca.spec.cases.datasets import iris
from refpca.spec.mistakes.catalogue import MISTAKES
from tests.support import ROOT, command

STORED = ROOT / "tests/stored"
RELEASED = json.loads((STORED / "public.json").read_text())


def described(value):
    """Its parameters with their defaults, or else its fields, and then its methods."""
    if dataclasses.is_dataclass(value) and value is not refpca.Adapter:
        names = [field.name for field in dataclasses.fields(value)]
    elif inspect.isclass(value) and issubclass(value, Exception):
        return [value.__base__.__name__]
    else:
        parameters = inspect.signature(value).parameters.values()
        names = [
            "*" * (p.kind == p.KEYWORD_ONLY) + str(p.replace(annotation=p.empty))
            for p in parameters
        ]
    members = vars(value) if inspect.isclass(value) else ()
    own = [name for name in members if not name.startswith("set_")]  # scikit-learn adds those
    return [name for name in dict.fromkeys([*names, *own]) if name[0] != "_"]


def surface():
    names = [*refpca.__all__, *(f"testing.{name}" for name in refpca.testing.__all__)]
    found = {n: described(operator.attrgetter(n)(refpca)) for n in names if n != "testing"}
    for name, each in typer.main.get_command(app).commands.items():
        found[f"refpca {name}"] = [
            *(o for p in each.params for o in p.opts),
            *getattr(each, "commands", ()),
        ]
    return found | {"precise_pca": described(precise_pca), "mistakes": list(MISTAKES)}


def test_the_public_names_are_those_released():
    assert surface() == RELEASED


def keys_in(document, place=""):
    """Each key's path, with the kind of its value where that is not null."""
    if isinstance(document, dict):
        return {key for name, v in document.items() for key in keys_in(v, f"{place}.{name}")}
    if isinstance(document, list):
        return {key for item in document for key in keys_in(item, f"{place}[]")}
    return set() if document is None else {(place, isinstance(document, str))}


def stored(name):
    return json.loads((STORED / name).read_text(encoding="utf-8"))


def test_a_stored_assignment_opens_whole():
    rules = rules_from(STORED / "assignment-1.toml")
    assert (rules.title, rules.points, rules.seed, rules.level.name) == ("Lab", 20, 7, "float32")
    assert (rules.seconds, rules.memory_mb, rules.reveal) == (5, 512, "mistakes")
    assert (rules.banned, rules.allowed) == (("np.linalg.svd",), ("mutates-input",))
    assert (rules.conventions.divisor, rules.conventions.standardize) == ("n-1", False)
    assert (rules.reading.entry, rules.reading.outputs) == ("pca", {"scores": "T"})
    assert rules.students["doejane_1234"].entry == "PCA"
    assert {"scores", "covariance"} <= set(rules.required)
    assert (rules.weights["centering"], rules.own_cases[0].X.shape) == (10, (150, 3))


def test_a_stored_snapshot_opens_and_still_compares(tmp_path):
    (tmp_path / "new.json").write_text(
        command("check", "tinypca:PCA", "--core", "--json", cwd=ROOT / "examples/library").stdout
    )
    old, new = read_snapshot(STORED / "snapshot-1.json"), read_snapshot(tmp_path / "new.json")
    assert len(old.checks) == len(stored("snapshot-1.json")["results"][0]["checks"])
    assert {note.digest for note in old.cases} <= {note.digest for note in new.cases}
    assert not [
        change for change in changes(old, new) if "iris" in change.cases and change.regression
    ]
    assert keys_in(stored("snapshot-1.json")) <= keys_in(
        json.loads((tmp_path / "new.json").read_text())
    )


def unpickled(name):
    return pickle.loads((STORED / name).read_bytes())


@pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")
def test_a_stored_estimator_still_transforms_and_takes_further_batches():
    X, model = iris().floats, unpickled("estimator-1.pickle")
    fresh = refpca.PCA(2).fit(X[:100])
    np.testing.assert_allclose(model.transform(X), fresh.transform(X), atol=1e-12)
    np.testing.assert_allclose(model.get_covariance(), fresh.get_covariance(), atol=1e-12)
    whole = refpca.pca(X, 2).components
    np.testing.assert_allclose(model.partial_fit(X[100:]).components_, whole, atol=1e-12)


def test_a_stored_result_opens_whole():
    X, result = iris().floats, unpickled("result-1.pickle")
    fresh = refpca.pca(X, 2)
    for name in ("components", "variances", "ratios", "singular_values", "mean", "scale"):
        np.testing.assert_allclose(getattr(result, name), getattr(fresh, name), atol=1e-12)
    back = result.inverse_transform(result.transform(X))
    np.testing.assert_allclose(back, fresh.inverse_transform(fresh.transform(X)), atol=1e-12)


def test_a_stored_golden_file_still_verifies(tmp_path):
    (tmp_path / "iris-fisher-raw.json").write_bytes((STORED / "golden-1.json").read_bytes())
    assert golden.verify(tmp_path)["iris-fisher-raw.json"] == []


def test_a_stored_vector_is_still_written(tmp_path):
    vectors.write(tmp_path)
    assert (
        stored("vector-1.json").items() <= json.loads((tmp_path / "tiny.json").read_text()).items()
    )


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("report-1.json", "grade examples/wrong.py"),
        ("solution-1.json", "solve refpca/cases/data/iris.csv -k 2 --digits 20"),
        ("changes-1.json", "diff tests/stored/snapshot-1.json {changed}"),
    ],
)
def test_what_reads_a_stored_output_finds_the_same_keys_in_a_new_one(name, arguments, tmp_path):
    changed = tmp_path / "changed.json"
    changed.write_text((STORED / "snapshot-1.json").read_text().replace('"pass"', '"error"', 1))
    done = command(*arguments.format(changed=changed).split(), "--json", cwd=ROOT)
    assert keys_in(stored(name)) <= keys_in(json.loads(done.stdout))
