"""Every number that an undeclared subject makes public is judged, recognized, or doubted."""

import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn import decomposition

from refpca.checking.changes import changes
from refpca.checking.snapshots import Snapshot
from refpca.testing import pca_checks
from tests.checking.faults.members import Right, Wrong
from tests.checking.faults.reported import Plain, Pyleoclim454
from tests.checking.support import adapter_of, only_cases, quick_check
from tests.support import failed_laws


def unrecognized(result):
    return {path for path, quantity in result.members.items() if quantity is None}


def test_right_members_are_judged_or_recognized_and_no_method_has_an_effect(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (precious := tmp_path / "precious").touch()
    result = quick_check(Right)
    assert (result.verdict, list(tmp_path.iterdir())) == ("correct", [precious])
    assert result.outputs.ratios == "np.divide(model.percent, 100)"
    assert result.outputs.new_reconstruction == "model.reconstruct(model.transform(Y))"
    assert result.members == {
        "model.cumulative": "ratios",
        "model.details['ascending']": "variances",
        "model.dropped": "variances",
        "model.mse(X)": "error",
        "model.retained": "ratios",
        "model.rounded_share": "ratios",
        "model.sdev": "standard deviations",
        "model.summary": "summary of the spectrum",
        "model.total_variance": "variance retained",
    }
    assert {"model.seconds", "model.report", "model.save_variances"} <= set(result.not_judged)


def test_each_wrong_member_keeps_a_right_fit_from_being_correct():
    result = quick_check(Wrong)
    assert (result.verdict, result.setting) == ("review", "--declare")
    names = (
        "over_kept eigenvalues variance retained kept_share smallest never_filled_ratios lambdas "
        "inner.table['spread'] pctvar() project(X) reconstruct(model.transform(X))"
    )
    assert unrecognized(result) == {f"model.{name}" for name in names.split()}
    assert "model.eigenvalues is named as variances, but holds the singular values" in result.reason


def test_a_small_wrong_member_is_not_taken_for_a_zero():
    class Tiny(Plain):
        def _finish(self, X):
            self.strength = self.explained_variance_ / 1e7

    assert unrecognized(quick_check(Tiny)) == {"model.strength"}


def test_a_declaration_settles_a_member_either_way():
    assert quick_check(Pyleoclim454, conventions={"ignore": ["pctvar"]}).verdict == "correct"
    declared = quick_check(Pyleoclim454, conventions={"ratios": "model.pctvar / 100"})
    assert (declared.verdict, failed_laws(declared)) == ("wrong", {"ratios"})


def test_a_spectrum_under_its_own_name_is_judged_on_the_hard_cases_too():
    class OnePass(Plain):
        def _finish(self, X):
            del self.explained_variance_
            covariance = X.T @ X / len(X) - np.outer(self.mean_, self.mean_)
            self.spectrum = np.linalg.eigvalsh(covariance)[::-1]

    result = quick_check(OnePass)
    assert result.conventions.divisor == "n"
    assert [failure.cases for failure in result.failures] == [["plain-shifted-1e8"]]


def test_a_functions_further_result_is_doubted_until_it_is_ignored():
    def pca(X, k):
        model = Plain(k).fit(X)
        w = model.explained_variance_
        return {"components": model.components_, "variances": w, "other": w**2}

    assert unrecognized(quick_check(pca)) == {"result['other']"}
    assert quick_check(pca, conventions={"ignore": "result['other']"}).verdict == "correct"


@pytest.mark.slow
def test_what_a_subclass_adds_to_a_known_library_is_accounted_for():
    class PCA(decomposition.PCA):
        def shares(self):
            return self.explained_variance_ / self.explained_variance_.sum()

    result = quick_check(PCA, on=["plain"])
    assert (result.verdict, list(result.members)) == ("review", ["model.shares()"])


@pytest.mark.slow
def test_a_commands_unknown_key_is_accounted_for(tmp_path):
    (tmp_path / "pca.py").write_text(
        "import json, sys, numpy as np\n"
        "X = np.loadtxt(sys.stdin, delimiter=',')\n"
        "_, s, V = np.linalg.svd(X - X.mean(axis=0))\n"
        "print(json.dumps({'components': V[: int(sys.argv[1])].tolist(), 'latent': list(s**3)}))"
    )
    result = quick_check(f"exec:{sys.executable} {tmp_path}/pca.py", on=["plain"])
    assert (result.verdict, unrecognized(result)) == ("review", {"answer['latent']"})


def test_in_the_kit_a_doubt_is_one_failing_test():
    with only_cases(["plain"]):
        tests = {each.id: each.values[0] for each in pca_checks(Pyleoclim454, core=True).args[1]}
    tests["variances/plain"]()
    with pytest.raises(pytest.fail.Exception, match=r"cannot tell: model\.pctvar .* ignore=NAME"):
        tests["other-members"]()


def test_a_member_that_is_no_longer_recognized_is_a_regression(checked):
    record = vars(checked(adapter_of("Sound"), on=["plain"]))
    base = Snapshot(**{name: record[name] for name in Snapshot.__dataclass_fields__})

    def between(*members):
        found = changes(*(replace(base, members=each) for each in members))
        return [(change.kind, change.regression) for change in found]

    right, wrong = {"model.a": "ratios"}, {"model.a": None}
    assert between(right, wrong) == between({}, wrong) == [("new failure", True)]
    assert between(right, {"model.a": "variances"}) == [("convention", True)]
    assert between(None, wrong) == [("new check", False)]
    assert between(wrong, wrong) == between(wrong, right) == []


@pytest.mark.libraries
@pytest.mark.parametrize(
    "target",
    [
        "sklearn.decomposition:PCA",
        "sklearn.decomposition:IncrementalPCA",
        "sklearn.decomposition:KernelPCA",
        "mlxtend.feature_extraction:PrincipalComponentAnalysis",
        "prince:PCA",
        "refpca:pca",
    ],
)
def test_no_member_of_a_real_library_is_doubted_when_it_is_not_declared(target, monkeypatch):
    monkeypatch.setattr("refpca.checking.libraries.objects.CLASSES", {})
    result = quick_check(target, on=["plain"])
    assert (result.declared, result.reason, unrecognized(result)) == (False, None, set())
