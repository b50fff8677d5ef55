"""The ways of calling a library besides a plain fit, such as in batches or on sparse input.

Each has a few short uses that always run, whatever the state machine draws. A failure that the
machine finds is shrunk, and is then reported under the first way whose trait it still has.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nextafter

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.sequences.use import Use
from refpca.spec.cases.case import Case
from refpca.spec.laws.checks import LAWS
from refpca.worker.forms import SPARSE

#: The cases that the state machine runs on, besides the user's own.
WALKED = ("plain", "iris", "wide", "rows-50", "integers", "counts")


@dataclass(frozen=True)
class Way:
    """One feature of a library. Its uses must pass every law that the plain fit passes.

    Attributes:
        law: The name that its failures are reported under.
        trait: The one of `Use.traits` that marks its uses.
        cases: The cases to try it on, besides `WALKED`. With none, it is tried on all.
        uses: The uses that the suite has made since its first edition.
        added: The uses that the second edition added.
        alone: Only the law of its own name, `runs` and `shapes` count on these uses.
    """

    law: str
    trait: str
    statement: str
    cases: Sequence[str]
    uses: Sequence[Use] = ()
    added: Sequence[Use] = ()
    alone: bool = False

    def is_tried_on(self, case: Case) -> bool:
        return case.name in (self.cases or [case.name]) or (bool(self.trait) and is_walked(case))

    def uses_on(self, adapter: Adapter, case: Case) -> list[Use]:
        uses = [*self.uses, *self.added]
        if self.law == "nested":
            uses = [Use(k=k) for k in range(1, case.k)] + list(self.added) * is_walked(case)
        if self.law == "too-many":
            uses = [Use(k=case.X.shape[1])] * ("count" in adapter.outputs)
        if self.law == "whitening" and "scores" not in adapter.outputs:
            return []
        if self.law == "mle" and (case.name not in self.cases or not adapter.center):
            return []
        if self.law == NAN and adapter.missing == "impute":
            return []
        # Only the way `repeatable` finds out whether two fits should agree at all.
        uses = [use for use in uses if not use.twin or WAYS["repeatable"].is_tried_on(case)]
        return [use for use in uses if self.is_tried_on(case) and use.is_possible(adapter, case)]


def is_walked(case: Case) -> bool:
    return case.name in WALKED or "own" in case.tags


def way_of(use: Use, law: str) -> str:
    """The name to report under, when a use that cannot be made simpler breaks a law."""
    if law in ("input-unchanged", "repeatable") and use.traits <= {"whiten", "twin"}:
        return law
    if law == "whitening" and use.traits == {"whiten"}:
        return law
    return next((way.law for way in WAYS.values() if way.trait in use.traits), law)


NAN = "nan"
_FEW = ("plain", "plain-all", "iris", "wide", "rows-50", "plain-shifted-1e8")
_FULL_RANK = (*_FEW, "wine", "tall", "tie", "integers", "plain-scaled-1e-9", "plain-scaled-1e9")
_HARD = ("iris-shifted-1e8", "plain-shifted-1e5", "tie", "low-rank", "graded", "plain-scaled-1e-9")
_BATCHED = ("plain", "iris", "wine", "tall", "wide", "plain-shifted-1e8", "integers", "rows-100000")
_LOW_RANK = ("low-rank", "duplicate-column", "constant-column", "counts")
_ALL = [
    Way(
        "sparse", "sparse", "A sparse matrix or array, in any format, gives the same PCA.",
        (*_HARD, "float32", "bytes"),
        [Use(form=SPARSE[0])], [Use(form=form) for form in SPARSE[1:]],
    ),
    Way(
        "data-frame", "frame", "A DataFrame gives the same PCA as an array, whatever its labels.",
        _FEW, [Use(form="frame")], [Use(form="labelled-frame")],
    ),
    Way(
        "memory-order", "memory-order",
        "Data in Fortran order, or a strided view, gives the same PCA.",
        _FEW, [Use(form="fortran"), Use(form="strided")],
    ),
    Way(
        "read-only", "read-only", "Read-only data gives the same PCA.",
        _FEW, [Use(form="read-only")],
    ),
    Way(
        "dtype", "dtype", "The same numbers in another type give the same PCA, to its precision.",
        WALKED, added=[Use(dtype="float32"), Use(dtype="int32")],
    ),
    Way(
        "saved-model", "save", "A model that is saved and loaded again is the same model.",
        _FEW, added=[Use(("fit", "save"))],
    ),
    Way(
        "batches", "batches",
        "Batches equal one fit, even a batch with fewer rows than features, or with one row.",
        _BATCHED,
        [Use(("partial_fit few", "partial_fit 2", "partial_fit", "partial_fit 1"))],
        [Use(("partial_fit", "partial_fit"))],
    ),
    Way(
        "refit", "refit", "Fitting again forgets the earlier data.",
        (*_FEW, "rows-501"), [Use(("fit", "fit"))], [Use(("fit", "read", "transform", "fit"))],
    ),
    Way(
        "fit-transform", "fit-transform", LAWS["fit-transform"].statement,
        (), [Use(("fit_transform",))], [Use(("fit_transform",), twin=True)],
    ),
    Way(
        "fraction", "fraction", LAWS["fraction"].statement,
        (*_FULL_RANK, "all-tied", "low-rank"),
        [Use(k=share) for share in (0.99, 0.9, 0.6, 0.3)], [Use(k=nextafter(1, 0))],
    ),
    Way(
        "default-k", "default-k",
        "With no k given, it keeps what its default says, and None means all components.",
        (*_FEW, "wine", "square", "tall"), added=[Use(k="default")],
    ),
    Way(
        "mle", "mle",
        "Asked to estimate k by maximum likelihood, on data with no noise it finds the rank.",
        _LOW_RANK, added=[Use(k="mle")],
    ),
    Way(
        "whitened-model", "whiten",
        "Whitening divides the scores by their standard deviations, and changes nothing else: not "
        "the components, the variances, the reconstruction or the model's covariance.",
        (*_FEW, "wine", "tall"), [Use(whiten=True)],
    ),
    Way(
        "whitening", "whiten", LAWS["whitening"].statement,
        (*_FULL_RANK, "graded", "graded-tall", "low-rank", "rows-501"),
        [Use(whiten=True, only=("whitened",))], alone=True,
    ),
    Way(
        "nested", "other-k", "A smaller k gives the leading part of a larger one.",
        _FULL_RANK, added=[Use(k="all")],
    ),
    Way(
        "new-rows", "new-rows", LAWS["new-rows"].statement,
        WALKED, added=[Use(new_rows=1), Use(new_rows=2)],
    ),
    Way(
        "repeatable", "twin", LAWS["repeatable"].statement, ("rows-501",),
        added=[Use(twin=True), Use(twin=True, k="all"), Use(("fit", "fit"), twin=True)],
    ),
    Way(
        "too-many", "",
        "Asked for more components than it can hold, it refuses, or says how many it holds.",
        ("wide",),
    ),
    Way(
        NAN, "",
        "A NaN in the data is refused, or shows in the fit, or is handled as declared. It never "
        "yields plausible numbers.",
        ("plain", "wide", "rows-50"), [Use(nan=True)],
    ),
]  # fmt: skip
WAYS = {way.law: way for way in _ALL}
