"""Account for each public member that nobody declared: judge it, recognize it, or doubt it."""

from collections.abc import Collection
from dataclasses import replace

from refpca.checking.libraries.meanings import Meaning, is_true_value, meaning_of
from refpca.checking.libraries.members import Member, on_case, unread_members
from refpca.checking.libraries.target import Target, scaling_of
from refpca.checking.libraries.undeclared import as_adapter_output
from refpca.engine.quantities import Quantity
from refpca.engine.reading import Standardization, renamed

# An attribute that holds scores is not among these: after a batch, it may hold only that batch's.
_JUDGED = ("variances", "standard deviations", "singular values", "ratios", "mean")
_JUDGED_FROM_A_CALL = ("scores", "reconstruction")


def with_members_accounted(
    target: Target, ignored: Collection[str], *, finds_divisor: bool
) -> Target:
    """A member that is an output which the adapter lacks becomes that output. With
    `finds_divisor`, such variances set the divisor."""
    scaling, skipped = scaling_of(target.adapter), [*ignored, *target.inherited]
    members = [each for v in target.variables for each in unread_members(target, v, skipped)]
    given, recognized, doubts = set(target.adapter.outputs), {}, {}
    for member in members:
        meaning = meaning_of(member, scaling)
        quantity, doubt = meaning.exact, meaning.doubt
        if meaning.name and _is_projection(member, meaning.name):
            doubt = _doubt_about_projection(target, member, meaning, scaling)
        if doubt:
            doubts[member.path] = doubt
        elif quantity and (richer := _with_output(target, member, quantity, finds_divisor)):
            target = richer
        elif meaning.name:
            recognized[member.path] = meaning.name
    if "scores" in target.adapter.outputs.keys() - given:  # a method may take those back
        return with_members_accounted(target, ignored, finds_divisor=finds_divisor)
    return replace(target, recognized=recognized, unrecognized=doubts)


def _is_projection(member: Member, name: str) -> bool:
    return name in _JUDGED_FROM_A_CALL and _on_new_rows(member.path) != member.path


def _on_new_rows(source: str) -> str:
    return renamed(source, X="Y")


def _doubt_about_projection(
    target: Target, member: Member, meaning: Meaning, scaling: Standardization
) -> str | None:
    """It may be meant to fit again, so that other numbers are not certain to be a fault."""
    if not (quantity := meaning.exact):
        return f"is not quite the {meaning.name} for the leading k components"
    case = next(iter(member.arrays))
    got = on_case(target, case, _on_new_rows(member.path))
    if got is not None and is_true_value(got, quantity, scaling, case, new_rows=True):
        return None
    return f"gives the {quantity.name} of the training data, but not of new rows"


def _with_output(
    target: Target, member: Member, quantity: Quantity, finds_divisor: bool
) -> Target | None:
    is_projection = _is_projection(member, quantity.name)
    if not (quantity.name in _JUDGED or is_projection) or quantity.divisor == "1":
        return None
    role, text = as_adapter_output(quantity.output(member.path), cut=True)
    if role in target.adapter.outputs:
        return None
    outputs = {**target.adapter.outputs, role: text}
    if is_projection:
        outputs["new_scores" if role == "scores" else "new_reconstruction"] = _on_new_rows(text)
    if role == "variances" and finds_divisor:
        target = target.changed(divisor=quantity.divisor)
    return target.changed(outputs=outputs)
