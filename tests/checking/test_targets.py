import os
import signal
import sys
import time

import numpy as np
import pytest

import refpca
from refpca.checking.libraries.undeclared import adapter_from
from refpca.engine.reading import Call, Output, Reading
from refpca.spec.cases.library import library_cases
from tests.checking import mutants
from tests.checking.support import FEW, adapter_of, quick_check
from tests.support import failed_laws, levels

pytestmark = pytest.mark.slow


def by_svd(X, k):
    Xc = X - X.mean(axis=0, dtype=float)
    _, s, Vt = np.linalg.svd(Xc, full_matrices=False)
    return Xc @ Vt[:k].T, Vt[:k].T, s[:k] ** 2 / len(X)


def statuses(result, case):
    return {(c.status, c.reason) for c in result.checks if c.case == case}


@pytest.mark.parametrize("cases", [FEW, library_cases()])
def test_a_functions_conventions_are_found_out_and_stated(cases):
    result = quick_check(by_svd, cases, accuracy="svd", core=False)
    assert (result.verdict, result.declared, result.conventions.divisor) == ("correct", False, "n")
    assert result.outputs.components == "np.transpose(result[1])"


def test_a_declared_divisor_makes_another_one_a_failure():
    assert failed_laws(quick_check(by_svd, conventions={"divisor": "n-1"})) == {"variances"}


def test_a_lambda_with_k_first_and_samples_in_columns_is_read():
    assert quick_check(lambda k, data: by_svd(data.T, k)[0].T).verdict == "correct"


def test_an_output_that_takes_the_data_gets_it_in_columns_too():
    call = Call("", "model = Fitted(X, k)", "count", columns=True)
    reading = Reading("Fitted", call, (Output("new_scores", "model.project(Y)"),))
    adapter = adapter_from(reading, adapter_of("Sound"))
    assert (adapter.fit, adapter.outputs) == (
        "model = Fitted(X.T, k)",
        {"new_scores": "model.project(Y.T)"},
    )


def test_options_reach_a_function():
    def shifted(X, k, offset=0.0):
        scores, *rest = by_svd(X, k)
        return scores + offset, *rest

    assert quick_check(shifted, options={"offset": 1e-3}).verdict == "wrong"


def test_a_students_mistake_is_named_in_a_library_too():
    def pca(X, k):
        _, components, variances = by_svd(X, k)
        return X @ components, components, variances

    result = quick_check(pca)
    assert [mistake.id for mistake in result.mistakes] == ["uncentered-projection"]


def test_an_estimators_features_are_found_by_its_methods():
    result = quick_check(mutants.Remembers(2), on=["plain-all", "wine"], core=False)
    assert failed_laws(result) == {"refit"}
    assert {"whitening", "batches", "fraction"} <= {check.law for check in result.checks}


def test_variances_alone_do_not_show_a_pca():
    adapter = refpca.Adapter(
        name="spectrum",
        fit="s = np.linalg.svd(X - X.mean(axis=0, dtype=float), compute_uv=False)",
        outputs={"singular_values": "s"},
    )
    assert quick_check(adapter).verdict == "review"


def test_what_is_no_pca_never_passes():
    assert quick_check(lambda X, k: X[:, :k]).verdict in ("wrong", "review")
    assert quick_check(lambda X, k: None).verdict == "review"


def test_a_subject_that_never_answers_is_broken():
    # The option's name and value are in the message, but only inside other words.
    result = quick_check(lambda X, k, n, tol: [][0] + 1, options={"n": 1, "tol": 0})
    assert (result.verdict, result.score) == ("broken", None)
    assert "IndexError" in result.reason


def test_a_crash_a_segfault_and_a_hang_each_cost_their_own_case():
    two_rows = library_cases()["two-rows"].X

    def fragile(X, k):
        if np.array_equal(X, two_rows):
            os.kill(os.getpid(), signal.SIGSEGV)
        if X.shape == (7, 1):
            time.sleep(600)
        return by_svd(X[[len(X)]] if not X.any() else X, k)

    on = ["plain", "one-column", "two-rows", "zeros", "plain-shifted-1e8"]
    result = quick_check(fragile, on, timeout=1)
    errors = {c.case: c.reason for c in result.checks if c.status == "error"}
    assert {case: reason.partition(":")[0] for case, reason in errors.items()} == {
        "two-rows": "ProcessLost", "one-column": "TimeLimit", "zeros": "IndexError",
    }  # fmt: skip
    assert failed_laws(result) == {"runs"}
    assert levels(result)["shifted"] == "svd"


def refusing(when, **options):
    def pca(X, k):
        if when(X):
            raise ValueError("not this one")
        return by_svd(X, k)

    return quick_check(pca, **options)


def test_an_exception_on_valid_input_fails_unless_that_input_is_declared_as_refused():
    undeclared = refusing(lambda X: len(X) < X.shape[1], on=["plain", "wide", "two-rows"])
    assert undeclared.verdict == "wrong"
    (failure,) = undeclared.failures
    assert failure.cases == ["wide", "two-rows"]
    assert "declare the convention refuses=wide" in failure.summary
    wide = refusing(lambda X: len(X) < X.shape[1], conventions={"refuses": ["wide"]})
    assert wide.verdict == "correct"
    assert statuses(wide, "wide") == {("unchecked", "refused with ValueError: not this one")}
    assert any("not this one" in entry for entry in wide.not_judged)
    assert refusing(lambda X: len(X) == 150, conventions={"refuses": "wide"}).verdict == "wrong"


def test_data_with_no_variance_may_be_refused_without_a_declaration():
    assert refusing(lambda X: not np.ptp(X, axis=0).any()).verdict == "correct"


