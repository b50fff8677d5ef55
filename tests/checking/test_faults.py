"""Small libraries, most of them after a public bug report, each through the whole check."""

import re
import sys
from dataclasses import replace

import numpy as np
import pytest

import refpca
from refpca.checking.changes import changes
from refpca.checking.snapshots import read_snapshot
from tests.checking.mutants import Sound
from tests.checking.support import FEW, only_cases, quick_check
from tests.support import ROOT, failed_laws, run_script

FAULTS = ROOT / "tests/checking/faults"
CORE = {"core": True}
slow = pytest.mark.slow
WRONG = [
    ("alarm_complex_called_infinite.py:adapter", CORE, {"real"}),
    ("miss_approximate_excuses.py:PCA", {"conventions": {"approximate": 0.9}}, {"fit-transform"}),
    ("miss_default_k.py:PCA", {}, {"default-k"}),
    ("miss_fit_paths.py:PCA", {}, {"fit-transform"}),
    ("miss_float32_offset.py:pca", {"accuracy": "float32"} | CORE, {"variances"}),
    ("miss_fraction_edge.py:PCA", {}, {"fraction"}),
    ("miss_frame_labels.py:adapter", {}, {"data-frame"}),
    ("miss_inverse_mutates.py:PCA", {}, {"input-unchanged"}),
    ("miss_inverse_of_new.py:PCA", CORE, {"inverse-new"}),
    ("miss_large_n.py:PCA", {}, {"batches"}),
    ("miss_likelihood.py:PCA", CORE, {"precision", "log-likelihood"}),
    ("miss_one_new_row.py:PCA", {}, {"new-rows"}),
    ("miss_refusal_passes.py:adapter", {}, {"runs", "sparse"}),
    ("miss_repeatable.py:PCA", {"options": {"random_state": 0}}, {"repeatable"}),
    ("miss_saved_model.py:PCA", {}, {"saved-model"}),
    ("miss_sparse_not_tried.py:PCA", {}, {"sparse"}),
    ("miss_sparse_offset.py:adapter", {}, {"sparse"}),
    ("miss_sparse_structure.py:adapter", {}, {"sparse"}),
    ("miss_stale_cache.py:PCA", {}, {"refit"}),
    ("miss_whiten_fit_transform.py:PCA", {}, {"fit-transform"}),
    ("script_passes_on_fault.py:adapter", CORE, {"directions", "singular-values"}),
]


def result_of(target, **arguments):
    return refpca.check(f"{FAULTS}/{target}", **arguments).results[0]


@slow
@pytest.mark.parametrize(("target", "arguments", "laws"), WRONG, ids=[each[0] for each in WRONG])
def test_a_fault_breaks_its_own_laws_and_each_script_fails(target, arguments, laws, tmp_path):
    result = result_of(target, **arguments)
    assert (result.verdict, failed_laws(result)) == ("wrong", laws)
    for example in (failure.example for failure in result.failures):
        expected = (example.error or "AssertionError").partition(":")[0]
        # A file that holds its own adapter imports refpca for that.
        done = run_script(example.code, tmp_path, with_refpca=target.endswith(":adapter"))
        assert expected in done.stderr


@pytest.mark.parametrize(
    ("target", "arguments"),
    [
        pytest.param("alarm_float32_range.py:pca", {"accuracy": "float32"}, marks=slow),
        pytest.param("alarm_missing_values.py:pca", {}, marks=slow),
        pytest.param("alarm_slow_first_call.py:adapter", {"timeout": 5} | CORE, marks=slow),
        pytest.param("alarm_own_names.py:Model", CORE, marks=slow),
        ("alarm_weights_as_ratios.py:PCA", CORE),
    ],
)
def test_a_right_pca_with_habits_of_its_own_is_correct(target, arguments):
    assert result_of(target, **arguments).verdict == "correct"


@slow
def test_missing_values_are_held_to_what_is_declared():
    assert failed_laws(result_of("alarm_missing_values.py:pca", conventions={"missing": "refuse"}))


@slow
def test_fits_that_differ_with_no_seed_given_get_a_note():
    result = result_of("miss_repeatable.py:PCA")
    assert result.verdict == "correct"
    assert any("repeatable" in entry for entry in result.not_judged)


