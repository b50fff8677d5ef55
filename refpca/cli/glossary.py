"""Every law, case, mistake and verdict in words, from their definitions."""

from dataclasses import dataclass
from typing import Literal

from refpca.checking.ways import WAYS
from refpca.grading.course.compare import STATEMENTS
from refpca.grading.policy import POLICIES
from refpca.spec.cases.case import Case
from refpca.spec.cases.classroom import FURTHER, HARD, MAY_REFUSE, Domain, suite
from refpca.spec.cases.library import library_cases
from refpca.spec.laws.checks import LAWS
from refpca.spec.laws.tolerance import THRESHOLD
from refpca.spec.mistakes.catalogue import MISTAKES

_VERDICTS = {
    "correct": "Every check that counts passed, and the outputs show that it is a PCA.",
    "wrong": "The code runs, but a check that counts failed. The parts that work earn points.",
    "broken": "The code gives no result on any ordinary input, so it earns no points.",
    "review": "refpca cannot tell, so a person must look. There is no score until then.",
}


@dataclass(frozen=True)
class Entry:
    kind: Literal["law", "case", "mistake", "verdict"]
    name: str
    summary: str
    details: tuple[str, ...]


def entries() -> list[Entry]:
    ratio = (
        f"Its ratio is the error over what rounding can explain, and above {THRESHOLD:g} it fails."
    )
    graded = suite(0, Domain())
    classroom = (*graded.ordinary, *graded.further, *graded.hard)
    cases = {case.name: case for case in (*library_cases().values(), *classroom)}
    return [
        *(
            Entry(
                "mistake",
                m.id,
                m.summary,
                (m.hint_for(m.asides), f"It costs the points for: {m.part}."),
            )
            for m in MISTAKES.values()
        ),
        *(
            Entry("law", law.name, law.statement, (ratio,) if law.needs else ())
            for law in LAWS.values()
        ),
        *(Entry("law", name, way.statement, ()) for name, way in WAYS.items() if name not in LAWS),
        *(Entry("law", name, str(policy.__doc__), ()) for name, policy in POLICIES.items()),
        *(Entry("law", name, statement, ()) for name, statement in STATEMENTS.items()),
        *(Entry("case", name, case.reason, _about(case)) for name, case in cases.items()),
        *(Entry("verdict", name, meaning, ()) for name, meaning in _VERDICTS.items()),
    ]


def _about(case: Case) -> tuple[str, ...]:
    n, d = case.X.shape
    lenience = {
        HARD: "In a classroom it only gives advice.",
        FURTHER: "In a classroom, only finite and wrong numbers count on it.",
        MAY_REFUSE: "A submission may raise an error on it, but wrong numbers count.",
    }
    return f"{n} samples of {d} features, k = {case.k}.", *(
        text for tag, text in lenience.items() if tag in case.tags
    )