def test_leaving_out_components_with_no_variance_is_allowed_and_others_is_not():
    def keeping(share):
        def pca(X, k):
            scores, components, variances = by_svd(X, k)
            kept = np.count_nonzero(variances > share * variances[0])
            return scores[:, :kept], components[:, :kept], variances[:kept]

        return quick_check(pca, [*FEW, "graded", "graded-tall"])

    assert keeping(1e-14).verdict == "correct"
    assert failed_laws(keeping(1e-7)) == {"shapes"}


def test_a_name_that_numpy_has_removed_is_not_put_back_for_a_library():
    adapter = refpca.Adapter(name="old", fit="np.float(1)", outputs={"scores": "X"})
    assert "AttributeError" in quick_check(adapter).reason


COMMAND = """
import json, sys
import numpy as np
X, k = np.loadtxt(sys.stdin, delimiter=",", ndmin=2), int(sys.argv[1])
if len(X) < X.shape[1]:
    print(json.dumps({"refused": "wide"}))
else:
    V = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2][:k]
    print(json.dumps({"components": V.tolist()} if X.any() else 1 / 0))
"""


def test_a_command_can_answer_refuse_or_fail(tmp_path):
    (tmp_path / "my pca.py").write_text(COMMAND)
    result = quick_check(f"exec:{sys.executable} '{tmp_path}/my pca.py'")
    assert list(result.outputs) == ["components"]
    assert statuses(result, "wide") == {("unchecked", "refused with wide")}
    assert [(c.case, c.status) for c in result.checks if c.status in ("fail", "error")] == [
        ("zeros", "error")
    ]


@pytest.mark.parametrize(
    ("subject", "arguments", "message"),
    [
        ("sklern", {}, "did you mean 'sklearn'"),
        ("json", {}, "as in json:PCA"),
        ("absent.py:f", {}, "no file absent.py"),
        ("examples/right.py", {}, "right.py:name"),
        ("no_such_module:f", {}, "install it"),
        ("json:absent", {}, "nothing called absent"),
        ("math:pi", {}, "not a function"),
        ("exec:no-such-program", {}, "names no program"),
        ("sklearn", {"cases": 3}, "must be a list"),
        ("sklearn", {"accuracy": "exact"}, "not an accuracy level"),
        ("sklearn", {"options": {"n_components": 2}}, "each case has its own"),
        ("sklearn", {"conventions": {"divsor": "n"}}, "did you mean 'divisor'"),
        (by_svd, {"conventions": {"approximate": True}}, "share between 0 and 1"),
        (
            refpca.Adapter(
                name="lib", imports="import lib_x", fit="", outputs={"mean": "0"}, install="get it"
            ),
            {},
            "To install it: get it",
        ),
    ],
)
def test_a_wrong_call_names_its_cause(subject, arguments, message):
    with pytest.raises(refpca.InputError, match=message):
        refpca.check(subject, **arguments)


def test_an_adapter_says_what_is_wrong_with_it():
    with pytest.raises(refpca.InputError, match="did you mean 'components'"):
        refpca.Adapter(name="a", fit="", outputs={"component": "V"})
    with pytest.raises(refpca.InputError, match="fit in the adapter a must be Python source"):
        refpca.Adapter(name="a", fit=by_svd, outputs={"components": "V"})
    with pytest.raises(refpca.InputError, match="outputs in the adapter a must be a dict"):
        refpca.Adapter(name="a", fit="", outputs=["components"])
    assert adapter_of("Sound", accepts="sparse").accepts == ("sparse",)


class Private(mutants.Sound):
    def __init__(self, n_components, divisor=1):
        super().__init__(n_components)
        self._ddof = divisor


class Misspelt(mutants.Sound):
    singular_values_ = property(lambda self: self.singular_valeus)


class Cumulative(mutants.Sound):
    def fit(self, X):
        self.explained_variance_ratio_ = np.cumsum(super().fit(X).explained_variance_ratio_)
        return self


class Unusual(mutants.Sound):
    singular_values_ = None

    def __init__(self, solver="svd", rank=2, whiten=True):
        super().__init__(rank, whiten)

    def inverse_transform(self, T):
        raise NotImplementedError


def test_an_instance_whose_settings_cannot_be_read_is_refused_and_not_checked_without_them():
    with pytest.raises(refpca.InputError, match="pass the class"):
        refpca.check(Private(2, divisor=0))
    assert quick_check(Private(3)).verdict == "correct"


def test_an_output_that_is_there_is_judged_as_its_name_says():
    assert failed_laws(quick_check(Misspelt)) == {"runs"}
    assert failed_laws(quick_check(Cumulative)) == {"ratios"}


def test_placeholders_another_name_for_k_and_whitening_by_default_cost_nothing():
    result = quick_check(Unusual)
    assert result.verdict == "correct"
    assert not {"singular_values", "reconstruction"} & set(result.outputs)


def test_an_option_does_not_hide_a_functions_k_and_a_misspelt_one_is_a_wrong_call():
    def pca(X, method="eig", *, n_components):
        return by_svd(X, n_components)

    assert quick_check(pca, options={"method": "svd"}).verdict == "correct"
    with pytest.raises(refpca.InputError, match="option metod='svd' is not accepted"):
        refpca.check(pca, options={"metod": "svd"})


def test_a_file_inside_a_package_can_import_its_neighbours(tmp_path):
    (package := tmp_path / "src/some_package").mkdir(parents=True)
    (package / "__init__.py").write_text("from tests.checking.mutants import Sound")
    (package / "core.py").write_text("from . import Sound as PCA")
    assert quick_check(f"{package}/core.py:PCA").verdict == "correct"
