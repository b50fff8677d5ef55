"""The suite grows by editions, so that `diff` can tell a new check from a new fault."""

from collections.abc import Set

from refpca.checking.examiner import Run
from refpca.checking.outputs import INPUT, INVERTING, TWINS
from refpca.spec.laws.checks import LAWS
from refpca.spec.laws.law import Check

FIRST, CURRENT = 1, 2
_NEW_OUTPUTS = {*INVERTING, *TWINS, "loadings", "new_reconstruction"}
_NEW_FOR_APPROXIMATIONS = ("noise-variance", "model-covariance", "consistent")
# The only outputs that the first edition read when it asked for a smaller k.
_NESTED = {"components", "variances", "singular_values", "ratios", "scores", "call", INPUT}


def of_check(law: str, check: Check, outputs: Set[str], run: Run) -> int:
    """The first edition that would report this failed check of these outputs under `law`."""
    answer = run.outcome.answer
    is_new = (
        outputs <= _NEW_OUTPUTS
        or (answer and answer.captures and check.law in _NEW_FOR_APPROXIMATIONS)
        or (law in LAWS and check.law not in (law, "runs", "shapes"))
        or (law == "nested" and not outputs & _NESTED)
    )
    return CURRENT if is_new else FIRST
