"""Canvas's gradebook export: a row for each student, and a column for each assignment."""

import re

from refpca.core.errors import InputError
from refpca.grading.classroom.gradebook.book import Gradebook, Row, key
from refpca.grading.classroom.sheet import NUMBER, Sheet, number
from refpca.grading.rules import Rules

_NAMES = ("Student", "LastName", "FirstName")
_LOGINS = ("SIS User ID", "SIS Login ID")
_IDENTITY = (*_NAMES, *_LOGINS, "ID", "Integration ID", "Root Account", "Section")


def recognizes(sheet: Sheet) -> bool:
    return "ID" in sheet.header and bool({"Student", "LastName"} & set(sheet.header))


def read(sheet: Sheet, column: str | None, rules: Rules) -> Gradebook:
    header = sheet.header
    possible = next((i for i in sheet.body if "pointspossible" in map(key, sheet.rows[i])), None)
    wanted = (column or rules.title).strip()
    chosen, added = (
        _column(sheet, possible, wanted, named=wanted != Rules.title or bool(column)),
        {},
    )
    if chosen is None:  # the course has no assignment yet, and Canvas makes one from a new title
        chosen = max(map(len, sheet.rows))
        added = {(i, chosen): "" for i in sheet.body} | {(sheet.header_row, chosen): wanted}
        added |= {} if possible is None else {(possible, chosen): f"{rules.points:g}"}
    out_of = "" if possible is None else added.get((possible, chosen), sheet.cell(possible, chosen))
    if out_of and not NUMBER.fullmatch(out_of):
        raise InputError(
            f"{sheet.path} gives {out_of!r} as the points possible; write a plain number"
        )
    if out_of and not number(out_of):
        if rules.points == Rules.points:
            raise InputError(
                f"{sheet.path} gives 0 as the points possible for {header[chosen]}. Set them in "
                "Canvas, or for extra credit set `points` in the assignment"
            )
        out_of = ""

    def cells(row: int, titles: tuple[str, ...]) -> list[str]:
        return [sheet.cell(row, header.index(title)) for title in titles if title in header]

    rows = [
        Row(i, identity.removesuffix(".0"), ", ".join(cells(i, _NAMES)), cells(i, _LOGINS))
        for i in sheet.body
        if i != possible and (identity := sheet.cell(i, header.index("ID")))
    ]
    is_named = added or header[chosen].casefold().startswith(wanted.casefold())
    assumed = None if is_named else header[chosen]
    return Gradebook("canvas", sheet, rows, chosen, out_of, added=added, assumed_column=assumed)


def _column(sheet: Sheet, possible: int | None, wanted: str, *, named: bool) -> int | None:
    """None where a new one is needed. `named` is whether the instructor chose the title."""
    titles = {}
    for j, heading in enumerate(sheet.header):
        has_points = possible is not None and NUMBER.fullmatch(sheet.cell(possible, j))
        is_new = possible is None and heading == wanted and not any(sheet.column(j))
        if found := re.fullmatch(r"(.*) \(\d+\)", heading):
            titles[j] = found[1]
        elif heading not in _IDENTITY and (has_points or is_new):
            titles[j] = heading
    chosen = [j for j in titles if wanted in (sheet.header[j], titles[j])]
    chosen = chosen or [j for j in titles if wanted.casefold() == titles[j].casefold()]
    if not chosen and not named and len(titles) == 1:
        chosen = list(titles)
    if len(chosen) == 1:
        return chosen[0]
    listed = "; ".join(sheet.header[j] for j in titles) or "a new title"
    if not chosen and key(wanted) in map(key, (*sheet.header, *_IDENTITY)):
        problem = f"the column {wanted!r} is no assignment's"
    elif titles and not (named or chosen):
        problem = "it has several assignments"
    elif titles:
        problem = f"there {'are several columns' if chosen else 'is no column'} called {wanted!r}"
    else:
        return None
    raise InputError(f"{sheet.path}: {problem}. Choose one with --column: {listed}")
