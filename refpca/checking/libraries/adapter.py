"""A library's PCA, declared as plain data."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias, get_args

from refpca.core.errors import InputError, require_one_of
from refpca.engine.reading import Call, Divisor, Output, Reading, Standardization
from refpca.spec.laws.answer import Role, SignRule

Outputs: TypeAlias = Mapping[Role, str]
OUTPUTS: tuple[Role, ...] = (
    "components", "variances", "singular_values", "ratios", "mean", "scores", "new_scores",
    "reconstruction", "noise_variance", "model_covariance", "count",
)  # fmt: skip
FEATURES = ("whiten", "fraction", "fit_transform", "batches", "refit")
CONTAINERS = ("frame", "sparse")
CONVENTIONS = ("divisor", "center", "standardize", "signs", "approximate")


@dataclass(frozen=True, kw_only=True)
class Adapter:
    """How to call a PCA, as Python source. The same lines go into the scripts for bug reports.

    The source can use `np`, the data `X` (n, d), new rows `Y` and the count `k`.

    Attributes:
        imports: Statements that run once.
        fit: Statements that fit k components to X.
        outputs: An expression for each output that it has. `components` are in rows (k, d);
            `scores` are X's and `new_scores` Y's; `reconstruction` is of X, in its units;
            `count` is how many components it says that it holds.
        features: Statements to run in place of `fit`. `whiten` makes the scores whitened;
            `fraction` takes k as a share of the variance; `fit_transform` also sets
            `fit_scores`; `batches` fits the list `batches`; `refit` fits `earlier`, then X.
        accepts: What it takes besides arrays: "frame", "sparse".
        divisor: Of its variances: "n-1", "n" or "1".
        standardize: The divisor of the standard deviations that it scales by, if it does.
        signs: What it makes positive: "largest", "first", "sum" or "largest-score".
        approximate: The share of the best k components' variance that it promises to capture.
        version: An expression for the library's version.
        install: What to tell someone who lacks the library.
    """

    name: str
    imports: str = ""
    fit: str
    outputs: Mapping[Role, str]
    features: Mapping[str, str] = field(default_factory=dict)
    accepts: Collection[str] = ()
    divisor: Divisor = "n-1"
    center: bool = True
    standardize: Divisor | None = None
    signs: SignRule | None = None
    approximate: float | None = None
    version: str = ""
    install: str = ""

    def __post_init__(self) -> None:
        for what, given, known in (
            ("an output", self.outputs, OUTPUTS),
            ("a feature", self.features, FEATURES),
            ("a container", self.accepts, CONTAINERS),
            ("a divisor", [self.divisor, self.standardize or "n"], get_args(Divisor)),
            ("a sign rule", [self.signs or "sum"], get_args(SignRule)),
        ):
            for name in given:
                require_one_of(name, known, what)
        if not isinstance(self.center, bool):
            raise InputError(f"center must be True or False, not {self.center!r}")
        share = self.approximate
        if share is not None and not (isinstance(share, float) and 0 < share < 1):
            raise InputError(f"approximate must be a share between 0 and 1, not {share!r}")
        if not self.outputs:
            raise InputError(f"the adapter {self.name} declares no outputs")
        statements = {"imports": self.imports, "fit": self.fit, **self.features}
        for mode, sources in (("exec", statements.items()), ("eval", self.outputs.items())):
            for place, source in sources:
                try:
                    ast.parse(source, mode=mode)
                except (SyntaxError, TypeError, ValueError) as error:
                    raise InputError(
                        f"{place} in the adapter {self.name} must be Python source: {error}"
                    ) from None


def reading_of(
    adapter: Adapter, code: str | None = None, outputs: Outputs | None = None, **call: Any
) -> Reading:
    """Its plain fit, or other code or outputs. `call` holds further fields of `Call`."""
    return Reading(
        adapter.name,
        Call("", code or adapter.fit, "fraction" if call.get("fixed_share") else "count", **call),
        tuple(
            Output(role, text, "roots", "1")
            if role == "singular_values"
            else Output(role, text, divisor=adapter.divisor)
            for role, text in (outputs or adapter.outputs).items()
        ),
        Standardization("sd", adapter.standardize) if adapter.standardize else Standardization(),
    )


def call_of(callee: str, *positional: str, **options: object) -> str:
    """A call's source. The options' values are literals."""
    keywords = (f"{name}={value!r}" for name, value in options.items())
    return f"{callee}({', '.join([*positional, *keywords])})"
