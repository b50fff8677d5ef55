"""From a call's behaviour on the probes to a reading of it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from refpca.engine.decide import Ledger
from refpca.engine.reading import Output, Reading
from refpca.reader.behaviour import Behaviour, Value
from refpca.reader.meaning.components import read_components
from refpca.reader.meaning.projections import prefer_right_scores, read_reconstruction, read_scores
from refpca.reader.meaning.shown import Context, Draft, Shown
from refpca.reader.meaning.standardization import standardization_of
from refpca.reader.meaning.statistics import read_moments, read_numbers, read_spectra

# Working values. They are judged only in a step whose job they are.
_INTERMEDIATE = {"centered", "covariance", "scale", "count"}


@dataclass(frozen=True)
class Interpretation:
    """`intermediates` are the working values that were recognized and left out of the reading."""

    reading: Reading
    intermediates: tuple[Output, ...]
    values: dict[str, Value]


@np.errstate(all="ignore")
def interpret(
    behaviour: Behaviour, context: Context, judged: Collection[str] = ()
) -> Interpretation:
    """`judged` names the intermediate roles that this call is a step for."""
    shown = Shown(behaviour)
    draft = Draft(shown, context, context.standardization or standardization_of(shown))
    prefer_right_scores(draft)
    readers = (read_components, read_scores, read_reconstruction, read_spectra, read_moments)
    for read in (*readers, read_numbers):
        read(draft)

    values = {value.path: value for value in shown.values}
    outputs = [_with_rounding(each, values[each.expression]) for each in draft.outputs.values()]
    left_aside = _INTERMEDIATE - {*judged, *context.settings.steps}
    kept = [output for output in outputs if output.role not in left_aside]
    used = [values[output.expression] for output in kept]
    unjudged = [
        v.path for v in shown.values if not any(np.array_equal(v.first, u.first) for u in used)
    ]
    reading = Reading(
        context.label,
        behaviour.call,
        # A method that gives the scores may also set attributes, so it runs first.
        tuple(sorted(kept, key=lambda output: output.role != "scores")),
        draft.standardization,
        shares=tuple(map(float, re.findall(r"(?<![\d.])0?\.[5-9]\d*", context.text))),
        unjudged=tuple(unjudged),
        remarks=tuple(draft.remarks),
        ledger=Ledger(tuple(draft.assumed), tuple(draft.left_out)),
    )
    return Interpretation(reading, tuple(o for o in outputs if o not in kept), values)


def _with_rounding(output: Output, value: Value) -> Output:
    # Whole numbers are a fair way to give percentages or pixels; elsewhere they are truncation.
    may_be_whole = output.kind == "percent" or output.role == "reconstruction"
    return replace(output, decimals=value.decimals) if value.decimals or may_be_whole else output
