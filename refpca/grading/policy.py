"""What an assignment asks beyond being right: own work, no banned calls, certain outputs."""

from collections.abc import Sequence
from typing import TypeAlias

from refpca.grading.examine import Examination
from refpca.grading.feedback.wording import output_name
from refpca.grading.rules import Rules
from refpca.grading.score import PART_OF
from refpca.spec.laws.law import Check
from refpca.spec.mistakes.stages import Part
from refpca.worker.ready_made import is_ready_made

OWN_WORK = "own-work"
ALIASES = {"np": "numpy", "pd": "pandas", "sp": "scipy"}
_DIVISORS = {"n-1": "n − 1", "n": "n", "1": "1"}

#: For each way in which a policy is broken: the part that loses its points, and a sentence.
Reasons: TypeAlias = list[tuple[Part, str]]


def policies_on(examinations: Sequence[Examination], rules: Rules) -> dict[str, Reasons]:
    """Each policy that the assignment has, with the reasons why it is broken, if it is."""
    wanted = rules.conventions
    # An option may ask for another convention, or for a library's solver to compare with.
    examinations = [each for each in examinations if not each.reading.option]
    in_force = {
        OWN_WORK: True,
        "banned-calls": rules.banned,
        "required-outputs": rules.required,
        "conventions": wanted.divisor or wanted.standardize is not None or rules.reading.whitened,
    }
    return {name: POLICIES[name](examinations, rules) for name in POLICIES if in_force[name]}


def check_of(policy: str, reasons: Reasons) -> Check:
    said = " ".join(sentence for _, sentence in reasons)
    return Check(policy, "all", "fail" if reasons else "pass", reason=said or None)


def _own_work(examinations: Sequence[Examination], rules: Rules) -> Reasons:
    """The graded call does not run a library's PCA."""
    library = next(filter(is_ready_made, _calls_in(examinations)), None)
    if library is None or "ready-made-pca" in rules.allowed:
        return []
    return [("policy", f"It runs the PCA in {_public(library).rpartition('.')[0]}.")]


def _banned_calls(examinations: Sequence[Examination], rules: Rules) -> Reasons:
    """The graded call uses none of the functions that the assignment bans."""
    calls = _calls_in(examinations)
    used = [name for name in rules.banned if any(_is_call_to(call, name) for call in calls)]
    return [("policy", f"It calls {name}, which the assignment bans.") for name in used]


def _required_outputs(examinations: Sequence[Examination], rules: Rules) -> Reasons:
    """The submission gives every output and step that the assignment requires."""
    given = {role for each in examinations for role in each.reading.expressions}
    if any(each.reading.call.request not in ("count", "own") for each in examinations):
        given.add("count")  # it chooses k from a share
    kinds = {(o.role, o.kind) for each in examinations for o in each.reading.outputs}
    if "scores" in rules.reading.steps and ("reconstruction", "centered") in kinds:
        given.add("scores")  # a step may project within the data's own space
    sentence = "The assignment asks for the {}, which your code neither returns nor stores."
    return [
        (PART_OF.get(role, "interface"), sentence.format(output_name(role)))
        for role in rules.required
        if role not in given
    ]


def _conventions(examinations: Sequence[Examination], rules: Rules) -> Reasons:
    """The submission keeps to the conventions that the assignment fixes."""
    wanted, readings = rules.conventions, [each.reading for each in examinations]
    reasons: Reasons = []
    standardizes = any(reading.standardization.scaling != "none" for reading in readings)
    if wanted.standardize not in (None, standardizes):
        asked = "to be standardized" if wanted.standardize else "not to be standardized"
        reasons.append(("centering", f"The assignment asks for the features {asked}."))
    kinds = {o.kind for reading in readings for o in reading.outputs if o.role == "scores"}
    right = not any(each.failed for each in examinations)
    if rules.reading.whitened and right and kinds and "whitened" not in kinds:
        reasons.append(("projection", "The assignment asks for whitened scores."))
    # Singular values have no divisor, and a wrong factor is already a mistake.
    divided = [
        output
        for each in examinations
        if not each.failed and each.reading.standardization.scaling == "none"
        for output in each.reading.outputs
        if output.role in ("variances", "covariance") and output.kind == "plain"
    ]
    other = next((output for output in divided if output.divisor != wanted.divisor), None)
    if wanted.divisor and other:
        found, asked = _DIVISORS[other.divisor], _DIVISORS[wanted.divisor]
        sentence = f"The assignment asks for the {other.role} with divisor {asked}, not {found}."
        reasons.append(("variances", sentence))
    return reasons


#: Each function's docstring is its policy's statement.
POLICIES = {
    OWN_WORK: _own_work,
    "banned-calls": _banned_calls,
    "required-outputs": _required_outputs,
    "conventions": _conventions,
}


def _calls_in(examinations: Sequence[Examination]) -> list[str]:
    return sorted({call for each in examinations for o in each.outcomes for call in o.calls})


def _public(call: str) -> str:
    """`numpy.linalg._linalg.svd` as people write it: without private or repeated modules."""
    parts = [part for part in call.split(".")[:-1] if not part.startswith("_")]
    return ".".join([*dict.fromkeys(parts), call.rpartition(".")[2]])


def _is_call_to(call: str, banned: str) -> bool:
    """`banned` is a function such as `np.linalg.svd`, a package, or a bare name."""
    first, *rest = banned.split(".")
    wanted, called = [ALIASES.get(first, first), *rest], _public(call).split(".")
    if called[: len(wanted)] == wanted:
        return True
    # A function may be defined deeper in its package than the name that it is known by.
    return called[-1] == wanted[-1] and called[: len(wanted) - 1] == wanted[:-1]
