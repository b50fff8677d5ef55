"""What a golden file holds: a proof's enclosures, rounded only where they settle every digit."""

from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from refpca.core.entries import fractions_of
from refpca.core.errors import ConvergenceError
from refpca.core.inputs import real_matrix
from refpca.core.signs import with_sign_rule
from refpca.exact.balls import ball, enclose
from refpca.exact.problem import ExactData
from refpca.exact.proof import Proof, prove
from refpca.spec.cases.datasets import Dataset

DIGITS = 50
# Proved beyond what is printed, so that each enclosure rounds to one value.
_SPARE_DIGITS = 25


def golden_values(dataset: Dataset, *, scale: bool) -> dict[str, Any]:
    matrix = real_matrix(dataset.decimals)
    data = ExactData(matrix, ddof=1, center=True)
    proof = prove(data, digits=DIGITS + _SPARE_DIGITS, scale=scale)
    clusters = [cluster for cluster in proof.clusters if cluster.start < proof.rank]
    ties = [list(cluster) for cluster in clusters if len(cluster) > 1]
    with ctx.workprec(proof.bits):
        balls = enclose(data, proof, scale=scale)
        components = [row for cluster in clusters for row in _components(proof, cluster)]
        centered = [
            [ball(value) / sd for value, sd in zip(row, balls.scale, strict=True)]
            for row in fractions_of(matrix) - data.mean
        ]
        scores = (arb_mat(centered) * arb_mat(components).transpose()).tolist()
        errors = [sum(balls.variances[k + 1 :], arb(0)) for k in range(len(balls.variances))]
        return {
            "source": dataset.source,
            "conventions": _conventions(scale, bool(ties), proof.rank < len(balls.variances)),
            "features": list(dataset.features),
            "mean": _decimals(balls.mean),
            "scale": _decimals(balls.scale),
            "variances": _decimals(balls.variances),
            "ratios": _decimals(balls.ratios),
            "singular_values": _decimals(balls.singular_values),
            **({"ties": ties} if ties else {}),
            "components": [_decimals(row) for row in components],
            "reconstruction_errors": _decimals(errors),
            "data": [[str(value) for value in row] for row in dataset.decimals],
            "scores": [_decimals(row) for row in scores],
        }


def _components(proof: Proof, cluster: range) -> list[list[arb]]:
    """Enclosures of a cluster's unit components, in a basis that depends only on their span."""
    # Rows at an angle θ to a span, and within α of orthonormal, are within 2·sin θ + mα of
    # m orthonormal rows in it.
    radius = 2 * proof.sines[proof.clusters.index(cluster)] + len(cluster) * proof.defect
    rows = [
        [ball(Fraction(entry, 1 << proof.bits), radius) for entry in proof.components[i]]
        for i in cluster
    ]
    if len(rows) == 1:
        return rows
    projector = arb_mat(rows).transpose() * arb_mat(rows)
    basis = []
    for power in range(len(rows)):
        vector = projector * arb_mat([[(j + 1) ** power] for j in range(len(rows[0]))])
        vector /= (vector.transpose() * vector)[0, 0].sqrt()
        projector -= vector * vector.transpose()
        nearly = np.array([[float(entry) for entry in vector.entries()]])
        sign = int(np.sign(np.vdot(with_sign_rule(nearly), nearly)))
        basis.append((sign * vector).entries())
    return basis


def _conventions(scale: bool, has_ties: bool, has_zeros: bool) -> dict[str, str]:
    conventions = {
        "numbers": f"true values, rounded to nearest at {DIGITS} significant digits",
        "data": "a row for each sample, taken as exact decimals",
        "scale": "each column's standard deviation, with the divisor n - 1" if scale else "1",
        "variances": "of Z = (data - mean) / scale along each component, with the divisor n - 1",
        "singular_values": "of Z",
        "components": "unit rows, by falling variance",
        "signs": "in each component, the first entry whose magnitude is within a relative 1e-8 "
        "of the largest is positive",
        "scores": "Z times the transposed components",
        "reconstruction_errors": "for k = 1, 2, ...: the squared Frobenius norm of Z minus its "
        "reconstruction from k components, over n - 1",
    }
    if has_zeros:
        conventions["components"] += "; those of zero variance are arbitrary, and are left out"
    if has_ties:
        conventions["ties"] = (
            "groups of components, counted from 0, with equal variances; any orthonormal basis "
            "of a group's span is as right as the one given"
        )
    return conventions


def _decimals(balls: list[arb]) -> list[str]:
    texts = []
    for each in balls:
        low, high = _rounded(each.lower()), _rounded(each.upper())
        if low != high:
            raise ConvergenceError(f"the enclosure {each} does not settle {DIGITS} digits")
        texts.append(f"{low:.{DIGITS - 1 - low.adjusted()}f}" if low else "0")
    return texts


def _rounded(point: arb) -> Decimal:
    mantissa, exponent = map(int, point.man_exp())
    value = mantissa * Fraction(2) ** exponent
    return Context(prec=DIGITS).divide(value.numerator, value.denominator)
