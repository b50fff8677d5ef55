"""Ways of writing a PCA that are easy to misread, each right and with a slip."""

import pytest

from tests.support import named, notebook, pca_with

STEPS = """
    def center(data):
        return data - data.mean(axis=0)

    def covariance(data):
        return data @ data.T / data.shape[1]

    def eigenpairs(cov):
        values, vectors = np.linalg.eigh(cov)
        return values[::-1], vectors[:, ::-1]

    centered = center(np.loadtxt("absent.txt")){turn}
    values, vectors = eigenpairs(covariance(centered))
"""


@pytest.mark.parametrize(("turn", "mistakes"), [(".T", []), ("", ["covariance-of-samples"])])
def test_a_step_takes_samples_in_columns_only_if_its_caller_transposes(grade, turn, mistakes):
    result = grade(STEPS.format(turn=turn))
    assert (result.verdict, named(result)) == ("wrong" if mistakes else "correct", mistakes)


#: A slip that runs must not pass, and must not get the zero of work that does not run.
PASSES, CAUGHT = {"correct"}, {"wrong", "review"}


@pytest.mark.parametrize(("second", "verdicts"), [("1", PASSES), ("0", CAUGHT)])
def test_components_and_scores_may_come_one_by_one(grade, second, verdicts):
    returning = f"return W[:, 0], W[:, {second}], T[:, 0], T[:, 1]"
    source = pca_with(before="k = 2", after=returning).replace("(X, k)", "(X)")
    assert grade(source).verdict in verdicts


PAIRS = """
    data = np.loadtxt("absent.txt")
    values, vectors = np.linalg.eig(np.cov(data.T))
    pairs = []
    for i in range(len(values)):
        vector = vectors[:, i]
        pairs.append((values[i], vector))
    pairs.sort(key=lambda pair: {key})
"""


@pytest.mark.parametrize(("key", "verdicts"), [("-pair[0]", PASSES), ("pair[0]", CAUGHT)])
def test_a_loops_last_item_is_not_taken_for_a_result(grade, key, verdicts):
    assert grade(PAIRS.format(key=key)).verdict in verdicts


@pytest.mark.parametrize(("data", "mistakes"), [("Xc", []), ("X", ["uncentered-projection"])])
def test_cells_are_run_in_the_order_that_their_variables_need(grade, data, mistakes):
    result = grade(
        notebook(
            f"scores = {data} @ vectors[:, ::-1][:, :2]",
            "values, vectors = np.linalg.eigh(np.cov(Xc.T))",
            "Xc = X - X.mean(axis=0)",
            "import numpy as np\nX = np.loadtxt('absent.txt')",
        )
    )
    assert (result.verdict, named(result)) == ("wrong" if mistakes else "correct", mistakes)


def test_a_function_that_needs_a_data_frame_gets_one(grade):
    source = """
        import pandas as pd

        def pca(X, k):
            centered = X - X.mean()
            return centered.dot(np.linalg.eigh(centered.cov())[1][:, ::-1][:, :k])
    """
    assert grade(source).verdict == "correct"


SHARE = """
    def top_eigenpairs(S, share):
        values, vectors = np.linalg.eigh(S)
        values, vectors, count = values[::-1], vectors[:, ::-1], 0
        while {within} values[count] / values.sum() > share:
            count += 1
        return values[:count], vectors[:, :count]
"""


@pytest.mark.parametrize(("within", "verdict"), [("count < len(S) and", "correct"), ("", "wrong")])
def test_a_share_may_call_for_every_component(grade, within, verdict):
    assert grade(SHARE.format(within=within)).verdict == verdict


SPLIT = """
    train, test = np.loadtxt("train.txt"), np.loadtxt("test.txt")
    mean = train.mean(axis=0)
    W = np.linalg.eigh(np.cov((train - mean).T))[1][:, ::-1][:, :2]
    scores = (train - mean) @ W{flip}
    test = test - {test_mean}
    test_scores = test @ W
"""


@pytest.mark.parametrize(
    ("flip", "test_mean", "verdict"),
    [("", "mean", "correct"), (" * -1", "mean", "correct"), ("", "test.mean(axis=0)", "wrong")],
)
def test_a_script_may_flip_its_scores_but_not_recenter_other_rows(grade, flip, test_mean, verdict):
    assert grade(SPLIT.format(flip=flip, test_mean=test_mean)).verdict == verdict


def test_returned_scores_must_have_the_signs_of_the_returned_components(grade):
    assert grade(pca_with(after="return -T, W, w")).verdict == "wrong"


@pytest.mark.parametrize(("rows", "verdict"), [("B - A.mean(0)", "correct"), ("B", "wrong")])
def test_a_second_data_argument_is_not_taken_for_k(grade, rows, verdict):
    source = f"""
        def reduce(A, B, m):
            return ({rows}) @ np.linalg.eigh(np.cov(A.T))[1][:, ::-1][:, :m]
    """
    assert grade(source).verdict == verdict


def test_eigenvectors_that_a_later_step_sorts_are_right(grade):
    source = """
        def eigenvectors(X):
            return np.linalg.eigh(np.cov(X.T))[1]

        def project(X, vectors, k):
            return (X - X.mean(axis=0)) @ vectors[:, ::-1][:, :k]
    """
    assert grade(source).verdict == "correct"


def test_code_that_wants_an_object_of_settings_is_for_review_and_not_broken(grade):
    source = pca_with(before="k = args.n_components").replace("(X, k)", "(X, args)")
    assert grade(source).verdict == "review"


def test_a_right_body_does_not_excuse_returning_something_else(grade):
    source = pca_with(before="k = 2", after="return np.sign(T @ W.T)").replace("(X, k)", "(X)")
    assert grade(source).verdict == "review"


FIT = """
    import numpy as np, pandas as pd
    df = pd.read_csv("absent.csv")
    X, y = df.drop(columns="label").values, df["label"]
    Xc = X - X.mean(axis=0)
    W = np.linalg.eigh(np.cov(Xc.T))[1][:, ::-1][:, :2]
"""


@pytest.mark.parametrize("last", ["T = Xc.dot(w)", "T = Xc.dot(W", "def project(Xc, W)\n    pass"])
def test_a_projection_that_cannot_run_does_not_pass_on_the_fit_alone(grade, last):
    result = grade(notebook(FIT, last))
    assert result.verdict == "review"
    assert "cell 2" in result.reason


def test_a_scripts_lines_to_paste_leave_out_its_labels(grade):
    lines = "y = df['label']\nT = X @ W\nboth = np.column_stack([T, y])\nT = T[:, :2]"
    (mistake,) = grade(notebook(FIT.replace(', df["label"]', ", 0"), lines)).mistakes
    printed = []
    exec(mistake.example.code, {"print": printed.append})
    assert printed[0].tolist() == mistake.example.got
