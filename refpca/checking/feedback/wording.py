"""Phrases about a library's check."""

from refpca.checking.checked import Checked, FamilyNote
from refpca.checking.warned import WarningNote
from refpca.reports.wording import some_of


def level_text(family: FamilyNote) -> str:
    return (family.level or "none") if family.judged else "not judged"


def conventions_text(result: Checked) -> str:
    known = result.conventions
    parts = [f"divisor {known['divisor']}", "centered" if known["center"] else "not centered"]
    parts += [f"standardized with the divisor {known['standardize']}"] * bool(known["standardize"])
    parts += [f"sign rule {known['signs']}" if known["signs"] else "no sign rule"]
    parts += [f"approximate, capturing {known['approximate']}"] * bool(known["approximate"])
    parts += [f"missing values: {known['missing']}"] * (known["missing"] != "refuse")
    parts += [f"default k: {known['default_k']}"] * bool(known["default_k"])
    return (
        f"{'Declared' if result.declared else 'Found out, and not declared'}: {', '.join(parts)}."
    )


def where_text(note: WarningNote) -> str:
    return f"on {some_of(note.cases, 3)}" if note.cases else "on import"


def not_judged_lines(entries: list[str]) -> list[str]:
    """With all the plain names on one line."""
    names = ", ".join(entry for entry in entries if " " not in entry)
    return [names] * bool(names) + [entry for entry in entries if " " in entry]


def versions_text(versions: dict[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items() if version)
