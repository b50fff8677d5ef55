"""A call's values sorted by their shapes, and the reading as it is being drafted."""

from dataclasses import dataclass, field

from refpca.core.arrays import Floats
from refpca.engine.convert import right_value
from refpca.engine.decide import Doubt
from refpca.engine.reading import Output, Standardization
from refpca.reader.behaviour import Behaviour, Value
from refpca.reader.meaning.rows import Rows, best_scores, sample_role
from refpca.reader.meaning.spectra import is_vector
from refpca.reader.meaning.vectors import candidates_in
from refpca.reader.settings import ReadingSettings
from refpca.spec.cases.case import Case
from refpca.spec.laws.tolerance import resembles
from refpca.spec.laws.truth import Truth, truth_of


@dataclass(frozen=True)
class Context:
    """What is known of a call besides its behaviour.

    Attributes:
        text: The source that it runs.
        standardization: That of the steps before it, where they settle it.
    """

    label: str
    text: str
    docstring: str
    settings: ReadingSettings
    standardization: Standardization | None = None


class Shown:
    def __init__(self, behaviour: Behaviour) -> None:
        self.behaviour, self.values, self.cases = behaviour, behaviour.values, behaviour.main_probes
        by_role: dict[str | None, list[Rows]] = {}
        for rows in map(Rows, self.values):
            by_role.setdefault(sample_role(rows, behaviour.probes), []).append(rows)
        self.projections = by_role.get("scores", [])
        self.scores = best_scores(self.projections)
        self.centered = next(reversed(by_role.get("centered", [])), None)
        self.reconstruction = min(
            by_role.get("reconstruction", []),
            key=lambda rows: (rows.value.meaning != "reconstruction", not rows.value.deliberate),
            default=None,
        )
        self.vectors = [vectors for value in self.values for vectors in candidates_in(value)]
        self.covariance = next(filter(self._is_covariance, self.values), None)

    def cases_of(self, *values: Value) -> list[Case]:
        """The main probes on which it gave all of these."""
        return [case for case in self.cases if all(case in value.arrays for value in values)]

    def _is_covariance(self, value: Value) -> bool:
        if value.shape == "nn":
            return value.deliberate and value.meaning == "covariance"
        if value.shape != "dd" or is_vector(value) or any(v.value is value for v in self.vectors):
            return False
        return not resembles(value.first @ value.first, value.first)  # a projector is not one


@dataclass
class Draft:
    shown: Shown
    context: Context
    standardization: Standardization
    outputs: dict[str, Output] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    assumed: list[Doubt] = field(default_factory=list)
    left_out: list[Doubt] = field(default_factory=list)

    def truth(self, case: Case) -> Truth:
        return truth_of(case, self.standardization.scaling)

    def right_scores(self, case: Case, width: int) -> Floats:
        """Up to signs."""
        return right_value(Output("scores", ""), self.standardization, self.truth(case), width)

    @property
    def free(self) -> list[Value]:
        """The values that have no role yet."""
        taken = {output.expression for output in self.outputs.values()}
        return [value for value in self.shown.values if value.path not in taken]

    @property
    def widths(self) -> list[int]:
        """How many components it kept on each main probe, where that shows."""
        by_path = {value.path: value for value in self.shown.values}
        for output in sorted(self.outputs.values(), key=lambda output: output.full):
            arrays = by_path[output.expression].arrays
            if output.role in ("scores", "components") and set(self.shown.cases) <= arrays.keys():
                axis = int(output.role == "components")
                return [arrays[case].size // case.X.shape[axis] for case in self.shown.cases]
        return []
