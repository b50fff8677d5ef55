"""Which laws apply to an answer, and those that need no tolerance."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from refpca.spec.cases.case import case_of
from refpca.spec.laws.answer import Answer, Share
from refpca.spec.laws.checks import LAWS, checks_of
from refpca.spec.laws.tolerance import CLASSROOM, LEVELS
from refpca.spec.laws.truth import truth_of
from tests.spec.laws.planting import Model, bumped, case_with, check_of
from tests.support import failures, only

CASE = case_with(12, 5, [90, 50, 30, 20, 7], k=3)
SVD = LEVELS["svd"]
M = Model(CASE, SVD)
NOISE = M.w[3:].mean()
COVARIANCE = M.Q.T * np.r_[M.w[:3], NOISE, NOISE] @ M.Q
DENSITY = multivariate_normal(cov=COVARIANCE).logpdf(M.Yc)
WHOLE = replace(
    M.answer(
        components=M.V, variances=M.w, singular_values=M.w, ratios=M.w / M.w.sum(), count=3.0,
        retained=M.w[:3].sum() / M.w.sum(), mean=M.mean, centered=M.Xc, covariance=np.cov(M.Xc.T),
        scores=M.T, fit_scores=M.T, new_scores=M.Yc @ M.V.T, whitened=M.T / M.s[:3],
        reconstruction=M.R, noise_variance=NOISE,
        model_covariance=COVARIANCE, precision=np.linalg.inv(COVARIANCE),
        log_likelihood=DENSITY, mean_log_likelihood=DENSITY.mean(), loadings=M.V * M.s[:3, None],
        new_reconstruction=M.Yc @ M.V.T @ M.V + M.mean, twin_components=M.V,
    ),
    real=True,
    input_changed=False,
)  # fmt: skip
FORM = {"runs", "shapes", "finite"}


def laws(answer, status="pass", case=CASE, level=SVD):
    return {c.law for c in checks_of(answer, truth_of(case), level) if c.status == status}


def with_part(role, part, answer=WHOLE):
    return replace(answer, parts=answer.parts | {role: part})


def test_a_whole_answer_is_held_to_every_law_but_those_that_stand_in_for_components():
    assert set(LAWS) - laws(WHOLE) == {
        "fraction", "signs", "captured", "score-directions", "score-variances",
        "reconstruction-rank", "reconstruction-residual", "consistent",
    }  # fmt: skip


def test_an_approximation_is_held_to_every_law_that_any_subspace_obeys():
    signed = with_part("components", M.V * np.sign(M.V[:, :1]))
    approximate = replace(signed, captures=0.9, signs="first")
    assert laws(approximate) | laws(approximate, "fail") == FORM | {
        "real", "input-unchanged", "mean", "orthonormal", "scores", "new-rows", "inverse", "signs",
        "captured", "consistent", "noise-variance", "model-covariance", "precision", "loadings",
        "log-likelihood", "mean-log-likelihood", "whitening", "fit-transform", "inverse-new",
        "repeatable",
    }  # fmt: skip
    partial = replace(only(WHOLE, "scores", "new_scores", "reconstruction"), captures=0.9)
    assert laws(partial) == FORM | {"captured", "reconstruction-rank"}
    assert laws(replace(only(WHOLE, "variances"), captures=0.9)) == FORM


def test_only_laws_that_no_offset_widens_pass_where_rounding_explains_everything():
    far = case_of("far", "", CASE.X + 1e9, 3)
    answer = replace(with_part("components", M.V * np.sign(M.V[:, :1])), signs="first")
    assert laws(answer, "pass", far, CLASSROOM) == FORM | {
        "real", "input-unchanged", "orthonormal", "signs"
    }  # fmt: skip


def test_only_laws_about_directions_show_that_it_is_a_pca():
    assert {name for name, law in LAWS.items() if law.shows_pca} == {
        "directions", "score-directions", "reconstruction-residual", "captured"
    }  # fmt: skip


@pytest.mark.parametrize("role", WHOLE.parts)
def test_a_part_with_another_shape_or_a_nan_fails(role):
    part = WHOLE.parts[role]
    for other in (part[..., None], np.empty(0), part[..., :2] if part.ndim else np.ones(2)):
        assert "shapes" in laws(with_part(role, other), "fail")
    spoiled = laws(with_part(role, bumped(part, (0,) * part.ndim, np.nan)), "fail")
    assert "finite" in spoiled
    assert len(spoiled) > 1  # its own law too


def test_a_spectrum_may_have_from_k_to_as_many_values_as_the_gram_matrix():
    def fitting(asked):
        answers = [Answer({"variances": np.pad(M.w, (0, 9))[:m]}, asked) for m in range(14)]
        return [m for m, answer in enumerate(answers) if "shapes" in laws(answer)]

    assert fitting(3) == list(range(3, 13))
    assert fitting(None) == list(range(1, 13))


def test_the_number_of_components_must_be_possible_and_as_asked_and_as_counted():
    V = {"components": M.V}
    for wrong in (
        Answer(V, 2),
        Answer(V | {"count": np.array(2.0)}),
        Answer({"count": np.array(2.5)}),
        Answer({"count": np.array(6.0)}),
        Answer({"count": np.array(-1.0)}),
        Answer({"components": M.Q[:0]}),
        Answer({"components": M.Q[[0, 1, 2, 3, 4, 4]]}),
    ):
        assert "shapes" in laws(wrong, "fail")
    for k in (0.0, 1.0, 5.0):
        assert laws(Answer({"count": np.array(k)})) == FORM


def test_a_changed_input_fails():
    assert laws(replace(WHOLE, input_changed=True), "fail") == {"input-unchanged"}


def test_with_no_variance_ratios_may_be_nan_and_any_count_reaches_a_fraction():
    flat = case_of("flat", "", np.ones((4, 3)), 2)
    parts = {"ratios": np.full(2, np.nan), "retained": np.array(np.nan), "scores": np.zeros((4, 2))}
    parts |= {"new_scores": np.zeros((6, 2)), "whitened": np.zeros((4, 2))}
    answer = Answer(parts, Share(0.5))
    assert laws(answer, case=flat) == FORM | {"score-directions", "score-variances"}
    assert not laws(answer, "fail", flat)
    assert laws(with_part("variances", np.full(2, np.nan), answer), "fail", flat)
    assert (
        check_of(
            "captured", replace(with_part("ratios", np.ones(2), answer), captures=0.9), flat, SVD
        ).ratio
        == 0
    )


def test_ratios_may_be_nan_only_when_no_direction_at_all_has_variance():
    line = case_of("line", "", np.outer([0.0, 1, 2, 5], [1, 2, 2]), 1)
    answer = Answer({"ratios": np.array([np.nan]), "retained": np.array(0.5)}, 1)
    assert laws(answer, "fail", line) == {"finite", "ratios", "retained"}


def test_a_law_that_needs_k_is_left_out_when_nothing_shows_it():
    parts = {role: WHOLE.parts[role] for role in ("retained", "noise_variance", "reconstruction")}
    assert laws(Answer(parts, Share(0.9))) == FORM | {
        "reconstruction-error", "reconstruction-residual"
    }  # fmt: skip


def test_a_reconstruction_that_does_not_show_k_must_still_keep_the_first_components():
    def failing(kept):
        rebuilt = M.Xc @ M.Q[kept].T @ M.Q[kept] + M.mean
        answer = Answer({"reconstruction": rebuilt}, Share(0.9))
        return {check.law for check in failures(checks_of(answer, truth_of(CASE), CLASSROOM))}

    assert not any(failing(slice(k)) for k in range(1, 6))
    assert failing([2, 3, 4]) == failing([0, 2]) == {"reconstruction-error"}


def test_only_the_components_that_it_chose_to_keep_are_cut_to_a_fair_depth():
    roles = ("components", "scores", "new_scores", "variances", "reconstruction", "count", "mean")

    def shapes(asked, depth):
        cut = replace(only(WHOLE, *roles), asked=asked).leading(depth)
        return [cut.parts[role].shape if role in cut.parts else None for role in roles]

    assert shapes(None, 2) == [(2, 5), (12, 2), (14, 2), (2,), None, None, (5,)]
    assert shapes(None, 3) == shapes(3, 2) == [(3, 5), (12, 3), (14, 3), (3,), (12, 5), (), (5,)]
    assert shapes(3, 4)[3] == (4,)
    odd = Answer({"scores": M.T, "components": np.ones(5), "ratios": np.eye(5)}).leading(2)
    assert (odd.parts["components"].shape, odd.parts["ratios"].shape) == ((5,), (5, 5))


def test_a_law_is_left_out_when_what_it_builds_on_is_missing_or_has_no_variance():
    assert laws(only(WHOLE, "new_scores")) == FORM
    assert laws(Answer({"retained": np.array(0.1)})) == FORM
    assert not laws(Answer({"retained": np.array(0.1)}), "fail")
    line = case_of("line", "", np.outer([0.0, 1, 2, 5], [1, 2, 2]), 2)
    m = Model(line, SVD)
    assert not laws(m.answer(scores=m.T, new_scores=m.Yc @ m.V.T), "fail", line)
    boastful = replace(m.answer(scores=m.T, ratios=[2.0, 0]), captures=0.9)
    assert laws(boastful, "fail", line) == {"captured"}


def test_a_reconstruction_alone_fails_with_a_nan_or_with_fewer_components_than_asked():
    spoiled = Answer({"reconstruction": bumped(M.R, (0, 0), np.nan)}, 3)
    assert "finite" in laws(spoiled, "fail")
    assert laws(Answer({"reconstruction": M.R}, 4), "fail") == {"reconstruction-error"}


def test_an_answer_with_no_width_is_cut_to_a_fair_depth_too():
    for count in (np.array([3.0, 3.0]), np.array(np.nan), np.array(np.inf)):
        answer = Answer({"variances": M.w, "count": count}).leading(2)
        assert (answer.width, len(answer.parts["variances"])) == (None, 2)
