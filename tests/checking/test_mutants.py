from contextlib import closing

import pytest

import refpca
from refpca.checking.examiner import Examiner
from refpca.checking.failures import failure_of
from refpca.checking.libraries.subject import LibrarySubject
from refpca.checking.ways import WAYS
from refpca.spec.cases.library import library_cases
from refpca.spec.laws.tolerance import LEVELS
from tests.checking.declared import adapter_of
from tests.support import failed_laws, levels, run_script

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
    "WhitensByN": "whitening",
    "WhitensTheCovariance": "whitened-model",
    "FlipsSigns": "signs",
    "WrongForOneComponent": "nested",
    "GivesComplexVariances": "real",
    "TakesTheSecondBest": "captured",
}


def first_failure(examiner, law):
    for case in library_cases().values():
        checks = examiner.plain(case).checks
        if WAYS.get(law) in examiner.ways_on(case):
            checks = (examiner.otherwise(WAYS[law], case) or ())[:1]
        for check in checks:
            if check.law == law and check.status in ("fail", "error"):
                return failure_of(examiner, check, case)
    pytest.fail(f"no case fails the law {law}")


def test_every_way_of_calling_has_a_mutant():
    assert set(WAYS) <= set(CAUGHT_BY.values())


@pytest.mark.parametrize(("mutant", "law"), CAUGHT_BY.items())
def test_a_fault_is_caught_and_its_script_fails_until_it_is_fixed(mutant, law, tmp_path):
    adapter = adapter_of(mutant, approximate=0.9 if law == "captured" else None)
    with closing(LibrarySubject(adapter, {}, 60)) as subject:
        example = first_failure(Examiner(adapter, subject, LEVELS["covariance"]), law).example

    assert len(example.X) <= 20
    faulty = run_script(example.code, tmp_path)
    assert (example.error or "AssertionError").partition(":")[0] in faulty.stderr
    fixed = run_script(example.code.replace(mutant, "Sound"), tmp_path)
    assert fixed.returncode == 0, fixed.stderr


def test_a_sound_estimator_passes_every_law_at_the_finest_level():
    (result,) = refpca.check(adapter_of("Sound"), accuracy="svd").results
    assert (result.verdict, result.score) == ("correct", None)
    assert set(levels(result).values()) == {"svd"}
    assert set(WAYS) <= {check.law for check in result.checks if check.status == "pass"}


def test_the_level_asked_for_decides_the_verdict_and_not_the_table():
    strict, lenient = (
        refpca.check(adapter_of("SinglePrecision"), accuracy=level, core=True).results[0]
        for level in ("covariance", "float32")
    )
    assert (strict.verdict, lenient.verdict) == ("wrong", "correct")
    assert strict.families == lenient.families
    assert (strict.families[0].level, strict.families[0].digits) == ("float32", 7)


def test_one_cause_is_not_reported_again_under_every_way_of_calling():
    (result,) = refpca.check(adapter_of("SumsTheNoise")).results
    assert failed_laws(result) == {"noise-variance", "model-covariance"}
    covered = {(law, case) for f in result.failures for law in f.laws for case in f.cases}
    assert {(c.law, c.case) for c in result.checks if c.status == "fail"} <= covered


def test_an_approximation_is_held_to_its_own_promise():
    verdicts = [
        refpca.check(adapter_of("TakesTheSecondBest", approximate=share), core=True).results[0]
        for share in (1e-9, 0.9)
    ]
    assert "captured" in failed_laws(verdicts[1])
    ordinary = {case.name for case in verdicts[0].cases if case.family == "ordinary"}
    assert not [c for c in verdicts[0].checks if c.status == "fail" and c.case in ordinary]
    assert levels(verdicts[0])["ordinary"] == "approximate"


def test_a_script_does_not_excuse_a_crash_because_the_fit_mentions_nan(tmp_path):
    fit = "missing = np.nan\nmodel = 1 / (len(X) - len(X))"
    adapter = refpca.Adapter(name="crashes", fit=fit, outputs={"components": "model"})
    with closing(LibrarySubject(adapter, {}, 60)) as subject:
        example = first_failure(Examiner(adapter, subject, LEVELS["svd"]), "runs").example
    assert "ZeroDivisionError" in run_script(example.code, tmp_path).stderr
