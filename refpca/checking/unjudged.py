"""All that a library offers, and that its check did not try or could not judge."""

import re
from collections.abc import Iterator, Sequence

from refpca.checking.findings import Finding
from refpca.checking.libraries.target import Target
from refpca.checking.sequences.source import reading_of
from refpca.checking.sequences.use import Use
from refpca.engine.replies import Crash
from refpca.reports.wording import some_of
from refpca.spec.cases.named import named_cases
from refpca.spec.laws.checks import LAWS
from refpca.worker.forms import FORMS

# scikit-learn gives every estimator these, which have nothing to do with its PCA.
_PLUMBING = re.compile(r"[gs]et_params|get_metadata_routing|set_\w+_request")


def not_judged(target: Target, findings: Sequence[Finding], *, core: bool) -> list[str]:
    offered = list(_members(target))
    # The reader names what it has seen of the same model, less completely.
    read = [each for each in target.unjudged if not (offered and each.startswith("model."))]
    calls = ["every call but a plain fit"] if core else list(_calls(target))
    return list(dict.fromkeys([*read, *offered, *calls, *_inputs(findings), *_laws(findings)]))


def _members(target: Target) -> Iterator[str]:
    """Those of the `model` that a plain fit leaves."""
    adapter, case = target.adapter, named_cases()["plain"]
    reading = reading_of(adapter, Use(), case)
    data = f"X = Y = {FORMS['array'].source.format(case.X.tolist())}\nk = 2"
    found = target.subject.ask("offers", "model", setup=f"{data}\n{reading.call.setup}")
    if isinstance(found, Crash):
        return
    sources = [adapter.fit, *adapter.outputs.values(), *adapter.methods.values()]
    used = set(re.findall(r"\w+", " ".join([*sources, *adapter.features.values()])))
    for member in found["members"]:
        if member not in used and not _PLUMBING.fullmatch(member):
            yield f"model.{member}"
    given = re.findall(r"(\w+)=(?:k\b|True)", " ".join(sources))
    if options := [name for name in found["options"] if name not in given]:
        yield f"other values of the options {', '.join(options)}"


def _calls(target: Target) -> Iterator[str]:
    adapter = target.adapter
    said = " ".join(target.unjudged)
    for container, name in (("frame", "DataFrames"), ("sparse", "sparse input")):
        if container not in adapter.accepts and name not in said:
            yield f"{name}, which it does not declare"
    if adapter.missing == "impute":
        yield "the missing values that it fills in"
    if adapter.features and not adapter.methods:
        yield "its features together, and a saved model, which need the adapter's methods"


def _inputs(findings: Sequence[Finding]) -> Iterator[str]:
    """Refused ones, by the refusal's words."""
    refused: dict[str, tuple[str, list[str]]] = {}
    for finding in findings:
        for check in finding.checks:
            if (check.law, check.status) == ("runs", "unchecked") and check.reason:
                name = check.case if finding.law == "runs" else f"{finding.law}/{check.case}"
                gist = re.sub(r"[-\d.e]*\d", "", check.reason)
                names = refused.setdefault(gist, (check.reason, []))[1]
                names += [name] * (name not in names)
    for reason, names in refused.values():
        yield f"{some_of(names, 3)} ({' '.join(reason.split())})"


def _laws(findings: Sequence[Finding]) -> Iterator[str]:
    """Those that could not tell on any case, and those that only gave advice for some reason."""
    told = {f.law for f in findings if any(check.status != "unchecked" for check in f.checks)}
    for law in dict.fromkeys(f.law for f in findings if f.law in LAWS and f.law not in told):
        yield f"the law {law}, which could not tell on any case"
    for finding in findings:
        for check in finding.checks:
            if check.status == "advice" and check.reason:
                yield f"the law {finding.law} ({check.reason})"
