"""A ready-made PCA, or a banned call, is noticed however it is reached."""

import pytest

from tests.support import named, pca_with

LOOP = "for i in range(30000): abs(i)\n"
POOL = "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\n"
SKLEARN = "from sklearn.decomposition import PCA\n"


@pytest.mark.parametrize(
    ("top", "before"),
    [
        (SKLEARN, LOOP + "PCA(1).fit(X)"),
        (SKLEARN + POOL, "pool.submit(PCA(1).fit_transform, X).result()"),
        (SKLEARN, "if k == X.shape[1]: PCA(k).fit(X)"),
        (SKLEARN, "import sys; sys.setprofile(None); PCA(1).fit(X)"),
        ("import importlib", "importlib.import_module('sklearn.decomposition').PCA(1).fit(X)"),
        ("import refpca", "refpca.PCA(1).fit(X)"),
        ("import refpca", "refpca.pca(X, 1)"),
        ("import refpca", "if len(X) == 24: refpca.certify(X, digits=17)"),
    ],
)
def test_a_ready_made_pca_is_noticed(grade, top, before):
    result = grade(pca_with(top=top, before=before))
    assert (result.verdict, result.score, named(result)) == ("wrong", 0, ["ready-made-pca"])


@pytest.mark.parametrize(
    "before", [SKLEARN + "PCA(k)", "import refpca\nrefpca.PCA(k), refpca.certify, refpca.pca"]
)
def test_importing_or_constructing_one_is_not_running_it(grade, before):
    assert grade(pca_with(before=before)).verdict == "correct"


@pytest.mark.parametrize(
    "before",
    [
        f"if len(X) == 120:\n    {LOOP}    np.linalg.svd(X)",
        "pool.submit(lambda: np.linalg.svd(X)).result()",
        "pool.submit(np.linalg.svd, X).result()",
        "if k == X.shape[1]: np.linalg.svd(X)",
    ],
)
def test_a_banned_call_is_noticed(grade, before):
    result = grade(pca_with(top=POOL, before=before), banned=("np.linalg.svd",))
    assert [p.summary for p in result.problems] == [
        "It calls np.linalg.svd, which the assignment bans."
    ]


def test_what_a_pool_calls_for_itself_is_not_the_submissions(grade):
    source = pca_with(top=POOL, before="pool.submit(lambda: X).result()")
    assert grade(source, banned=("set_result", "get", "np.linalg.svd")).verdict == "correct"
