"""A few calls that show what a library offers, where it declares nothing."""

import re
from collections.abc import Sequence

import numpy as np

from refpca.checking.libraries.adapter import Outputs
from refpca.checking.libraries.command import REFUSAL
from refpca.checking.libraries.target import Target
from refpca.checking.outputs import INVERTING
from refpca.checking.sequences.calls import with_k
from refpca.checking.sequences.source import reading_of
from refpca.checking.sequences.use import Use
from refpca.core.arrays import Numbers
from refpca.engine.reading import Call
from refpca.engine.replies import Crash, Reply
from refpca.spec.cases.named import named_cases
from refpca.spec.laws.answer import SPECTRA, Role
from refpca.spec.laws.tolerance import mismatch, resembles
from refpca.worker.forms import FORMS

_CONTAINERS = {"frame": "frame", "sparse": "csr_matrix"}
CONTAINER_NAMES = {"frame": "DataFrames", "sparse": "sparse input"}


def probe(target: Target, use: Use = Use(), name: str = "plain") -> Reply:  # noqa: B008
    """The use, and then its outputs, on an easy case."""
    case = named_cases()[name]
    reading = reading_of(target.adapter, use, case)
    return target.subject.run(reading.call, case, list(reading.expressions.values()))


def present_outputs(target: Target) -> Outputs:
    """The adapter's outputs that it turns out to have. A command may refuse some counts."""
    outputs = target.adapter.outputs
    for k in (3, 2, 1):
        reply = probe(target, Use(k=k))
        if not (reply.crash and reply.crash.kind == REFUSAL):
            break
    if reply.crash:
        return outputs
    found = zip(outputs.items(), reply.values, strict=True)
    return {role: text for (role, text), value in found if not _is_absent(text, value.crash)}


def with_installed_containers(target: Target) -> Target:
    """Without the containers whose package the subject's Python lacks."""
    for container in sorted(_CONTAINERS.keys() & target.adapter.accepts):
        imports = FORMS[_CONTAINERS[container]].imports
        if crash := target.subject.run(Call("", imports), None, []).crash:
            target = _without(
                target, container, f"{CONTAINER_NAMES[container]}, because of {crash}"
            )
    return target


def with_behaviour_detected(target: Target, default_count: object) -> Target:
    """Detect what it does with a fraction for k, with no k, when pickled and with a NaN."""
    target = _with_loadings(_without_constants(target))
    if "fraction" in target.adapter.accepts:
        sizes = {sum(map(np.size, _arrays(probe(target, Use(k=share))))) for share in (0.3, 0.95)}
        if len(sizes) == 1:
            target = _without(
                target, "fraction", "a fraction for k, which it does not seem to take"
            )
    if _takes_mle(target):
        target = target.changed(accepts=[*target.adapter.accepts, "mle"])
    if default_count is None:
        target = _with_default_k(target)
    elif as_count(default_count):
        target = target.changed(default_k=default_count)
    if "save" in (methods := target.adapter.methods):
        crash = probe(target, Use(("fit", "save"))).crash
        if crash and not probe(target).crash and re.search("(?i)pickl|local object", str(crash)):
            left = {name: code for name, code in methods.items() if name != "save"}
            target = target.changed(f"a saved model, because of {crash}", methods=left)
    spoiled = _arrays(probe(target.changed(missing="drop-rows"), Use(nan=True)))
    whole = _arrays(probe(target, Use(only=Use(nan=True).roles(target.adapter))))
    if spoiled and len(spoiled) == len(whole) and all(map(resembles, spoiled, whole)):
        target = target.changed(missing="drop-rows")
    return target


def with_containers_detected(target: Target) -> Target:
    """An undeclared subject may refuse DataFrames and sparse input, but wrong numbers count."""
    for container, form in _CONTAINERS.items():
        if container in target.adapter.accepts:
            plain = tuple(role for role in target.adapter.outputs if role not in INVERTING)
            reply = probe(target, Use(form=form, only=plain))
            if reply.crash or any(value.crash for value in reply.values):
                reason = f"{CONTAINER_NAMES[container]}, which it does not seem to take"
                target = _without(target, container, reason)
            else:
                target = target.changed(refuses=(*target.adapter.refuses, container))
    return target


