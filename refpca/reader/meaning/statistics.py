"""Which values are the variances, the ratios, the mean, and the other numbers."""

from dataclasses import replace

import numpy as np

from refpca.engine.convert import length_factor, variance_factor
from refpca.engine.reading import MAIN_ROLES, Divisor, Output, variables_in
from refpca.reader import prose
from refpca.reader.meaning import spectra
from refpca.reader.meaning.components import sorts_in_vain
from refpca.reader.meaning.shown import Draft
from refpca.reader.meaning.spectra import DIVISORS, Spectrum
from refpca.spec.laws.tolerance import negligible, resembles
from refpca.spec.mistakes.diagnose import possible_spectra


def read_spectra(draft: Draft) -> None:
    cases, widths = draft.shown.cases, draft.widths
    one_kept = set(widths) == {1}
    # With one component a spectrum is one number. A plain 1 is a ratio only if it is called one.
    numbers = [v for v in draft.free if not v.shape and v.deliberate]
    numbers = [v for v in numbers if v.first != 1 or v.meaning == "ratios"]
    values = [v for v in draft.free if spectra.is_vector(v) or (one_kept and v in numbers)]
    found = [spectra.read_spectrum(value, cases, draft.standardization) for value in values]
    only_roots = all(spectrum.output.kind == "roots" for spectrum in found if spectrum)
    if only_roots and prose.promises_variances(draft.context.docstring):
        found = [
            spectra.read_spectrum(v, cases, draft.standardization, promised=True) for v in values
        ]

    claims = [s for s in found if s and (s.value.deliberate or not _too_short(draft, s, widths))]
    if sorts_in_vain(draft):  # the values that go with its components are then the solver's own
        claims[1:] = [each for each in claims[1:] if not (each.recognized and each.output.full)]
    for role in ("variances", "ratios"):
        options = [spectrum for spectrum in claims if spectrum.output.role == role]
        if options and role not in draft.outputs:
            best = min(reversed(options), key=_doubt)
            draft.outputs[role] = replace(best.output, unordered=_may_be_unordered(draft, best))
            draft.remarks += filter(None, [best.remark])


def read_moments(draft: Draft) -> None:
    shown, case = draft.shown, draft.shown.cases[0]
    truth = draft.truth(case)
    takes_data = "X" in variables_in(shown.behaviour.call.setup)
    scaled = draft.standardization.scaling != "none"
    for value in draft.free:
        if value.shape == "d" and case in value.arrays:
            got, column = value.arrays[case], value.is_column
            # After standardizing, "the mean" may be that of the standardized data.
            claimed = value.meaning == "mean" and value.deliberate and not scaled
            if takes_data and (claimed or resembles(got, truth.mean, value.step)):
                draft.outputs.setdefault("mean", Output("mean", value.path, transposed=column))
            elif resembles(got, truth.scale / length_factor(draft.standardization, len(case.X))):
                draft.outputs.setdefault("scale", Output("scale", value.path, transposed=column))
    if shown.centered:
        draft.outputs["centered"] = shown.centered.output("centered")
    if covariance := shown.covariance:
        # Its trace shows the divisor, whichever way the data was centered.
        n, trace = len(case.X), covariance.first.trace()
        unit = length_factor(draft.standardization, n) ** 2
        totals = np.array([spectrum.sum() * unit for spectrum in possible_spectra(truth)])
        errors = {d: np.abs(totals * variance_factor(d, n) / trace - 1).min() for d in DIVISORS}
        fitting = (d for d in DIVISORS if negligible(np.array([errors[d]]), np.ones(1)))
        divisor: Divisor = next(fitting, "n-1")
        draft.outputs["covariance"] = Output("covariance", covariance.path, divisor=divisor)


def read_numbers(draft: Draft) -> None:
    cases, widths, scaling = draft.shown.cases, draft.widths, draft.standardization.scaling
    for value in (value for value in draft.free if not value.shape):
        if widths and (retained := spectra.read_retained(value, cases, widths, scaling)):
            draft.outputs.setdefault("retained", retained)
        elif value.deliberate and all(float(each).is_integer() for each in value.arrays.values()):
            draft.outputs.setdefault("count", Output("count", value.path))


def _too_short(draft: Draft, spectrum: Spectrum, widths: list[int]) -> bool:
    pairs = zip(draft.shown.cases, widths, strict=False)
    arrays = spectrum.value.arrays
    return any(len(spectra.vector_on(spectrum.value, c)) < k for c, k in pairs if c in arrays)


def _doubt(spectrum: Spectrum) -> tuple[bool, ...]:
    """What was returned comes first, and of that, what looks wrong: every claim must hold."""
    claimed = spectrum.value.deliberate or spectrum.value.says("^ explained variance")
    return (
        not claimed,
        spectrum.recognized if claimed else not spectrum.recognized and spectrum.output.full,
        spectrum.output.full,
        spectrum.output.cumulative,
        spectrum.output.kind == "roots",
    )


def _may_be_unordered(draft: Draft, spectrum: Spectrum) -> bool:
    """All the eigenvalues as the solver gave them are fine, beside outputs that were sorted."""
    output, value = spectrum.output, spectrum.value
    if not output.full or output.cumulative or value.says("^ explained variance"):
        return False
    main = [draft.outputs[role] for role in MAIN_ROLES if role in draft.outputs]
    sorted_later = "scores" in draft.outputs or any(not each.full for each in main)
    rises = any((np.diff(spectra.vector_on(value, case)) > 0).any() for case in value.arrays)
    if rises and sorted_later and value.deliberate:
        draft.remarks.append(f"{output.expression} is not sorted, so it is compared in any order.")
    return sorted_later or not value.deliberate
