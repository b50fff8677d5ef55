"""Whatever an assignment's calls say, they are clearly refused or they give a grade."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings

from refpca import InputError
from refpca.grading.classroom.assignment import rules_from
from refpca.grading.course.checkup import require_calls_run
from refpca.grading.judge import judge
from tests.fuzzing import NUMBERS, RANDOMS, TEXTS
from tests.support import ROOT

SOLUTION = ROOT / "examples/course/solution.py"
CALLS = {
    "center": ("a, b = center(X)", {"a": "centered data", "b": "mean"}),
    "principal_axes": (
        "a, b = principal_axes(Xc, k)",
        {"a": "variances", "b": "components, in columns"},
    ),
    "project": ("a = project(X, true_mean, top_components.T)", {"a": "scores"}),
    "reconstruct": (
        "a = reconstruct(top_scores, true_mean, top_components.T)",
        {"a": "reconstruction"},
    ),
}
QUANTITIES = [
    "components", "loadings", "variances", "standard deviations", "singular values", "ratios",
    "share retained", "count", "scores", "whitened scores", "reconstruction", "covariance",
    "centered reconstruction", "centered data", "data", "projector", "mean", "scale",
    "as in the solution",
]  # fmt: skip
FORMS = [
    "all", "in columns", "diagonal", "cumulative", "percent", "any order", "divisor n",
    "divisor 1", "on axes 2 0", "on axes 99", "on axes", "on axes -1", "on axes ²",
]  # fmt: skip
EXPRESSIONS = ["a", "a", "a.T", "a[0]", "[a, a]", "None", "'a'", "a * np.nan", "a[:0]", "k", "X"]
KEYS = {
    "k": ["count", "share", "percent", "share of each", 1, 6],
    "scaling": ["sd", "sd, divisor n", "range"],
    "new_rows": [True],
    "features": [2, 3, 65],
    "samples": [4, 5, 100],
    "skip": [["iris"], ["random", ""]],
}


def toml(value):
    if isinstance(value, dict):
        return f"{{{', '.join(f'{toml(key)} = {toml(each)}' for key, each in value.items())}}}"
    return json.dumps(value, ensure_ascii=False)


def spoiled_call(rng):
    function = rng.choice(list(CALLS))
    code, results = CALLS[function]
    call = {"function": function, "code": code, "results": dict(results), "after": {}}
    for _ in range(rng.randint(1, 3)):
        key, kind = rng.choice(list(KEYS)), rng.random()
        if kind < 0.5:
            quantity = ", ".join(
                [rng.choice(QUANTITIES), *rng.sample(FORMS, rng.choice([0, 1, 2]))]
            )
            call[rng.choice(["results", "results", "after"])][rng.choice(EXPRESSIONS)] = quantity
        else:
            call[key] = rng.choice(KEYS[key] if kind < 0.95 else NUMBERS + TEXTS)
    return call


def graded(call, folder, launcher):
    text = f"solution = {toml(str(SOLUTION))}\ncalls = [{toml(call)}]"
    (folder / "assignment.toml").write_bytes(text.encode(errors="replace"))
    rules = rules_from(folder / "assignment.toml")
    require_calls_run(rules, launcher.start)
    return judge("pca.py", {"pca.py": SOLUTION.read_bytes()}, rules, launcher.start)


def test_the_calls_pass_the_solution_until_they_are_spoiled(tmp_path, launcher):
    for function, (code, results) in CALLS.items():
        call = {"function": function, "code": code, "results": results}
        assert graded(call, tmp_path, launcher).verdict == "correct"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"results": {"X": "scores"}, "new_rows": True}, "another name than X"),
        ({"results": {"a": "count, diagonal"}}, "'diagonal' is not a word for count"),
    ],
)
def test_a_call_that_cannot_be_meant_is_refused(changes, message, tmp_path, launcher):
    with pytest.raises(InputError, match=message):
        graded({"function": "project", "code": CALLS["project"][0], **changes}, tmp_path, launcher)


@pytest.mark.parametrize("quantity", ["covariance", "loadings", "whitened scores"])
@pytest.mark.parametrize("odd", ["a[:0]", "[a, a]"])
def test_a_result_of_an_odd_shape_is_wrong(odd, quantity, tmp_path, launcher):
    call = {"function": "project", "code": CALLS["project"][0], "results": {odd: quantity}}
    assert graded(call, tmp_path, launcher).verdict == "wrong"


@settings(max_examples=settings().max_examples // 4)
@given(rng=RANDOMS)
def test_a_spoiled_call_is_refused_or_gives_a_grade(tmp_path_factory, launcher, rng):
    with suppress(InputError):
        result = graded(spoiled_call(rng), tmp_path_factory.mktemp("fuzzed"), launcher)
        assert (result.score is None) == (result.verdict == "review")
        assert (result.score == result.max_score) == (result.verdict == "correct")
