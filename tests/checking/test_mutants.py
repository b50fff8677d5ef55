from dataclasses import replace
from importlib import import_module
from itertools import combinations

import pytest

import refpca
from refpca.checking.failures import failure_of, simplicity
from refpca.checking.findings import laws_on
from refpca.checking.sequences import machine
from refpca.checking.survey import findings_on
from refpca.checking.ways import WALKED, WAYS
from refpca.spec.cases.library import library_cases
from tests.checking.support import adapter_of, error_of, quick_check
from tests.support import failed_laws, levels

slow = pytest.mark.slow
CAUGHT_BY = {
    "DividesByN": "variances",  # scikit-learn 9105
    "SumsTheNoise": "noise-variance",  # scikit-learn 8541
    "ClaimsWhatWasAsked": "too-many",  # scikit-learn 8484
    "BatchesDivideByN": "batches",  # scikit-learn 9489
    "RefusesWideBatches": "batches",  # scikit-learn 10400
    "FitTransformDiffers": "fit-transform",  # scikit-learn 15144
    "AveragesNoNoise": "finite",  # scikit-learn 19050
    "RefusesOneRow": "batches",  # scikit-learn 13114
    "DecomposesUncentered": "directions",  # mlxtend 545
    "DividesByNWhenTall": "variances",  # mlxtend 595
    "LosesAFramesRatios": "data-frame",  # dask-ml 681
    "SkipsCenteringWhenSparse": "sparse",
    "Remembers": "refit",
    "ZeroesNaN": "nan",
    "AssumesCOrder": "memory-order",
    "WritesAndRestores": "read-only",
    "KeepsOneTooFew": "fraction",
    "EstimatesOneTooFew": "mle",  # scikit-learn 16730
    "WhitensByN": "whitening",
    "WhitensTheCovariance": "whitened-model",
    "FlipsSigns": "signs",
    "WrongForOneComponent": "nested",
    "GivesComplexVariances": "real",
    "TakesTheSecondBest": "captured",
    "ForgetsItsMeanWhenSaved": "saved-model",
    "DropsOneByDefault": "default-k",
    "ZeroesOneRow": "new-rows",
    "IgnoresItsSeed": "repeatable",
    "TruncatesItsMeanInInt32": "dtype",
    "LoadsByVariance": "loadings",
    "DoesNotInvert": "precision",
    "LeavesOutTwoPi": "log-likelihood",
    "SumsItsScore": "mean-log-likelihood",
    "InvertsItsTrainingScores": "inverse-new",
}
IN_COMBINATION = [
    ("UnwhitensInPlace", "input-unchanged"),
    ("ForgetsItsRowsWhenSaved", "saved-model"),
    ("CachesBetweenBatches", "batches"),
    pytest.param("FitTransformDoesNotWhiten", "fit-transform", marks=slow),
    pytest.param("ForgetsWhiteningWhenSaved", "saved-model", marks=slow),
]
CASE_OF = {"too-many": "wide", "finite": "plain-all", "dtype": "integers", "mle": "low-rank"}


def first_failure(examiner, law, names):
    for case in map(library_cases().get, names):
        core = law not in WAYS and law != "input-unchanged"
        assert law in laws_on(examiner, case, core=core)
        if (finding := findings_on(examiner, case, core=core).get(law)) and finding.breaches:
            return failure_of(examiner, min(finding.breaches, key=simplicity))
    pytest.fail(f"no case fails the law {law}")


def assert_fails_until_fixed(example, mutant):
    assert len(example.X) <= 20
    assert error_of(example.code) == (example.error or "AssertionError").partition(":")[0]
    assert error_of(example.code.replace(mutant, "Sound")) is None


def test_every_way_of_calling_has_a_mutant():
    assert set(WAYS) <= set(CAUGHT_BY.values())


@pytest.mark.parametrize(
    ("mutant", "law", "alone"),
    [(mutant, law, True) for mutant, law in CAUGHT_BY.items()]
    + [pytest.param(m, law, False, marks=slow) for m, law in CAUGHT_BY.items() if law in WAYS],
)
def test_a_fault_is_caught_and_its_script_fails_until_it_is_fixed(
    mutant, law, alone, examiner_of, monkeypatch
):
    adapter = adapter_of(mutant, approximate=0.9 if law == "captured" else None)
    if law not in ("sparse", "data-frame"):
        adapter = replace(adapter, accepts=["fraction", "mle"])
    if law == "repeatable":
        seeded = {n: c.replace("=k", "=k, random_state=0") for n, c in adapter.methods.items()}
        adapter = replace(adapter, methods=seeded, signs=None)
    # The sequences are those of the whole check, and the next tests have them.
    monkeypatch.setattr("refpca.checking.survey.walk", lambda *arguments: None)
    if alone and law in WAYS:  # trying the other ways of calling takes most of the time
        monkeypatch.setattr("refpca.checking.survey.WAYS", {law: WAYS[law]})
    names = [CASE_OF.get(law, "plain"), "rows-50"]
    example = first_failure(examiner_of(adapter), law, names).example
    assert_fails_until_fixed(example, mutant)


