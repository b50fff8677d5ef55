"""Phrases about a library's check, for the terminal and the page."""

from collections.abc import Iterator

from refpca.checking.checked import Checked, FamilyNote
from refpca.checking.libraries.target import DECLARE
from refpca.checking.phrases import cases_text
from refpca.engine.decide import Doubt
from refpca.reports.wording import how_to_decide


def how_to_settle(setting: str) -> str:
    if setting != DECLARE:
        return how_to_decide(setting)
    return (
        "If a member is meant to be one of the outputs, say which, as in --declare "
        "'ratios=model.NAME / 100', and it is judged as that. If it is not, add --declare "
        "ignore=NAME. In Python, these go into conventions={...}."
    )


def cannot_tell(doubt: Doubt) -> str:
    return f"refpca cannot tell: {doubt.reason}. {how_to_settle(doubt.setting or '')}"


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
    return f"{'Declared' if result.declared else 'Detected'} conventions: {', '.join(parts)}."


def where_text(result: Checked, cases: list[str], most: int = 2) -> str:
    """A warning with no cases came at the import."""
    families = {note.name: note.family for note in result.cases}
    return f"on {cases_text(cases, families, most)}" if cases else "on import"


def members_lines(result: Checked) -> Iterator[str]:
    members = result.members.items()
    if known := ", ".join(f"{path} ({name})" for path, name in members if name):
        yield f"Recognized by value on three small cases, and judged no further: {known}."
    # Under `review`, the verdict's reason names them.
    unknown = ", ".join(path for path, name in members if not name)
    if unknown and result.setting != DECLARE:
        yield f"Not recognized, and so perhaps wrong: {unknown}. {how_to_settle(DECLARE)}"


def not_judged_lines(entries: list[str]) -> list[str]:
    """The entries that are single names, such as `model.score`, share the first line."""
    names = ", ".join(entry for entry in entries if " " not in entry)
    return [names] * bool(names) + [entry for entry in entries if " " in entry]


def versions_text(versions: dict[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items() if version)
