"""How a submission was called and what its outputs were taken to be, in words."""

from collections.abc import Sequence

from refpca.engine.reading import Output, Reading, readable
from refpca.grading.result import ReadingNote
from refpca.reader.source.script import script_of

_DIVIDED = {"n-1": "divisor n − 1", "n": "divisor n", "1": "not divided by n"}
_REQUESTS = {
    "fraction": "k is a fraction of the variance",
    "percent": "k is a percentage of the variance",
    "each": "k is a share that each component must exceed",
}
_FORMS = {"matrix": "an np.matrix", "lists": "lists", "frame": "a DataFrame", "tensor": "a tensor"}
_MAX_LISTED = 12


def describe(reading: Reading) -> ReadingNote:
    call, scaling = reading.call, reading.standardization
    conventions = [f"samples in {'columns' if call.columns else 'rows'}"]
    if scaling.scaling == "sd":
        conventions.append(f"standardized (standard deviation with {_DIVIDED[scaling.divisor]})")
    else:
        conventions.append(
            "scaled to each feature's range" if scaling.scaling == "range" else "not standardized"
        )
    conventions += [_REQUESTS[call.request]] if call.request in _REQUESTS else []
    conventions += [f"data as {_FORMS[call.form]}"] if call.form in _FORMS else []
    conventions += [
        f"written for {size} {what}"
        for size, what in ((call.domain.n, "samples"), (call.width or call.domain.d, "features"))
        if size
    ]
    given = [g for g in call.given if g.kind != "new-rows"]
    conventions += [
        f"{g.expression} is the right {g.role.replace('centered', 'centered data')}" for g in given
    ]
    script = script_of(call)
    setup = f"the data is put in as {', '.join(script.inlets)}" if script else call.setup
    judged = {readable(output.expression) for output in reading.outputs}
    return ReadingNote(
        reading.label,
        setup,
        {output.role: _output(output) for output in reading.outputs if not reading.spot_check},
        conventions,
        [
            name
            for name in dict.fromkeys(map(readable, reading.unjudged))
            if name not in judged and "column_stack" not in name
        ][:_MAX_LISTED],
    )


def not_judged(readings: Sequence[Reading], unused: Sequence[str]) -> list[str]:
    """What a grade does not cover, beyond the values that each reading lists."""
    lines = [*(line for reading in readings for line in reading.ledger.listed), *unused]
    lines = list(dict.fromkeys(map(readable, lines)))
    more = len(lines) - _MAX_LISTED
    return lines[:_MAX_LISTED] + [f"and {more} more"] * (more > 0)


def _output(output: Output) -> str:
    notes = []
    if output.role == "components":
        notes.append("in columns" if output.transposed else "in rows")
    if output.kind == "roots":
        notes.append(
            "singular values"
            if output.divisor == "1"
            else f"standard deviations, {_DIVIDED[output.divisor]}"
        )
    elif output.role in ("variances", "covariance"):
        notes.append(_DIVIDED[output.divisor])
    notes += {
        "loadings": ["loadings"],
        "whitened": ["whitened"],
        "percent": ["percent"],
        "centered": ["centered"],
    }.get(output.kind, [])
    notes += ["cumulative"] * output.cumulative + ["all of them"] * output.full
    notes += [] if output.decimals is None else [f"rounded to {output.decimals} decimals"]
    return readable(output.expression) + (f" ({', '.join(notes)})" if notes else "")
