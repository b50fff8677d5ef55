"""Phrases that every rendering of a result shares."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from refpca.spec.laws.tolerance import THRESHOLD

if TYPE_CHECKING:  # it imports the prover, which `refpca solve` seldom needs
    from refpca.engine.records import CheckNote

_CHOICES = {
    "reading.input_centered": ": true if it is meant to get centered data, false if it must center",
    "reading.whitened": ": true if the scores are meant to have variance 1, and otherwise false",
    "reading.entry": ": the name of the function or class to grade",
    "reading.call": ": a statement that calls it on X and k",
    "reading.outputs": ", after reading.call: an expression for each output",
    "files": ": the names of the files to grade",
    "helpers": ": take a function out of that list if students must have it",
    "size_is_fixed": ": true if the handout lets code be written for the size of the course's data",
    "limits.seconds": ": more time for each call",
}


def tally(checks: Sequence["CheckNote"]) -> str:
    counts = Counter(check.status for check in checks)
    others = {
        "failed": counts["fail"] + counts["error"],
        "gave advice": counts["advice"],
        "could not be decided": counts["unchecked"],
    }
    passed = f"{counts['pass']} check{'s' * (counts['pass'] != 1)} passed"
    return ", ".join([passed, *(f"{count} {what}" for what, count in others.items() if count)])


def why(check: "CheckNote") -> str:
    if check.ratio is None or check.ratio <= THRESHOLD:
        return check.reason or "it does not hold"
    excess = (
        f"the error is {check.ratio:.3g} times what rounding explains; {THRESHOLD:g} is allowed"
    )
    return f"{check.reason}: {excess}" if check.reason else excess


def some_of(names: list[str], most: int = 4) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def how_to_decide(setting: str) -> str:
    if setting == "an Adapter":
        return "Declare how to call it, and what it returns, with a refpca.Adapter."
    if setting == "--single":
        return (
            "If a package is missing, install it. If the code needs other files, grade them "
            "together: refpca grade --single FOLDER."
        )
    if setting.startswith("--"):
        return f"The option {setting} may settle it."
    return f"An instructor can settle it with the setting {setting}{_CHOICES.get(setting, '')}."


def numbers(value: Any, largest: float | None = None, digits: int = 4) -> str:
    """A number or nested lists, to a few digits, with rounding noise shown as 0."""
    largest = _largest(value) if largest is None else largest
    if isinstance(value, list):
        return f"[{', '.join(numbers(item, largest, digits) for item in value)}]"
    if value is None:
        return "nan"
    if float(value).is_integer() and abs(value) < 1e15:
        return str(int(value))
    return (
        "0" if largest + value == largest or abs(value) * 2**40 < largest else f"{value:.{digits}g}"
    )


def apart(value: Any, other: Any) -> str:
    """As `numbers`, with as many digits as it takes to look different from the other."""
    for digits in (4, 8, 12):
        if numbers(value, digits=digits) != numbers(other, digits=digits):
            return numbers(value, digits=digits)
    return str(value)


def cells(value: Any) -> list[list[str]]:
    """A number, a vector or a matrix, as rows of text."""
    rows = value if isinstance(value, list) and value and isinstance(value[0], list) else [value]
    largest = _largest(value)
    return [
        [numbers(item, largest) for item in (row if isinstance(row, list) else [row])]
        for row in rows
    ]


def _largest(value: Any) -> float:
    return max(map(_largest, value), default=0.0) if isinstance(value, list) else abs(value or 0.0)
