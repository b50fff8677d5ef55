"""Write catalogue.md from the definitions of the laws, cases and mistakes."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from refpca.cli.glossary import entries
from refpca.spec.cases.classroom import FURTHER, HARD, MAY_REFUSE, Domain, suite
from refpca.spec.cases.library import family_of, library_cases
from refpca.spec.mistakes.catalogue import MISTAKES

_COUNTS = {HARD: "advice only", FURTHER: "finite, wrong numbers", MAY_REFUSE: "wrong numbers"}


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *([f"`{name}`", *rest] for name, *rest in rows)]
    return "".join(
        "| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |\n" for line in lines
    )


def page() -> str:
    graded = suite(0, Domain())
    mistakes = ((m.id, m.part, m.summary, m.hint_for(m.asides)) for m in MISTAKES.values())
    laws = ((entry.name, entry.summary) for entry in entries() if entry.kind == "law")
    classroom = (
        (
            case.name,
            "{} × {}".format(*case.X.shape),
            case.k,
            next((text for tag, text in _COUNTS.items() if tag in case.tags), "all"),
            case.reason,
        )
        for case in (*graded.ordinary, *graded.further, *graded.hard)
    )
    library = (
        (case.name, "{} × {}".format(*case.X.shape), case.k, family_of(case), case.reason)
        for case in library_cases().values()
    )
    return f"""# Catalogue

`python docs/make_catalogue.py` makes this page from the code.
`refpca explain NAME` prints an entry.

## Mistakes

{table(["Id", "Costs", "What is wrong", "Hint"], mistakes)}
## Laws

A law applies when the subject has the outputs or the feature that it needs.
[Tolerances](tolerances.md) gives the bounds.

{table(["Law", "Statement"], laws)}
## Cases for submissions

They are made afresh from the seed, and fitted to code that is written for one size of data.

{table(["Case", "n × d", "k", "What counts", "Why"], classroom)}
## Cases for libraries

{table(["Case", "n × d", "k", "Family", "Why"], library)}"""


if __name__ == "__main__":
    Path(__file__).with_name("catalogue.md").write_text(page(), encoding="utf-8")
