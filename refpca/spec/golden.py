"""Golden files: iris's true PCA, with every digit proved."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from flint import arb, arb_mat, ctx

from refpca.core.errors import ConvergenceError, InputError
from refpca.core.inputs import real_matrix
from refpca.core.outputs import Outputs
from refpca.exact.balls import ball, enclose
from refpca.exact.problem import ExactData
from refpca.exact.proof import prove
from refpca.spec.cases import datasets

FORMAT = 1
DIGITS = 50
# Proved beyond what is printed, so that each enclosure rounds to one value.
_SPARE_DIGITS = 25

_FILES: dict[str, tuple[Callable[[], datasets.Dataset], bool]] = {
    "iris-fisher-raw.json": (datasets.iris, False),
    "iris-fisher-standardized.json": (datasets.iris, True),
    "iris-uci-raw.json": (datasets.iris_uci, False),
    "iris-uci-standardized.json": (datasets.iris_uci, True),
}


@dataclass(frozen=True)
class Difference:
    """A place in a golden file that does not hold the proved value."""

    file: str
    place: str
    found: object
    proved: object


def write(folder: Path, *, force: bool = False) -> list[Path]:
    outputs = Outputs("golden write", folder, _FILES, force=force)
    outputs.write({name: _text(_document(name)) for name in _FILES})
    return [folder / name for name in _FILES]


def verify(folder: Path) -> dict[str, list[Difference]]:
    """Prove each file's numbers again, from the data, and list where the file differs."""
    return {
        name: list(_differences(name, "", _read(folder / name), _document(name))) for name in _FILES
    }


def _document(name: str) -> dict[str, Any]:
    load, scale = _FILES[name]
    dataset = load()
    matrix = real_matrix(dataset.decimals)
    data = ExactData(matrix, ddof=1, center=True)
    proof = prove(data, digits=DIGITS + _SPARE_DIGITS, scale=scale)
    if len(proof.clusters) < len(proof.variances):
        raise ConvergenceError("tied components have no golden value")
    with ctx.workprec(proof.bits):
        balls = enclose(data, proof, scale=scale)
        # A vector at an angle θ, with a length within α of 1, is within 2·sin θ + α of the truth.
        components = [
            [ball(Fraction(entry, 1 << proof.bits), 2 * sine + proof.defect) for entry in row]
            for row, sine in zip(proof.components, proof.sines, strict=True)
        ]
        centered = [
            [ball(value) / sd for value, sd in zip(row, balls.scale, strict=True)]
            for row in matrix - data.mean
        ]
        scores = (arb_mat(centered) * arb_mat(components).transpose()).tolist()
        errors = [sum(balls.variances[k:], arb(0)) for k in range(1, len(components) + 1)]
        return {
            "format": FORMAT,
            "source": dataset.source,
            "conventions": _conventions(scale),
            "features": list(dataset.features),
            "mean": _decimals(balls.mean),
            "scale": _decimals(balls.scale),
            "variances": _decimals(balls.variances),
            "ratios": _decimals(balls.ratios),
            "singular_values": _decimals(balls.singular_values),
            "components": [_decimals(row) for row in components],
            "reconstruction_errors": _decimals(errors),
            "data": [[str(value) for value in row] for row in dataset.decimals],
            "scores": [_decimals(row) for row in scores],
        }


def _conventions(scale: bool) -> dict[str, str]:
    return {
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


def _text(document: dict[str, Any]) -> str:
    fields = (f"  {json.dumps(key)}: {_laid_out(value)}" for key, value in document.items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _laid_out(value: Any) -> str:
    """JSON with one row of a matrix on each line."""
    if isinstance(value, list) and isinstance(value[0], list):
        return "[\n" + ",\n".join(f"    {json.dumps(row)}" for row in value) + "\n  ]"
    return json.dumps(value, indent=2).replace("\n", "\n  ")


def _read(path: Path) -> Any:
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path} is not a golden file of format {FORMAT}")
    return document


def _differences(file: str, place: str, found: Any, proved: Any) -> Iterator[Difference]:
    if isinstance(proved, dict) and isinstance(found, dict):
        for key in {**proved, **found}:
            inner = f"{place}.{key}" if place else key
            yield from _differences(file, inner, found.get(key), proved.get(key))
    elif isinstance(proved, list) and isinstance(found, list):
        if len(found) != len(proved):
            yield Difference(file, f"the length of {place}", len(found), len(proved))
            return
        for index, pair in enumerate(zip(found, proved, strict=True)):
            yield from _differences(file, f"{place}[{index}]", *pair)
    elif found != proved:
        yield Difference(file, place, found, proved)