def test_a_wrong_attribute_that_no_law_reads_is_listed_and_is_not_passed():
    result = quick_check(f"{FAULTS}/miss_unlisted_attribute.py:PCA")
    assert result.verdict == "review"
    assert "model.cumulated_variance" in result.not_judged
    assert "model.components_" not in result.not_judged


def test_warnings_are_reported_and_show_in_a_diff(tmp_path):
    with only_cases(FEW):
        report = refpca.check(f"{FAULTS}/miss_warnings.py:pca", **CORE)
    (result,) = report.results
    said = {(note.category, note.message) for note in result.warnings}
    assert ("DeprecationWarning", "this routine goes in the next numpy") in said
    assert any("divide by zero" in message for _, message in said)
    (tmp_path / "new.json").write_text(report.to_json())
    new = read_snapshot(tmp_path / "new.json")
    found = changes(replace(new, warnings=[]), new)
    assert {(change.kind, change.regression) for change in found} == {("warning", False)}
    assert changes(new, new) == []


@slow
def test_a_command_that_refuses_some_counts_passes_the_others():
    command = f"exec:{sys.executable} {FAULTS}/alarm_exec_probe.py"
    (result,) = refpca.check(command, **CORE).results
    assert result.verdict == "correct"
    assert any("at most two components" in entry for entry in result.not_judged)


@slow
def test_a_new_fault_behind_an_old_one_is_a_regression(tmp_path):
    for name in ("before", "after"):
        report = refpca.check(f"{FAULTS}/miss_behind_known.py:{name}")
        (tmp_path / name).write_text(report.to_json())
    found = changes(read_snapshot(tmp_path / "before"), read_snapshot(tmp_path / "after"))
    assert any(
        change.regression and re.match("the law whitened-model.*reconstruction too", change.summary)
        for change in found
    )


@slow
@pytest.mark.parametrize(
    "name",
    [
        "TorchPca18", "MultimediaIndexing12", "Accord659", "ScikitLearn9330", "RsmTool72",
        "Hail947", "Hail2008", "OpenAnn153", "irlba_13", "ScikitLearn16730", "FromScratch4",
        "Shogun1871", "Cuml488", "Dislib298",
    ],
)  # fmt: skip
def test_a_reported_bug_is_caught(name):
    assert result_of(f"reported.py:{name}").verdict == "wrong"


@slow
@pytest.mark.parametrize(
    ("name", "member"),
    [
        ("OpenPipeline298", "variance"),
        ("HyperSpy3542", "get_explained_variance_ratio"),
        ("Pyleoclim454", "pctvar"),
        ("Factoextra273", "contrib"),
    ],
)
def test_a_reported_bug_under_a_name_of_its_own_is_pointed_at(name, member):
    result = quick_check(f"{FAULTS}/reported.py:{name}")
    assert result.verdict == "review"
    assert result.reason.startswith(f"refpca cannot tell: model.{member}")


@slow
def test_a_reported_bug_behind_an_option_is_caught_with_that_option():
    assert result_of("reported.py:DeepTools1431", options={"transpose": True}).verdict == "broken"


@slow
def test_a_reported_score_with_no_right_value_is_listed():
    result = quick_check(f"{FAULTS}/reported.py:ScikitLearn13032")
    assert any("covariance is singular" in entry for entry in result.not_judged)


@slow
def test_a_generator_that_two_fits_share_is_no_seed():
    class Randomized(Sound):
        def __init__(self, n_components=None, random_state=None):
            super().__init__(n_components)
            self.random_state = random_state

        def fit(self, X):
            signs = self.random_state.choice([-1, 1], len(super().fit(X).components_))
            self.components_ = self.components_ * signs[:, None]
            return self

    shared = {"random_state": np.random.RandomState(0)}
    for subject, options in (Randomized, shared), (Randomized(**shared), {}):
        result = quick_check(subject, ["plain"], options=options, core=False)
        assert "repeatable" not in failed_laws(result)
        assert any("two fits differ" in entry for entry in result.not_judged)