def as_count(default: object) -> int | None:
    return default if type(default) is int and default > 0 else None


def _takes_mle(target: Target) -> bool:
    """Whether it answers for k = "mle", and not as it does for any other word."""
    case, outputs = named_cases()["duplicate-column"], list(target.adapter.outputs.values())

    def shapes(word: str) -> list[tuple[int, ...]]:
        reply = target.subject.run(Call("", with_k(target.adapter.fit, word)), case, outputs)
        return [array.shape for array in _arrays(reply)]

    return shapes("mle") not in ([], shapes("no such rule"))


def _with_default_k(target: Target) -> Target:
    """A default of None means all components, unless it keeps few on wine, where one of 13 holds
    nearly all the variance. Then it chooses k by a rule of its own."""
    trying = target.changed(default_k="all")
    if not Use(k="default").is_possible(trying.adapter, named_cases()["wine"]):
        return target.changed("a call with no k")
    default, most = (probe(trying, Use(k=k), "wine") for k in ("default", 12))
    if default.crash and default.crash.deliberate:
        return target.changed(f"a call with no k, which it refuses with {default.crash}")
    sizes = [sum(map(np.size, _arrays(reply))) for reply in (default, most)]
    return trying if default.crash or sizes[0] >= sizes[1] else target.changed(default_k="own")


def _without_constants(target: Target) -> Target:
    """Drop a detected spectrum that is the same for all data, such as a vector of weights."""
    outputs = target.adapter.outputs
    for role in outputs.keys() & SPECTRA:
        if "explained_variance" in outputs[role] or not target.adapter.methods:
            continue
        one, other = (
            _arrays(probe(target, Use(k=2, only=(role,)), n)) for n in ("plain", "square")
        )
        if one and other and np.array_equal(one[0], other[0]):
            left = {name: text for name, text in target.adapter.outputs.items() if name != role}
            target = target.changed(outputs=left)
    return target


def _with_loadings(target: Target) -> Target:
    """Judge `loadings_` as the components times their standard deviations, unless it has another
    usual meaning: unit vectors, correlations with the features, or components times singular
    values."""
    adapter, case = target.adapter, named_cases()["plain"]
    if not adapter.methods or "components" not in adapter.outputs:
        return target
    for text in ("np.transpose(model.loadings_)", "model.loadings_"):
        outputs: dict[Role, str] = {**adapter.outputs, "loadings": text}
        arrays = _arrays(probe(target.changed(outputs=outputs), Use(only=("loadings",))))
        if not arrays or arrays[0].shape != (case.k, case.X.shape[1]):
            continue
        centered = case.X - case.X.mean(axis=0)
        _, s, Vt = np.linalg.svd(centered, full_matrices=False)
        scaled = (Vt * s[:, None])[: case.k]
        others = [Vt[: case.k], scaled]
        others += [] if adapter.standardize else [scaled / np.linalg.norm(centered, axis=0)]
        is_other = any(mismatch(np.abs(arrays[0]), np.abs(each)) < 0.1 for each in others)
        return target if is_other or adapter.standardize else target.changed(outputs=outputs)
    return target


def _without(target: Target, what: str, unjudged: str) -> Target:
    return target.changed(unjudged, accepts=[e for e in target.adapter.accepts if e != what])


def _arrays(reply: Reply) -> Sequence[Numbers]:
    return [array for value in reply.values for array in value.arrays.values()]


def _is_absent(expression: str, crash: Crash | None) -> bool:
    """An output that is there and fails, if only on a misspelt attribute, is a fault to report."""
    if crash is None:
        return False
    missing = crash.message.partition("has no attribute")[2] or crash.message
    name = missing.partition("'")[2].partition("'")[0]
    is_own = f"model.{name}" == expression or f"[{name!r}]" in expression
    is_unset = crash.message == "it is None" and "(" not in expression
    is_missing = crash.kind in ("AttributeError", "KeyError") and is_own
    return is_missing or is_unset or crash.kind == "NotImplementedError"