@pytest.mark.parametrize(("mutant", "law"), IN_COMBINATION)
def test_a_fault_that_needs_two_things_is_found_and_shrunk_to_them(mutant, law, examiner_of):
    examiner = examiner_of(adapter_of(mutant, accepts=["fraction"]))
    example = first_failure(examiner, law, WALKED).example
    assert_fails_until_fixed(example, mutant)
    assert example.code.count("model.") <= 7


def test_the_machine_repeats_itself_whatever_is_imported_and_draws_nearly_every_pair_of_features(
    tmp_path, monkeypatch
):
    def drawn():
        machine._states.cache_clear()
        uses = []
        for name in WALKED:
            machine.walk(adapter_of("Sound"), library_cases()[name], uses.append)
        return uses

    uses = drawn()
    (tmp_path / "users_constants.py").write_text(f"NUMBERS = {list(range(300))}")
    monkeypatch.syspath_prepend(tmp_path)
    import_module("users_constants")
    assert drawn() == uses
    features = [
        "whiten", "fraction", "default-k", "fit-transform", "batches", "refit", "save", "dtype",
        "new-rows", "frame", "sparse", "transform", "inverse", "read",
    ]  # fmt: skip
    seen = [use.traits | set(use.steps) for use in uses]
    missed = {pair for pair in combinations(features, 2) if not any(set(pair) <= s for s in seen)}
    impossible = {("fraction", "default-k"), ("fraction", "batches"), ("frame", "sparse")}
    assert len(missed - impossible) <= 3  # of 88; each release of Hypothesis draws its own


@pytest.mark.parametrize(
    "cases", [("wide", "low-rank", "plain-shifted-1e8"), pytest.param(library_cases(), marks=slow)]
)
def test_a_sound_estimator_passes_every_law_at_the_finest_level(cases):
    result = quick_check(adapter_of("Sound"), cases, accuracy="svd", core=False)
    assert (result.verdict, result.score) == ("correct", None)
    assert set(levels(result).values()) == {"svd"}
    assert set(WAYS) <= {check.law for check in result.checks if check.status == "pass"}


def test_the_level_asked_for_decides_the_verdict_and_not_the_table(checked):
    adapter = adapter_of("SinglePrecision")
    strict, lenient = (checked(adapter, level) for level in ("covariance", "float32"))
    assert (strict.verdict, lenient.verdict) == ("wrong", "correct")
    assert strict.families == lenient.families
    assert (strict.families[0].level, strict.families[0].digits) == ("float32", 7)


@slow
def test_one_cause_is_not_reported_again_under_every_way_of_calling():
    (result,) = refpca.check(adapter_of("SumsTheNoise")).results
    assert failed_laws(result) == {
        "noise-variance",
        "model-covariance",
        "precision",
        "log-likelihood",
        "mean-log-likelihood",
    }
    covered = {(law, case) for f in result.failures for law in f.laws for case in f.cases}
    assert {(c.law, c.case) for c in result.checks if c.status == "fail"} <= covered


def test_an_approximation_is_held_to_its_own_promise(checked):
    verdicts = [
        checked(adapter_of("TakesTheSecondBest", approximate=share)) for share in (1e-9, 0.9)
    ]
    assert "captured" in failed_laws(verdicts[1])
    ordinary = {case.name for case in verdicts[0].cases if case.family == "ordinary"}
    assert not [c for c in verdicts[0].checks if c.status == "fail" and c.case in ordinary]
    assert levels(verdicts[0])["ordinary"] == "approximate"


def test_outputs_that_have_no_right_value_on_a_case_are_listed(checked):
    (entry,) = (each for each in checked(adapter_of("Sound")).not_judged if "singular" in each)
    assert "degenerate data (low-rank, zeros)" in entry
    assert "the likelihood are left out" in entry


def test_scores_with_too_many_columns_are_blamed_and_not_the_components(checked):
    adapter = adapter_of("Sound")
    outputs = {"components": "model.components_", "scores": "X"}
    (failure,) = checked(replace(adapter, outputs=outputs), on=["plain"]).failures
    assert failure.heading == "Wrong shape of the scores on everyday data"


def test_complex_numbers_on_one_case_do_not_hide_wrong_ones_on_another(checked):
    outputs = {"components": "model.components_[::-1] + (0j if len(X) < X.shape[1] else 0)"}
    result = checked(adapter_of("Sound", outputs=outputs), on=["plain", "wide"])
    assert "Wrong components on everyday data" in [each.heading for each in result.failures]


def test_a_script_does_not_excuse_a_crash_because_the_fit_mentions_nan(examiner_of):
    fit = "missing = np.nan\nmodel = 1 / (len(X) - len(X))"
    adapter = refpca.Adapter(name="crashes", fit=fit, outputs={"components": "model"})
    example = first_failure(examiner_of(adapter), "runs", ["plain"]).example
    assert error_of(example.code) == "ZeroDivisionError"


@pytest.mark.parametrize(
    "outputs",
    [{"components": "2 * model.components_  # in rows"}, {"scores": "X[:, :k]", "count": "[1, 2]"}],
)
def test_an_unusual_output_still_gets_a_script_that_fails(outputs, checked):
    failure = checked(adapter_of("Sound", outputs=outputs), on=["plain"]).failures[0]
    assert error_of(failure.example.code) == "AssertionError"
