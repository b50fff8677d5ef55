from dataclasses import replace

import numpy as np
import pytest

from refpca.spec.cases.classroom import Domain, suite
from refpca.spec.cases.named import named_cases
from refpca.spec.laws.answer import Answer, Share
from refpca.spec.laws.checks import LAWS, checks_of
from refpca.spec.laws.tolerance import CLASSROOM, LEVELS, fair_depth
from refpca.spec.laws.truth import truth_of
from refpca.spec.mistakes.catalogue import MISTAKES
from refpca.spec.mistakes.textbook import Textbook, falling, real_eig
from tests.support import failures, only, solver_answer

CASES = named_cases()
PLAIN = CASES["plain"]
PARTIAL = [("scores", "new_scores"), ("reconstruction",), ("components",)]


def failing(answer, case=PLAIN, level=CLASSROOM):
    return {check.law for check in failures(checks_of(answer, truth_of(case), level))}


def changed(answer, **parts):
    return replace(answer, parts=answer.parts | parts)


def test_every_law_is_failed_by_some_wrong_pca():
    answers = [mistake.variant.answer(PLAIN) for mistake in MISTAKES.values() if mistake.variant]
    answers += [only(a, *roles) for a in answers if "scores" in a.parts for roles in PARTIAL]
    right = Textbook().answer(PLAIN)
    answers += [
        changed(right, mean=np.zeros(5)),
        changed(right, scores=right.parts["scores"] * np.nan),
        replace(right, asked=Share(0.5)),
        Answer({}),
        replace(right, real=False),
        replace(changed(right, components=-truth_of(PLAIN).components[:3]), signs="largest"),
        replace(changed(right, components=truth_of(PLAIN).components[2:]), captures=0.9),
        changed(right, singular_values=np.ones(3), noise_variance=np.ones(())),
        changed(right, model_covariance=np.eye(5), whitened=right.parts["scores"]),
        changed(right, fit_scores=-right.parts["scores"], twin_scores=-right.parts["scores"]),
        changed(right, loadings=right.parts["components"], new_reconstruction=PLAIN.new_rows),
        changed(right, precision=np.eye(5), log_likelihood=np.zeros(22)),
        changed(right, mean_log_likelihood=np.zeros(())),
        replace(changed(right, singular_values=np.ones(3)), captures=0.9),
    ]
    # At the classroom's level, rounding could make this model's covariance singular.
    of_density = (failing(answer, level=LEVELS["float32"]) for answer in answers[-3:-1])
    assert set().union(*map(failing, answers), *of_density) == set(LAWS)


@pytest.mark.parametrize("level", LEVELS.values(), ids=LEVELS)
def test_the_textbook_pca_passes_whole_and_in_part(level):
    for case in suite(0, Domain()).ordinary:
        answer = Textbook().answer(case)
        for each in (answer, *(only(answer, *roles) for roles in PARTIAL)):
            checks = checks_of(each, truth_of(case), level)
            assert {check.status for check in checks} == {"pass"}, case.name


def test_any_rotation_inside_a_tie_passes_and_one_across_a_gap_fails():
    case = CASES["tie"]
    V = solver_answer(case, "svd").parts["components"]
    turn = np.array([[0.6, 0.8], [-0.8, 0.6]])
    inside, across = np.vstack([V[:1], turn @ V[1:]]), np.vstack([turn @ V[:2], V[2:]])
    assert not failing(Answer({"components": inside}), case, LEVELS["svd"])
    assert failing(Answer({"components": across}), case) == {"directions"}


def test_a_component_that_strays_into_wide_data_null_space_fails():
    case = CASES["wide"]
    V = solver_answer(case, "svd").parts["components"].copy()
    V[0] = 0.8 * V[0] + 0.6 * np.linalg.svd(truth_of(case).components)[2][-1]
    assert failing(Answer({"components": V}), case) == {"directions"}


def test_plain_eig_is_not_orthonormal_on_a_tie():
    answer = Textbook(eigenpairs=lambda C: falling(*real_eig(C))).answer(CASES["tie"])
    assert "orthonormal" in failing(answer, CASES["tie"])


@pytest.mark.parametrize(
    ("error", "met"),
    [
        (1e-12, "covariance float32 classroom"),
        (1e-6, "float32 classroom"),
        (1e-3, "classroom"),
        (1e-2, ""),
    ],
)
def test_each_level_allows_more_than_the_last(error, met):
    answer = only(solver_answer(PLAIN, "svd"), "variances")
    off = changed(answer, variances=answer.parts["variances"] * (1 + error))
    assert [name for name, level in LEVELS.items() if not failing(off, level=level)] == met.split()


def test_rounding_is_allowed_for_only_when_it_is_declared():
    answer = solver_answer(PLAIN, "svd")
    rounded = Answer({role: part.round(4) for role, part in answer.parts.items()}, PLAIN.k)
    assert failing(rounded, level=LEVELS["svd"])
    declared = replace(rounded, rounding=dict.fromkeys(rounded.parts, 1e-4))
    assert not failing(declared, level=LEVELS["svd"])
    assert failing(changed(declared, mean=declared.parts["mean"] + 3e-4), level=LEVELS["svd"])


def test_a_bound_too_wide_to_say_anything_is_unchecked():
    case = CASES["plain-shifted-1e9"]
    checks = checks_of(only(solver_answer(case, "svd"), "variances"), truth_of(case), CLASSROOM)
    assert {c.law: c.status for c in checks}["variances"] == "unchecked"
    assert fair_depth(truth_of(case), CLASSROOM) == 0


def test_a_pass_records_which_components_it_resolved():
    def resolved(name):
        checks = checks_of(solver_answer(CASES[name], "svd"), truth_of(CASES[name]), CLASSROOM)
        return next(check.resolved for check in checks if check.law == "directions")

    assert resolved("plain") == (0, 1, 2)
    assert resolved("tie") == (0,)


def test_a_fraction_on_the_boundary_may_go_either_way():
    boundary = Share(float(truth_of(PLAIN).ratios[:2].sum()))
    V = truth_of(PLAIN).components
    passes = [k for k in range(1, 6) if not failing(Answer({"components": V[:k]}, boundary))]
    assert passes == [2, 3]


def test_a_reconstruction_on_a_slightly_turned_plane_fails():
    truth = truth_of(PLAIN)
    V = truth.components[:3].copy()
    V[2] = np.cos(0.05) * V[2] + np.sin(0.05) * truth.components[3]
    rebuilt = (PLAIN.X - truth.mean) @ V.T @ V + truth.mean
    assert failing(Answer({"reconstruction": rebuilt}, 3)) == {"reconstruction-residual"}
