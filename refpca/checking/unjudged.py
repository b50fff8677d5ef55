"""All that a library offers, and that its check did not try or could not judge."""

import re
from collections.abc import Iterator, Sequence

from refpca.checking.findings import Finding
from refpca.checking.libraries.adapter import source_of
from refpca.checking.libraries.members import is_among, offered
from refpca.checking.libraries.probes import CONTAINER_NAMES
from refpca.checking.libraries.target import Target
from refpca.checking.phrases import cases_text, law_text, traits_text
from refpca.checking.warned import without_numbers
from refpca.checking.ways import WAYS
from refpca.spec.cases.library import family_of
from refpca.spec.laws.checks import LAWS


def not_judged(target: Target, findings: Sequence[Finding], *, core: bool) -> list[str]:
    members, options = offered(target, "model")
    source = source_of(target.adapter)
    # For a model, the reader's own list is a part of this one, with private members besides.
    noted = [each for each in target.unjudged if not (members and each.startswith("model."))]
    unread = [
        each for each in (*noted, *members) if not is_among(each, [source, *target.recognized])
    ]
    unread += [path for path in target.unrecognized if path.partition("(")[0] not in unread]
    varied = re.findall(r"(\w+)=(?:k\b|True)", source)
    if fixed := [name for name in options if name not in varied]:
        unread.append(f"other values of {', '.join(fixed)} in its constructor")
    calls = ["every call but a plain fit"] if core else list(_calls(target))
    return list(dict.fromkeys([*unread, *calls, *_inputs(findings), *_laws(findings)]))


def _calls(target: Target) -> Iterator[str]:
    adapter = target.adapter
    said = " ".join(target.unjudged)
    for container, name in CONTAINER_NAMES.items():
        if container not in adapter.accepts and name not in said:
            yield f"{name}, which it does not declare"
    if adapter.missing == "impute":
        yield "the missing values that it fills in"
    if adapter.features and not adapter.methods:
        yield "its features together, and a saved model, which need the adapter's methods"


def _inputs(findings: Sequence[Finding]) -> Iterator[str]:
    """The inputs that it refused, or that have no right answer, grouped by the reason."""
    refused: dict[str, tuple[str, list[Finding]]] = {}
    for finding in findings:
        for check in finding.checks:
            if (check.law, check.status) == ("runs", "unchecked") and check.reason:
                refused.setdefault(without_numbers(check.reason), (check.reason, []))[1].append(
                    finding
                )
    for reason, group in refused.values():
        families = {each.case.name: family_of(each.case) for each in group}
        # A way is named only where the reason holds for no other.
        ways = {WAYS[each.law].trait if each.law in WAYS else "" for each in group}
        how = traits_text(ways) if len(ways) == 1 else ", in some calls"
        yield f"{cases_text(families, families)}{how}: {' '.join(reason.split())}"


def _laws(findings: Sequence[Finding]) -> Iterator[str]:
    """The laws that could not tell on any case, and those whose failure was only advice."""
    told = {f.law for f in findings if any(check.status != "unchecked" for check in f.checks)}
    for law in dict.fromkeys(f.law for f in findings if f.law in LAWS and f.law not in told):
        yield f"{law_text(law)}, which could not tell on any case"
    for finding in findings:
        for check in finding.checks:
            if check.status == "advice" and check.reason:
                yield f"{law_text(finding.law)}: {check.reason}"
