import json
from decimal import Decimal
from fractions import Fraction
from unittest.mock import Mock

import numpy as np
import pytest

from refpca import InputError
from refpca.analysis import limits, solution
from refpca.solvers import SOLVERS
from tests.support import ROOT, command

IRIS, WINE = (ROOT / "refpca/cases/data" / name for name in ("iris.csv", "wine.csv"))
TIED = "a,b,c\n3,0,0\n-3,0,0\n0,1,0\n0,-1,0\n0,0,1\n0,0,-1\n"


def golden(kind):
    return json.loads((ROOT / f"golden/iris-fisher-{kind}.json").read_text())


def test_the_command_prints_the_variances_and_the_loadings_by_name():
    run = command("solve", IRIS, "-k", "2")
    words = [line.split() for line in run.stdout.splitlines()]
    assert (run.returncode, run.stderr) == (0, "")
    assert ["PC2", "0.242671", "0.053066", "0.977685"] in words
    assert ["sepal_width", "-0.084523", "0.730161"] in words
    assert "Used 150 rows and 4 columns" in run.stdout
    assert "Left out 1 column: species (text)." in run.stdout


def test_unreadable_input_is_one_line_and_status_2(tmp_path):
    (tmp_path / "t.csv").write_text('a,"b\nc"\n1,2\n3,"4\n\x1b[2J"\n5,6\n')
    run = command("solve", tmp_path / "t.csv", "--json")
    assert (run.returncode, run.stdout) == (2, "")
    (line,) = run.stderr.splitlines()
    assert r"line 4, b c: '4\n\x1b[2J' is not a number" in line


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_gives_the_golden_values(solved, solver, monkeypatch):
    monkeypatch.setattr(solution, "decompose", decompose := Mock(wraps=solution.decompose))
    found, true = solved(IRIS, "--solver", solver, "--scale"), golden("standardized")
    assert solver in decompose.call_args.args[1:]
    assert (found["format"], found["n_samples"], found["features"]) == (1, 150, true["features"])
    for key in ("mean", "scale", "variances", "ratios", "singular_values", "components"):
        assert np.array(found[key]).dtype.kind == "U"
        np.testing.assert_allclose(np.array(found[key], float), np.array(true[key], float), 1e-10)


@pytest.mark.parametrize(("k", "count"), [("3", 3), ("0.95", 2), ("elbow", 1)])
@pytest.mark.parametrize("how", [(), ("--digits", 5), ("--solver", "randomized")])
def test_k_is_a_count_a_share_or_the_elbow(solved, k, count, how):
    assert len(solved(IRIS, "-k", k, *how)["components"]) == count


@pytest.mark.parametrize("digits", [1, 7, 40])
@pytest.mark.parametrize("kind", ["raw", "standardized"])
def test_radii_hold_for_the_printed_strings_and_are_within_the_last_digit(solved, digits, kind):
    found = solved(IRIS, "--digits", digits, *["--scale"] * (kind != "raw"))
    true = golden(kind)
    true["cumulative_ratios"] = np.cumsum(list(map(Fraction, true["ratios"])))
    golden_rounding = Fraction(1, 10**48)
    for key in ("mean", "scale", "variances", "ratios", "cumulative_ratios", "singular_values"):
        radii = found[key.removesuffix("s") + "_radii"]
        for text, radius, right in zip(found[key], radii, true[key], strict=True):
            assert abs(Fraction(text) - Fraction(right)) <= Fraction(radius) + golden_rounding
            _, shown, exponent = Decimal(text).as_tuple()
            assert len(shown) == digits
            assert Fraction(radius) < Fraction(10) ** exponent
    for row, radius, rights in zip(
        found["components"], found["component_radii"], true["components"], strict=True
    ):
        errors = [abs(Fraction(a) - Fraction(b)) for a, b in zip(row, rights, strict=True)]
        assert max(errors) <= Fraction(radius) < Fraction(1, 10**digits)


def test_digits_takes_decimals_that_float64_cannot_hold(solved, tmp_path):
    text = "a,b\n" + "".join(f"1{'0' * 20}.{i},{j}\n" for i, j in [(1, 0), (3, 0), (2, 0)])
    found = solved(text, "--digits", 30, "--out", tmp_path)
    assert (list(map(Fraction, found["variances"])), found["rank"]) == ([Fraction(1, 100), 0], 1)
    scores = np.loadtxt(tmp_path / "scores.csv", delimiter=",", skiprows=1, encoding="utf-8")
    np.testing.assert_allclose(scores[:, 1], [-0.1, 0.1, 0], atol=1e-16)


def test_an_arrays_long_integers_are_certified_exactly(solved):
    X = np.array([[2**62 + 1, -(2**63)], [2**62 + 3, -(2**63)], [2**62 + 2, -(2**63)]])
    found = solved(X, "--digits", 20)
    assert list(map(Fraction, found["variances"])) == [1, 0]
    assert "No variance in column 2:" in found["warnings"][0]


