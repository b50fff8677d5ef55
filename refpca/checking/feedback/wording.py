"""Phrases about a library's check."""

from refpca.checking.checked import Checked, FamilyNote


def level_text(family: FamilyNote) -> str:
    return (family.level or "none") if family.judged else "not judged"


def conventions_text(result: Checked) -> str:
    known = result.conventions
    parts = [f"divisor {known['divisor']}", "centered" if known["center"] else "not centered"]
    parts += [f"standardized with the divisor {known['standardize']}"] * bool(known["standardize"])
    parts += [f"sign rule {known['signs']}" if known["signs"] else "no sign rule"]
    parts += [f"approximate, capturing {known['approximate']}"] * bool(known["approximate"])
    return (
        f"{'Declared' if result.declared else 'Found out, and not declared'}: {', '.join(parts)}."
    )


def versions_text(versions: dict[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items() if version)
