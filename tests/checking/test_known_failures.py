import pytest

from refpca import InputError
from refpca.checking.known_failures import KnownFailure, unexplained

DENSITY = {"model_covariance", "precision", "log_likelihood"}


def left(failed, *patterns):
    return set(unexplained(failed, [KnownFailure(pattern, "") for pattern in patterns]))


def test_a_pattern_alone_covers_one_cause_and_what_follows_from_it():
    assert left(DENSITY, "whitened-model/*") == set()
    assert left({"components", "variances", "scores"}, "batches/*") == set()
    assert left({*DENSITY, "reconstruction"}, "*") == {"model_covariance", "reconstruction"}
    assert left(DENSITY) == {"model_covariance"}


def test_a_pattern_with_outputs_covers_those_alone():
    assert left({*DENSITY, "reconstruction"}, "*:model_covariance") == {"reconstruction"}
    assert left({*DENSITY, "reconstruction"}, "*:model_covariance, reconstruction") == set()
    assert left({"variances", "components"}, "*:variances") == {"components"}


def test_a_misspelt_output_is_an_error():
    with pytest.raises(InputError, match="did you mean 'variances'"):
        KnownFailure("batches/*:varainces", "")
