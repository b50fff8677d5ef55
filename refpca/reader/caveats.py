"""What in its source may make a right PCA fail on refpca's test data."""

from collections.abc import Iterator, Sequence

from refpca.engine.decide import Doubt, Ledger
from refpca.reader import names
from refpca.reader.entries import Entry, Source
from refpca.reader.finding import Finding
from refpca.reader.unused import entries_run_by

_DRAWS = {"randn", "normal", "standard_normal"}


def with_caveats(source: Source, finding: Finding) -> Finding:
    """The same, but a failure that no known mistakes reproduce is for review."""
    reasons = _caveats(entries_run_by(source, [finding]), finding)
    return finding.noting(Ledger(assumed=tuple(Doubt(each, "reading.call") for each in reasons)))


def _caveats(entries: Sequence[Entry], finding: Finding) -> Iterator[str]:
    words = set[str]().union(*(entry.work.calls | entry.work.attributes for entry in entries))
    parameters = [parameter for entry in entries for parameter in entry.parameters]
    # Standardizing divides the data too, and a slip in that is the code's own.
    may_be_other_data = not (finding.trial.passes or words & {"std", "var", "ptp"})
    loops = any(facts.loops for entry in entries for facts in entry.work.facts)
    for p in parameters:
        if may_be_other_data and p.is_array and "altered" in p.uses and p.meaning in ("data", None):
            yield f"the code changes {p.name} first, so its PCA is of other data"
        if loops and names.says_step_size(p.name) and not words & {"eig", "eigh", "svd"}:
            yield f"the code learns with the step size {p.name}, which may not suit the test data"
    if words & _DRAWS and {"qr", "svd"} <= words:
        yield "the code is a randomized PCA, which only comes near the components"
    if words & {"clip", "uint8"} and any(r.output("reconstruction") for r in finding.readings):
        yield "the code turns its reconstruction into pixels, which test data are not"
