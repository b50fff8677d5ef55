"""A reading, as plain data: Python to run, and what each result is."""

import ast
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, Protocol, TypeAlias

from refpca.engine.decide import Ledger
from refpca.spec.cases.classroom import Domain
from refpca.spec.laws.answer import Role
from refpca.spec.laws.truth import Scaling

Divisor: TypeAlias = Literal["n-1", "n", "1"]
#: What `k` holds in a call: a count, a share to reach (out of 1 or of 100), a share that each
#: component must exceed, or nothing, when the subject chooses for itself.
Request: TypeAlias = Literal["count", "fraction", "percent", "each", "own"]
#: How an output differs from refpca's own terms.
Kind: TypeAlias = Literal[
    "plain", "loadings", "whitened", "roots", "percent", "centered", "new-rows"
]
#: The parts that can show that a subject is a PCA.
MAIN_ROLES: tuple[Role, ...] = ("components", "scores", "reconstruction")


def variables_in(source: str) -> set[str]:
    """The names in a call's source, but not attributes or keys."""
    return set(re.findall(r"(?<![\w.'])[^\W\d]\w*", source))


def readable(expression: str) -> str:
    """A script's variables under their own names."""
    expression = re.sub(r"\brun\.shown_\d+\b", "what it shows", expression)
    expression = re.sub(r"\brun\.plotted_\d+(\[\d\])?", "what it plots", expression)
    return re.sub(r"\brun\.(\w+?)(__\d+)?\b", r"\1", expression)


def renamed(source: str, **replacements: str) -> str:
    """The source with these variables replaced. Attributes, keywords and strings stay."""
    lines = source.encode().split(b"\n")
    for node in _names_from_the_end(source):
        if node.id in replacements:
            line, new = lines[node.lineno - 1], replacements[node.id].encode()
            lines[node.lineno - 1] = line[: node.col_offset] + new + line[node.end_col_offset :]
    return b"\n".join(lines).decode()


@lru_cache(maxsize=1024)
def _names_from_the_end(source: str) -> list[ast.Name]:
    names = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name))
    return sorted(names, key=lambda node: (node.lineno, node.col_offset), reverse=True)


class Script(Protocol):
    """A submission's top-level statements, which a call runs as `script(X, k)`."""

    @property
    def chunks(self) -> list[tuple[bytes, dict[str, str]]]: ...
    @property
    def needs(self) -> frozenset[str]: ...


@dataclass(frozen=True)
class Output:
    """One result of a call, and its conventions.

    Attributes:
        kind: `loadings` are components times their standard deviations; `roots` are standard
            deviations or singular values; a `centered` reconstruction lacks the mean on purpose.
        divisor: Of the variances, where they enter.
        transposed: Components, or samples, are in columns.
        full: It has every component, whatever k is.
        unordered: It is the eigensolver's raw output, which later code sorts.
        any_signs: It is a working value, whose signs later code may have changed.
        decimals: How many it is rounded to.
    """

    role: Role | Literal["scale"]
    expression: str
    kind: Kind = "plain"
    divisor: Divisor = "n-1"
    transposed: bool = False
    full: bool = False
    diagonal: bool = False
    cumulative: bool = False
    unordered: bool = False
    any_signs: bool = False
    decimals: int | None = None

    @property
    def sign_axis(self) -> int | None:
        """The axis along which one component's entries run, where its sign is free."""
        if self.role not in ("components", "scores", "new_scores"):
            return None
        return int((self.role == "components") != self.transposed)


@dataclass(frozen=True)
class Standardization:
    """What each centered column is divided by; `divisor` is its standard deviation's."""

    scaling: Scaling = "none"
    divisor: Divisor = "n-1"


@dataclass(frozen=True)
class Call:
    """Statements that run the subject on the data `X`, new rows `Y` and `k`.

    Attributes:
        form: The key in `worker.forms.FORMS` of the container that the data comes in.
        given: Further variables, which hold the right results of earlier steps.
        given_as: How the data behind those was standardized.
        fixed_k: The k to ask for, whatever the case's is: the subject may have one built in.
        fixed_share: The same, for a share of the variance.
        width: The number of features that the data is turned into, as `engine.wide` does it.
    """

    module: str
    setup: str
    request: Request = "own"
    form: str = "array"
    columns: bool = False
    domain: Domain = field(default_factory=Domain)
    given: tuple[Output, ...] = ()
    given_as: Standardization = Standardization()
    fixed_k: int | None = None
    fixed_share: float | None = None
    script: Script | None = None
    width: int | None = None


@dataclass(frozen=True)
class Reading:
    """A call, and what its results are.

    Attributes:
        chain: It joins steps that are each judged by a reading of their own.
        spot_check: It repeats another reading with a twist, so a few cases are enough.
        option: The parameter with which it departs from the plain call, if it does.
        fixed_width: How many components it keeps, where that number is written into it.
        shares: The numbers in its source that may be a share of the variance to keep.
        unjudged: Outputs that no law looks at.
        ledger: What keeps a pass from being `correct`, or a failure from being `wrong`.
    """

    label: str
    call: Call
    outputs: tuple[Output, ...]
    standardization: Standardization = Standardization()
    chain: bool = False
    spot_check: bool = False
    option: str | None = None
    fixed_width: int | None = None
    shares: tuple[float, ...] = ()
    unjudged: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    ledger: Ledger = field(default_factory=Ledger)

    def noting(self, entries: Ledger) -> "Reading":
        return replace(self, ledger=self.ledger + entries)

    def output(self, role: str) -> Output | None:
        return next((output for output in self.outputs if output.role == role), None)

    @property
    def expressions(self) -> dict[str, str]:
        return {output.role: output.expression for output in self.outputs}

    @property
    def projects(self) -> bool:
        return bool(self.output("scores") or self.output("reconstruction"))

    @property
    def shows_pca(self) -> bool:
        return any(o.role in MAIN_ROLES and not o.unordered for o in self.outputs)
