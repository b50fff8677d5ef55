from dataclasses import replace
from math import sqrt

import numpy as np
import pytest

from refpca.spec.cases.case import case_of
from refpca.spec.laws.answer import Answer, Share
from refpca.spec.laws.tolerance import LEVELS, Level, bounds_of
from refpca.spec.laws.truth import truth_of
from tests.spec.laws.planting import PLANTS, Model, bumped, case_with, check_of, law_of

# Far above float64's own rounding, so that a planted error is the only one.
COARSE = [Level("pairwise", 1e-10, 0.0), Level("uniform", 1e-10, 1e-8)]
TALL, WIDE = case_with(12, 5, [90, 50, 30, 20, 7], k=3), case_with(5, 8, [0.3, 0.2, 0.1, 0.05])
MODELS = [
    Model(case, level, rounded)
    for case in (TALL, WIDE)
    for level in COARSE
    for rounded in (False, True)
]
PLAIN = MODELS[0]


def assert_fails_from_30(law, model, plant):
    for ratio, status in ((29.9, "pass"), (30.1, "fail")):
        check = check_of(law, plant(ratio), model.case, model.level)
        assert (check.status, check.ratio) == (status, pytest.approx(ratio, rel=1e-3))


@pytest.mark.parametrize("plant", PLANTS)
def test_an_error_just_inside_the_bound_passes_and_one_just_outside_fails(plant):
    for model in MODELS:
        for sign in (1, -1):
            assert_fails_from_30(law_of(plant), model, lambda t, m=model, s=sign: plant(m, s * t))


@pytest.mark.parametrize(
    "level",
    [
        Level("svd", 2**-52, 0),
        Level("covariance", 2**-52, 1e-12),
        Level("float32", 2**-23, 1e-5),
        Level("classroom", 2**-23, 1e-4),
    ],
)
def test_the_bounds_are_the_error_models_even_where_the_offset_outweighs_the_spread(level):
    for offset in (0, 1e3, 1e7):
        case = case_with(12, 3, [90, 50, 30], offset=offset)
        model, truth = Model(case, level), truth_of(case)
        bounds, unit = bounds_of(truth, LEVELS[level.name]), 2.0**truth.exponent
        np.testing.assert_allclose(
            [bounds.unit, bounds.data * unit, bounds.width, *bounds.pairs.ravel() * unit**2],
            [model.e, model.D, 30 * model.B[0, 0] / model.w[0], *model.B.ravel()],
        )


def test_standardized_data_is_bounded_in_units_of_its_deviations():
    deviations, level = TALL.X.std(axis=0, ddof=1), COARSE[0]
    model = Model(case_of("standardized", "", TALL.X / deviations, 3), level)
    truth = truth_of(TALL, "sd")
    bound = bounds_of(truth, level).data * 2.0**truth.exponent
    np.testing.assert_allclose(bound, model.D, rtol=1e-9)


@pytest.mark.parametrize("rule", ["largest", "first", "sum"])
def test_a_sign_may_go_either_way_only_where_its_rule_is_tied(rule):
    tied = np.array([[0, 0.5, -0.5, 0.25, -0.25]])
    for model in MODELS[0], MODELS[2]:

        def plant(t, bound=model.e + 1e-8):
            V = bumped(tied, (0, int(rule != "first")), -t * bound)
            return Answer({"components": V}, signs=rule)

        assert_fails_from_30("signs", model, plant)
        assert check_of("signs", plant(-1e6), TALL, model.level).ratio == 0


def test_the_largest_score_decides_the_sign_unless_it_is_tied_or_approximate():
    X = np.array([[8.0, 1], [-8, 1], [0, -2], [1, 0], [-1, 0]]) * 16
    model = Model(case_of("tied", "", X, 1), COARSE[0])

    def plant(t):
        tilt = t * model.D * sqrt(5) / 32
        return Answer({"components": np.array([[1, -tilt]])}, signs="largest-score")

    assert_fails_from_30("signs", model, plant)
    assert check_of("signs", replace(plant(1e6), captures=0.9), model.case, model.level) is None


def _approximation(model, **parts):
    return replace(model.answer(**parts), captures=0.99)


@pytest.mark.parametrize("role", ["components", "scores"])
def test_an_approximation_may_lose_its_declared_share_and_no_more(role):
    m = Model(TALL, Level("rough", 1e-6, 0.0))
    bound = 0.01 * m.w[:3].sum() / 30 + m.B.diagonal()[:3].sum()

    def plant(t):
        sine = sqrt(t * bound / (m.w[2] - m.w[3]))
        turn = np.eye(3, 5)
        turn[2, 2:4] = sqrt(1 - sine**2), sine
        turned = {"components": turn @ m.Q, "scores": m.U[:, :5] @ turn.T * m.s[:3] * sqrt(11)}
        return _approximation(m, **{role: turned[role]})

    assert_fails_from_30("captured", m, plant)


