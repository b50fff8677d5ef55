"""A library's PCA, declared as plain data."""

# A subject's own Python imports this, so it may need nothing but numpy.
import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from refpca.core.errors import InputError, require_one_of
from refpca.spec.laws.answer import Role, SignRule
from refpca.worker.forms import SPARSE

Outputs: TypeAlias = Mapping[Role, str]
Divisor: TypeAlias = Literal["n-1", "n", "1"]
Missing: TypeAlias = Literal["refuse", "drop-rows", "impute"]
OUTPUTS: tuple[Role, ...] = (
    "components", "variances", "singular_values", "ratios", "mean", "scores", "new_scores",
    "reconstruction", "noise_variance", "model_covariance", "count", "loadings",
    "new_reconstruction", "precision", "log_likelihood", "mean_log_likelihood",
)  # fmt: skip
FEATURES = ("whiten", "fraction", "fit_transform", "batches", "refit")
METHODS = ("new", "new_whitened", "fit", "fit_transform", "partial_fit", "inverse", "save")
ACCEPTS = ("frame", "sparse", "fraction", "mle")
#: The kinds of valid input, and of call, that a library can declare that it does not take.
REFUSABLE = (
    "wide", "singular", "constant-column", "one-column", "two-rows", "all-components", "large",
    "extreme-scale", "integers", "float32", "read-only", "frame", "labelled-frame", "sparse",
    *SPARSE, "fraction", "whiten", "batches", "batches-after-fit", "one-new-row", "likelihood",
)  # fmt: skip
CONVENTIONS = ("divisor", "center", "standardize", "signs", "approximate", "missing", "default_k")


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
        methods: An estimator's calls one by one, to be made in any order, in place of `features`.
            `new` and `new_whitened` make it; `fit`, `fit_transform` and `partial_fit` take X;
            `inverse` takes the scores T; `save` stores it and loads it again.
        accepts: "frame" and "sparse" besides arrays; and for k in `fit` or `new`, a "fraction"
            or the word "mle".
        refuses: Kinds of input on which an exception is no failure, such as "wide", or
            "sparse+fraction" for both at once.
        divisor: Of its variances: "n-1", "n" or "1".
        standardize: The divisor of the standard deviations that it scales by, if it does.
        signs: What it makes positive: "largest", "first", "sum" or "largest-score".
        approximate: The share of the best k components' variance that it promises to capture.
        missing: What it does with NaN: "refuse", "drop-rows" or "impute".
        default_k: What it keeps when k is left out of the call: "all", a count, or its "own".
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
    methods: Mapping[str, str] = field(default_factory=dict)
    refuses: Collection[str] = ()
    missing: Missing = "refuse"
    default_k: int | Literal["all", "own"] | None = None

    def __post_init__(self) -> None:
        for name in ("accepts", "refuses"):
            object.__setattr__(self, name, listed(getattr(self, name), name))
        for name in ("outputs", "features", "methods"):
            if not isinstance(getattr(self, name), Mapping):
                raise InputError(f"{name} in the adapter {self.name} must be a dict of source")
        refused = [kind for each in self.refuses for kind in each.split("+")]
        for what, given, known in (
            ("an output", self.outputs, OUTPUTS),
            ("a feature", self.features, FEATURES),
            ("a method", self.methods, METHODS),
            ("something to accept", self.accepts, ACCEPTS),
            ("a kind of input to refuse", refused, REFUSABLE),
            ("a way to handle missing values", [self.missing], get_args(Missing)),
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
        default = self.default_k
        if default not in (None, "all", "own") and not (type(default) is int and default > 0):
            raise InputError(f"default_k must be all, own or a count, not {default!r}")
        if self.methods and not {"new", "fit"} <= self.methods.keys():
            raise InputError(f"the methods of the adapter {self.name} must include new and fit")
        if not self.outputs:
            raise InputError(f"the adapter {self.name} declares no outputs")
        statements = {"imports": self.imports, "fit": self.fit, **self.features}
        for mode, sources in (
            ("exec", [*statements.items(), *self.methods.items()]),
            ("eval", self.outputs.items()),
        ):
            for place, source in sources:
                try:
                    ast.parse(source, mode=mode)
                except (SyntaxError, TypeError, ValueError) as error:
                    raise InputError(
                        f"{place} in the adapter {self.name} must be Python source: {error}"
                    ) from None
        outputs = {role: _without_comment(text) for role, text in self.outputs.items()}
        object.__setattr__(self, "outputs", outputs)


def _without_comment(expression: str) -> str:
    """So that it can be put inside another expression."""
    return ast.unparse(ast.parse(expression)) if "#" in expression else expression


def listed(given: object, setting: str) -> tuple[str, ...]:
    """A setting's words, from a list of them or from text with commas."""
    words = given.split(",") if isinstance(given, str) else given
    if not isinstance(words, Collection):
        raise InputError(f"{setting} must be a list of names, not {given!r}")
    return tuple(str(word).strip() for word in words)


def source_of(adapter: Adapter) -> str:
    """All its statements and expressions, to search in."""
    tables = adapter.outputs, adapter.methods, adapter.features
    return "\n".join([adapter.fit, *(text for table in tables for text in table.values())])


def call_of(callee: str, /, *positional: str, **options: object) -> str:
    """A call's source. The options' values are literals."""
    keywords = (f"{name}={value!r}" for name, value in options.items())
    return f"{callee}({', '.join([*positional, *keywords])})"
