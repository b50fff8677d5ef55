"""The ways of calling a library besides a plain fit. Each is checked under a law of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from refpca.checking.libraries.adapter import Adapter, Outputs, reading_of
from refpca.engine.reading import Reading
from refpca.spec.cases.case import Case
from refpca.spec.laws.answer import Role
from refpca.spec.laws.checks import LAWS

Refusable = Literal["nothing", "degenerate", "anything"]
Plan = Callable[[Adapter, Case], Sequence[Reading]]


@dataclass(frozen=True)
class Way:
    """If `law` is one of the laws of an answer, that one alone judges the runs. Otherwise they
    must pass every law that the plain fit passes.

    Attributes:
        plan: The runs on a case; none when the library lacks the feature.
        cases: The names of those that it is tried on; all, if there are none.
        may_refuse: What a library may clearly refuse in this way: `anything` where libraries
            offer it with some of their solvers only.
    """

    law: str
    statement: str
    plan: Plan
    cases: tuple[str, ...] = ()
    may_refuse: Refusable = "degenerate"


WAYS: dict[str, Way] = {}
NAN = "nan"
_FEW = ("plain", "plain-all", "iris", "wide", "rows-50", "plain-shifted-1e8")
_FULL_RANK = (*_FEW, "wine", "tall", "tie", "integers", "plain-scaled-1e-9", "plain-scaled-1e9")
_BATCHED = ("plain", "iris", "wine", "tall", "wide", "plain-shifted-1e8", "integers")
_SHARES = (0.99, 0.9, 0.6, 0.3)


def _way(law: str, *cases: str, may_refuse: Refusable = "degenerate") -> Callable[[Plan], Plan]:
    """Define a way. The function's docstring is its statement, unless its law has one."""

    def register(plan: Plan) -> Plan:
        statement = LAWS[law].statement if law in LAWS else " ".join((plan.__doc__ or "").split())
        WAYS[law] = Way(law, statement, plan, cases, may_refuse)
        return plan

    return register


def _feature(
    adapter: Adapter, name: str, before: str = "", outputs: Outputs | None = None, **call: Any
) -> list[Reading]:
    code = adapter.features.get(name)
    return [reading_of(adapter, before + code, outputs, **call)] if code else []


@_way("whitening", *_FULL_RANK, "graded", "graded-tall", "low-rank", "rows-501")
def _whitening(adapter: Adapter, case: Case) -> list[Reading]:
    scores = adapter.outputs.get("scores")
    return _feature(adapter, "whiten", outputs={"whitened": scores}) if scores else []


@_way("whitened-model", *_FEW, "wine", "tall")
def _whitened_model(adapter: Adapter, case: Case) -> list[Reading]:
    """Whitening divides the scores by their standard deviations, and changes nothing else: not
    the components, the variances, the reconstruction or the model's covariance."""
    whitened: tuple[Role, ...] = ("scores", "new_scores")
    outputs = {r: text for r, text in adapter.outputs.items() if r not in whitened}
    if variances := adapter.outputs.get("variances"):
        for role in adapter.outputs.keys() - outputs.keys():
            outputs[role] = f"({adapter.outputs[role]}) * np.sqrt(np.asarray({variances})[:k])"
    return _feature(adapter, "whiten", outputs=outputs) if outputs else []


@_way("fit-transform")
def _fit_transform(adapter: Adapter, case: Case) -> list[Reading]:
    scores = adapter.outputs.get("scores")
    outputs: Outputs = {"fit_scores": "fit_scores", "scores": scores or ""}
    return _feature(adapter, "fit_transform", outputs=outputs) if scores else []


@_way("fraction", *_FULL_RANK, "all-tied", "low-rank", may_refuse="anything")
def _fraction(adapter: Adapter, case: Case) -> list[Reading]:
    return [each for share in _SHARES for each in _feature(adapter, "fraction", fixed_share=share)]


@_way("batches", *_BATCHED, may_refuse="nothing")
def _batches(adapter: Adapter, case: Case) -> list[Reading]:
    """Batches equal one fit, even a batch with fewer rows than features, or with one row."""
    # With every component kept, a method that drops the rest after each batch drops nothing.
    n, d = case.X.shape
    k = min(n - 1, d)
    cuts = sorted({cut for cut in (k + 1, k + 3, n - 1) if k < cut < n}) or [n - 1]
    return _feature(adapter, "batches", f"batches = np.split(X, {cuts})\n", fixed_k=k)


@_way("nested", *_FULL_RANK)
def _nested(adapter: Adapter, case: Case) -> list[Reading]:
    """A smaller k gives the leading part of a larger one."""
    per_component = ("components", "variances", "singular_values", "ratios", "scores")
    outputs = {role: text for role, text in adapter.outputs.items() if role in per_component}
    return [reading_of(adapter, outputs=outputs, fixed_k=k) for k in range(1, case.k)]


@_way("too-many", "wide", may_refuse="anything")
def _too_many(adapter: Adapter, case: Case) -> list[Reading]:
    """Asked for more components than it can hold, it refuses, or says how many it holds."""
    return [reading_of(adapter, fixed_k=case.X.shape[1])] * ("count" in adapter.outputs)


@_way("refit", *_FEW)
def _refit(adapter: Adapter, case: Case) -> list[Reading]:
    """Fitting again forgets the earlier data."""
    return _feature(adapter, "refit", "earlier = X[:, ::-1] * 2 + 1\n")


@_way("memory-order", *_FEW)
def _memory_order(adapter: Adapter, case: Case) -> list[Reading]:
    """Data in Fortran order, or a strided view, gives the same PCA."""
    return [reading_of(adapter, form=form) for form in ("fortran", "strided")]


@_way("read-only", *_FEW)
def _read_only(adapter: Adapter, case: Case) -> list[Reading]:
    """Read-only data gives the same PCA."""
    return [reading_of(adapter, form="read-only")]


@_way("data-frame", *_FEW, "integers", may_refuse="anything")
def _data_frame(adapter: Adapter, case: Case) -> list[Reading]:
    """A pandas DataFrame gives the same PCA as an array."""
    return [reading_of(adapter, form="frame")] * ("frame" in adapter.accepts)


@_way("sparse", "plain", "iris", "wide", "rows-50", "integers", may_refuse="anything")
def _sparse(adapter: Adapter, case: Case) -> list[Reading]:
    """A sparse matrix gives the same PCA as an array."""
    return [reading_of(adapter, form="sparse")] * ("sparse" in adapter.accepts)


@_way(NAN, "plain", "wide", "rows-50")
def _nan(adapter: Adapter, case: Case) -> list[Reading]:
    """A NaN in the data is refused, or shows in the fit. It never yields plausible numbers."""
    fitted = ("components", "variances", "singular_values")
    outputs = {r: text for r, text in adapter.outputs.items() if r in fitted} or adapter.outputs
    spoiling = "X = X.copy()\nX[1, -1] = np.nan\n"
    floating = np.issubdtype(case.X.dtype, np.floating)
    return [reading_of(adapter, spoiling + adapter.fit, outputs)] * floating