@pytest.mark.parametrize("role", ["variances", "singular_values", "ratios", "scores"])
def test_an_approximation_may_claim_a_little_less_than_the_best_but_never_more(role):
    m = Model(TALL, Level("rough", 1e-6, 0.0))
    leeway = 0.01 * m.w[:3].sum() / 30 + m.B.diagonal()[:3].sum()

    def claiming(change):
        w = m.w + np.pad(change, (0, 2))
        if role == "scores":
            return _approximation(m, scores=m.T * np.sqrt(w / m.w)[:3])
        return _approximation(
            m, components=m.V, **{role: w / (m.w.sum() if role == "ratios" else 1)}
        )

    for change in (
        np.array([0, 1, 1]) * m.B.trace() / 2,
        np.array([0, -1, -1]) * leeway / 2,
        np.array([-0.5, -0.5, 1]) * (leeway + m.B.trace()),
    ):
        assert_fails_from_30("captured", m, lambda t, change=change: claiming(t * change))


def test_an_approximation_may_report_the_true_variances_along_its_own_components():
    m = PLAIN
    V = (
        np.array([[np.cos(0.05), np.sin(0.05), 0], [-np.sin(0.05), np.cos(0.05), 0], [0, 0, 1]])
        @ m.V
    )
    w = np.var(TALL.X @ V.T, axis=0, ddof=1)
    assert w[1] > m.w[1] * 1.005
    answer = _approximation(m, components=V, variances=w)
    assert check_of("captured", answer, TALL, m.level).status == "pass"
    rising = _approximation(m, components=V[::-1], variances=w[::-1])
    assert check_of("captured", rising, TALL, m.level).status == "fail"


def test_a_variance_too_small_for_the_method_may_be_damped_but_not_doubled():
    case = case_with(12, 3, [1, 1e-9, 1e-14], k=3, offset=0)
    U = Model(case, LEVELS["svd"]).U[:, :3] * sqrt(11)

    def status(*variances):
        answer = Answer({"whitened": U * np.sqrt(variances)}, 3)
        return check_of("whitening", answer, case, LEVELS["covariance"]).status

    assert status(1, 0, 1) == status(1, 1.99, 1) == "pass"
    assert status(1, 2.01, 1) == status(0.99, 1, 1) == "fail"
    assert status(1, 1, 1e9) == "pass"  # no float64 method knows the last


@pytest.mark.parametrize("each", [False, True])
def test_a_fraction_may_go_either_way_only_within_rounding_of_the_boundary(each):
    m = PLAIN
    shares = m.w / m.w.sum()
    boundary, margin = shares[2] if each else shares[:2].sum(), 60 * m.B.trace() / m.w.sum()

    def passing(margins):
        asked = Share(boundary + margins * margin * (-1 if each else 1), each)
        answers = {k: Answer({"components": m.Q[:k]}, asked) for k in range(1, 6)}
        return [k for k, a in answers.items() if not check_of("fraction", a, TALL, m.level).ratio]

    assert [passing(margins) for margins in (-1.01, -0.99, 0.99, 1.01)] == [
        [2],
        [2, 3],
        [2, 3],
        [3],
    ]


@pytest.mark.parametrize(("share", "status"), [(0.08, "fail"), (0.12, "pass")])
def test_whitening_is_judged_while_float64_knows_the_variance_to_a_tenth(share, status):
    delta = 2**-52 * (10 + sqrt(12) + 2)
    case = case_with(12, 2, [1, 60 * delta / share], offset=0)
    answer = Answer({"whitened": Model(case, LEVELS["svd"]).U[:, :2] * sqrt(11) * [1, 9]}, 2)
    assert check_of("whitening", answer, case, LEVELS["svd"]).status == status


def test_with_every_component_kept_there_is_no_noise():
    m = Model(replace(TALL, k=5), COARSE[0])
    assert_fails_from_30("noise-variance", m, lambda t: m.answer(noise_variance=t * m.B.trace()))

    def plant(t):
        C = bumped(np.cov(m.Xc.T), (0, 1), t * (m.B[0, 0] + m.B.trace()))
        return m.answer(components=m.V, model_covariance=C)

    assert_fails_from_30("model-covariance", m, plant)


def test_a_reconstruction_that_drops_no_variance_is_allowed_the_root_of_the_blur():
    m = Model(case_with(12, 4, [90, 50], k=2), COARSE[1])
    bound = (m.D + sqrt(m.B.diagonal()[2:].sum())) * sqrt(11 / 12)
    assert_fails_from_30(
        "reconstruction-error", m, lambda t: m.answer(reconstruction=m.R + t * bound * m.Q[3])
    )
