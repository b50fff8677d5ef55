"""Which values are the variances, the ratios, the mean, and the other numbers."""

from dataclasses import replace

import numpy as np

from refpca.core.arrays import Floats
from refpca.engine.convert import length_factor, variance_factor
from refpca.engine.decide import Doubt
from refpca.engine.reading import MAIN_ROLES, Divisor, Output, Standardization, variables_in
from refpca.reader import prose
from refpca.reader.meaning import spectra
from refpca.reader.meaning.components import sorts_in_vain
from refpca.reader.meaning.shown import Draft
from refpca.reader.meaning.spectra import DIVISORS, Spectrum
from refpca.spec.laws.tolerance import resembles
from refpca.spec.laws.truth import Truth
from refpca.spec.mistakes.diagnose import possible_spectra

_SPECTRA = ("variances", "ratios", "singular")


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
            unordered = _may_be_unordered(draft, best)
            draft.outputs[role] = replace(_with_its_doubts(draft, best), unordered=unordered)
            draft.remarks += filter(None, [best.remark])


def _with_its_doubts(draft: Draft, spectrum: Spectrum) -> Output:
    path, meaning = spectrum.value.path, spectrum.value.meaning
    # `U, eigenvalues, Vt = svd(Xc)` in a script may be no more than a poor name.
    if spectrum.misnamed and spectrum.value.says(" eig") and draft.shown.behaviour.call.script:
        reason = f"{path} is named as variances, but holds singular values"
        draft.left_out.append(Doubt(reason, "reading.outputs"))
        return spectrum.misnamed
    if not (spectrum.recognized or spectrum.value.deliberate or meaning in _SPECTRA):
        reason = f"{path} adds up to a whole, but may not be meant as shares of the variance"
        draft.assumed.append(Doubt(reason, "reading.outputs"))
    return spectrum.output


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
        divisor = _divisor_of(covariance.first, truth, draft.standardization)
        draft.outputs["covariance"] = Output("covariance", covariance.path, divisor=divisor)


def _divisor_of(covariance: Floats, truth: Truth, standardization: Standardization) -> Divisor:
    """Its trace shows that, whichever way the data was centered."""
    n = len(truth.centered)
    trace = np.array([covariance.trace() / length_factor(standardization, n) ** 2])
    for divisor in DIVISORS:
        totals = (each.sum(keepdims=True) for each in possible_spectra(truth))
        if any(resembles(total * variance_factor(divisor, n), trace) for total in totals):
            return divisor
    return "n-1"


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