def test_the_comparison_shows_what_forming_the_covariance_costs(solved):
    rng = np.random.default_rng(0)
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    found = solved(rng.normal(size=(20, 3)) * [1, 1e-2, 1e-6] @ turn, "--compare")
    last = {each["solver"]: each["variance_digits"][-1] for each in found["comparison"]}
    assert list(last) == ["eig", "eigh", "svd", "power", "mpmath"]
    assert max(last["eig"], last["eigh"], last["power"]) < 8 < last["svd"] < 15 <= last["mpmath"]


@pytest.mark.parametrize("text", [TIED, "a,b,c,d\n1,2,3,5\n2,7,1,8\n"])
def test_the_comparison_does_not_count_an_arbitrary_direction_as_wrong(solved, text):
    comparison = solved(text, "--compare")["comparison"]
    assert comparison
    for each in comparison:
        assert min(*each["variance_digits"], *each["component_digits"]) >= 14


def test_a_solver_past_its_limit_is_skipped_or_refused(solve):
    X = np.random.default_rng(0).normal(size=(3, 65))
    assert "Skipped mpmath: it takes at most 64 columns" in solve(X, "--compare").out
    with pytest.raises(InputError, match="too large for the solver mpmath"):
        solve(X, "--solver", "mpmath")
    assert limits.too_large("incremental", 10**10, 50) is None


def test_a_proof_that_is_too_large_is_refused_before_any_work(solve, monkeypatch):
    monkeypatch.setattr(solution, "spread_of", lambda *_: pytest.fail("it read the data"))
    with pytest.raises(InputError, match="too many to certify to 5000 digits"):
        solve(np.eye(1000, dtype=bool), "--digits", 5000)


def test_scales_that_differ_are_warned_of_unless_they_are_scaled(solved):
    (warning,) = solved(WINE, "--label", "cultivar")["warnings"]
    assert "proline is 315, and that of nonflavanoid_phenols is 0.124" in warning
    assert solved(WINE, "--label", "cultivar", "--scale")["warnings"] == []


@pytest.mark.parametrize("how", [(), ("--digits", 20), ("--solver", "eigh")])
def test_a_tie_is_warned_of_only_where_it_touches_a_kept_component(solved, how):
    assert "Tied variances: PC2 and PC3." in solved(TIED, *how)["warnings"][0]
    assert "PC2 and PC3 (k = 2 cuts through them)" in solved(TIED, "-k", 2, *how)["warnings"][0]
    assert solved(TIED, "-k", 1, *how)["warnings"] == []
    near = TIED.replace("0,1,0", "0,1.00001,0")
    assert "within 0.1% of each other: PC2 and PC3" in solved(near, *how)["warnings"][0]
    assert "in PC2. Directions with none" in solved("a,b,c\n1,2,3\n2,5,1\n", *how)["warnings"][0]


def test_an_offset_alone_makes_no_tie(solved):
    X = np.random.default_rng(0).normal(size=(50_000, 3)) * [3, 2, 1] + 1e9
    assert solved(X)["warnings"] == []


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TIED, ["-k", "4"], "-k 4 is too many"),
        *((TIED, ["-k", k], "-k must be") for k in ("0", "-1", "1.5", "nan", "two")),
        *((TIED, ["--digits", n], "--digits must be") for n in ("0", "1000000", "many")),
        (TIED, ["--solver", "qr"], "no solver 'qr'"),
        (TIED, ["--sheet", "1"], "--sheet is for xlsx"),
        ("a,b\n1,2\n", [], "at least 2 rows"),
        ("a,b\n1,0.1\n3,0.1\n2,0.1\n", ["--scale"], "--exclude b"),
        ("a,b\n1,-1e308\n3,1e308\n", [], "the range of b"),
    ],
)
def test_a_wrong_call_names_its_cause(solve, text, options, message):
    with pytest.raises(InputError, match=message):
        solve(text, *options)


@pytest.mark.parametrize("as_npy", [False, True])
def test_nanosecond_timestamps_keep_their_spread(solved, as_npy):
    X = np.array([[0, 1], [100, 3], [20, 2], [70, 9]]) + np.array([17 * 10**17, 0])
    found = solved(X if as_npy else "t,x\n" + "".join(f"{t},{x}\n" for t, x in X))
    np.testing.assert_allclose(np.array(found["variances"], float), [2095.2047751, 9.37855824])
    assert [each.split(":")[0] for each in found["warnings"]] == ["The scales differ"]


def test_cells_too_small_for_float64_are_not_called_constant(solved):
    text = "t,x\n1e-400,1\n3e-400,3\n7e-400,2\n"
    with pytest.raises(InputError, match=r"float64 cannot hold the values of t.*--digits"):
        solved(text)
    found = solved(text, "--digits", 3)
    assert (found["rank"], found["variances"][1], found["warnings"]) == (2, "8.33e-800", [])


def test_a_share_may_be_given_in_percent(solved):
    text = "a,b\n2,0\n-2,0\n0,1\n0,-1\n"  # the first component holds 80%
    assert [len(solved(text, "-k", k)["variances"]) for k in ("79%", "81%")] == [1, 2]
