"""Whether a call standardizes. One that does, rightly or not, is blind to its columns' units."""

from itertools import product

import numpy as np

from refpca.engine.convert import length_factor
from refpca.engine.reading import Standardization
from refpca.reader.meaning.rows import Rows
from refpca.reader.meaning.shown import Shown
from refpca.reader.meaning.spectra import DIVISORS, is_vector, read_spectrum
from refpca.reader.meaning.vectors import in_some_order
from refpca.spec.laws.tolerance import resembles
from refpca.spec.laws.truth import Scaling, truth_of


def standardization_of(shown: Shown) -> Standardization:
    # A step that takes off a wrong mean is not blind to units, and still divides by the spreads.
    only_centers = shown.centered and not (shown.vectors or shown.scores)
    if not (_ignores_units(shown) or (only_centers and _fits(shown, "sd"))):
        return Standardization()
    if _fits(shown, "range") and not _fits(shown, "sd"):
        return Standardization("range")
    options = [Standardization("sd", divisor) for divisor in DIVISORS]
    scores = None if shown.scores and shown.scores.is_whitened else shown.scores
    for rows, option in product((shown.centered, scores), options):
        if rows and _keeps_lengths(rows, option):
            return option
    for option in options if (rows := shown.reconstruction) and not shown.scores else ():
        assert rows
        scale = truth_of(rows.case, "sd").scale[:, None] / length_factor(option, len(rows.case.X))
        if resembles((projector := rows.linear(rows.case) * scale) @ projector, projector):
            return option  # it rebuilds the standardized data
    return max(options, key=lambda option: _recognized(shown, option))


def _ignores_units(shown: Shown) -> bool:
    first, stretched = shown.behaviour.probes.first, shown.behaviour.probes.stretched
    if shown.vectors:
        values = [vectors.value for vectors in shown.vectors]
    elif (rows := shown.scores or shown.reconstruction) is not None:
        if not {first, stretched} <= rows.value.arrays.keys():
            return False
        if rows is shown.scores:  # which may be of the unscaled data, on a scaled PCA's components
            alike = resembles(np.abs(rows.linear(first)), np.abs(rows.linear(stretched)))
        else:
            alike = resembles(rows.on(stretched), rows.on(first) * stretched.X[0] / first.X[0])
        return alike or rows.value.same_on(first, stretched)
    elif shown.centered or shown.covariance:
        values = list(filter(None, [shown.centered.value if shown.centered else shown.covariance]))
    else:
        values = [value for value in shown.values if is_vector(value)]
    return any(value.varies and value.same_on(first, stretched) for value in values)


def _fits(shown: Shown, scaling: Scaling) -> bool:
    case = shown.cases[0]
    truth = truth_of(case, scaling)
    if shown.centered and case in shown.centered.value.arrays:
        factors = shown.centered.linear(case).diagonal() * truth.scale
        return resembles(factors, np.full_like(factors, factors[0]))
    found = [vectors.on(case) for vectors in shown.vectors if case in vectors.value.arrays]
    if shown.scores and case in shown.scores.value.arrays:
        found.append(shown.scores.linear(case).T * truth.scale)
    if not found and shown.reconstruction and case in shown.reconstruction.value.arrays:
        projector = shown.reconstruction.linear(case).T * truth.scale / truth.scale[:, None]
        return resembles(projector, projector.T)
    return any(in_some_order(vectors, truth.components) for vectors in found)


def _keeps_lengths(rows: Rows, option: Standardization) -> bool:
    """Whether the map from the data, so standardized, to these rows has columns of length 1."""
    linear = rows.linear(rows.case) * truth_of(rows.case, option.scaling).scale[:, None]
    lengths = np.linalg.norm(linear, axis=0) / length_factor(option, len(rows.case.X))
    return resembles(lengths**2, np.ones_like(lengths), rows.value.step)


def _recognized(shown: Shown, option: Standardization) -> int:
    """How many of its vectors, and its covariance, have the values that this option implies."""
    spectra = [read_spectrum(v, shown.cases, option) for v in shown.values if is_vector(v)]
    count = sum(bool(spectrum and spectrum.recognized) for spectrum in spectra)
    if shown.covariance is not None:
        squared = length_factor(option, len(next(iter(shown.covariance.arrays)).X)) ** 2
        count += resembles(shown.covariance.first[0, :1], np.array([squared]))
    return count
