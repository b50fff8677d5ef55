"""The steps found so far, what they yield, and their chain."""

from copy import copy
from dataclasses import dataclass, replace

from refpca.engine.decide import Doubt, Ledger
from refpca.engine.reading import (
    MAIN_ROLES,
    Call,
    Output,
    Reading,
    Request,
    Standardization,
    renamed,
    variables_in,
)
from refpca.reader.contract import callers_transpose
from refpca.reader.entries import Entry
from refpca.reader.search import Reader
from refpca.reader.trial import Trial
from refpca.spec.cases.classroom import Domain

#: The variable in which a later step is given each result.
VARIABLES = {
    "centered": "Xc", "covariance": "S", "components": "W", "variances": "L", "ratios": "R",
    "scores": "Z", "mean": "mu", "scale": "sd",
}  # fmt: skip


@dataclass(frozen=True)
class Known:
    """A result so far: the right value in the submission's layout, and its own, in the chain.
    `given` is None for eigenpairs that are still unsorted, where only its own will do."""

    given: Output | None
    own: str


CENTERED = Known(Output("centered", "Xc"), "(X - X.mean(axis=0))")
_COLUMN_MEAN = "X.mean(axis=1, keepdims=True)"


class Pipeline:
    """`core` is the step with the decomposition. `columns` is None until a step settles it."""

    def __init__(self, reader: Reader, core: Entry, domain: Domain) -> None:
        self.reader, self.core, self.domain = reader, core, domain
        self.readings: list[Reading] = []
        self.steps: list[tuple[Entry, Trial]] = []
        self.standardization = Standardization()
        self.columns: bool | None = None
        self.form: str = "array"
        self.fixed_k: int | None = None
        self.known = {"mu": Known(Output("mean", "mu"), "X.mean(axis=0)")}
        #: The core's own call, and what it is given, for the steps that sort its eigenpairs.
        self.unsorted = Call("", "")
        self._lines: list[str] = []
        self._outputs: dict[str, Output] = {}

    @property
    def entries(self) -> list[Entry]:
        return [entry for entry, _ in self.steps]

    @property
    def data(self) -> str:
        return "Xc" if self.has("centered") else "X"

    def has(self, role: str) -> bool:
        return VARIABLES[role] in self.known

    def columns_for(self, entry: Entry) -> bool:
        """A step takes samples as the one before gives them, unless its caller transposes them."""
        for earlier, reading in zip(self.entries, self.readings, strict=False):
            turns = callers_transpose(self.reader.source, earlier.name, entry.name)
            if turns and reading.output("centered"):
                return not reading.call.columns
        return bool(self.columns)

    def copy(self) -> "Pipeline":
        other = copy(self)
        for name, value in vars(self).items():
            setattr(other, name, copy(value) if isinstance(value, (list, dict)) else value)
        return other

    def assume_centered(self) -> None:
        """The submission centers its data somewhere, if not in a step."""
        self.known.setdefault("Xc", CENTERED)

    def assume_covariance(self) -> None:
        own = f"np.cov({self._in_chain(self.data)}, rowvar={bool(self.columns)})"
        self.known.setdefault("S", Known(Output("covariance", "S"), own))

    def add(self, entry: Entry, trial: Trial, *, unsorted: bool = False) -> None:
        reading = trial.unordered().reading if unsorted else trial.reading
        scores, setup = reading.output("scores"), reading.call.setup
        takes_any_rows = {"X", "mu", "W"} <= variables_in(setup)
        if scores and takes_any_rows and not reading.output("new_scores"):
            on_new = renamed(
                scores.expression, result=renamed(setup.rpartition("result = ")[2], X="Y")
            )
            new_scores = replace(scores, role="new_scores", expression=on_new)
            self.readings.append(replace(reading, outputs=(*reading.outputs, new_scores)))
        else:
            self.readings.append(reading)
        self.steps.append((entry, trial))
        self._adopt_conventions(entry, trial)

        step = f"step{len(self._lines) + 1}"
        line = reading.call.setup.removeprefix(self.unsorted.setup)
        self._lines.append(self._in_chain(renamed(line, result=step)))
        raw_pairs = [renamed(line, result="pairs")]
        for output in (*trial.interpretation.intermediates, *reading.outputs):
            own = replace(output, expression=renamed(output.expression, result=step))
            if output in reading.outputs and not output.unordered:
                self._outputs[output.role] = own
            variable = VARIABLES.get(output.role)
            if variable and unsorted and output.unordered:
                self.known[variable] = Known(None, own.expression)
                raw_pairs.append(f"{variable} = {renamed(output.expression, result='pairs')}")
            elif variable:
                given = replace(output, expression=variable, decimals=None, unordered=False)
                self.known[variable] = Known(given, own.expression)
        if unsorted:
            self.unsorted = replace(reading.call, setup="".join(f"{each}\n" for each in raw_pairs))

    def leave_out(self, reason: str) -> None:
        doubt = Doubt(reason, "reading.call")
        self.readings[-1] = self.readings[-1].noting(Ledger(left_out=(doubt,)))

    def chain(self) -> Reading | None:
        asked = {
            each.call.request for each in self.readings if "k" in variables_in(each.call.setup)
        } - {"own"}
        # Steps that take k, or lay out samples, in different senses make no one chain.
        one_sense = len(asked) + bool(self.fixed_k) <= 1
        on_samples = [r for r in self.readings if variables_in(r.call.setup) & {"X", "Xc", "Z"}]
        one_sense &= len({reading.call.columns for reading in on_samples}) <= 1
        one_sense &= not any(reading.ledger.left_out for reading in self.readings)
        if len(self._lines) < 2 or not one_sense or not self._outputs.keys() & set(MAIN_ROLES):
            return None
        module = self.core.statement.cell.module
        request: Request = asked.pop() if asked else "own"
        call = Call(
            module, "\n".join(self._lines), request, self.form, bool(self.columns), self.domain
        )
        roles = (*MAIN_ROLES, "variances", "ratios")
        outputs = tuple(output for role, output in self._outputs.items() if role in roles)
        return Reading(
            "the steps in a chain",
            call,
            outputs,
            self.standardization,
            chain=True,
            fixed_width=self.fixed_k,
        )

    def _adopt_conventions(self, entry: Entry, trial: Trial) -> None:
        call, standardization = trial.reading.call, trial.reading.standardization
        if variables_in(call.setup) & {"X", "Xc", "Z"}:
            self.columns, self.form = call.columns, call.form
        self.domain = call.domain
        if standardization.scaling != "none":
            self.standardization = standardization
        if entry is self.core:
            self.fixed_k = trial.reading.fixed_width

    def _in_chain(self, source: str) -> str:
        """With each given variable replaced by the submission's own result."""
        own = {name: known.own for name, known in ({"Xc": CENTERED} | self.known).items()}
        if self.columns:
            own = {n: text.replace("X.mean(axis=0)", _COLUMN_MEAN) for n, text in own.items()}
        return renamed(source, **own)
