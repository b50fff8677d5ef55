"""One use of a library: its options, the form of its data, and a sequence of calls."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias

import numpy as np

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.sequences.calls import without_k
from refpca.spec.cases.case import Case
from refpca.spec.laws.answer import Role
from refpca.worker.forms import SPARSE

#: A `partial_fit` takes a share of the rows, or a `few` (one more than k), or two, or one.
Step: TypeAlias = Literal[
    "fit", "fit_transform", "partial_fit", "partial_fit few", "partial_fit 2", "partial_fit 1",
    "transform", "inverse", "read", "save",
]  # fmt: skip
#: For k: a count, a share of the variance, all components, none in the call, the library's
#: estimate of the rank, or with None the case's own.
Request: TypeAlias = int | float | Literal["all", "default", "mle"] | None
FITS: tuple[Step, ...] = ("fit", "fit_transform")
#: The trait that each form of the data gives a use, besides its own name.
_CONTAINERS = {
    "fortran": "memory-order",
    "strided": "memory-order",
    "labelled-frame": "frame",
    **dict.fromkeys(SPARSE, "sparse"),
}
#: For an adapter with no `methods`: the feature that gives each trait.
FEATURE_OF = {
    "whiten": "whiten",
    "fraction": "fraction",
    "fit-transform": "fit_transform",
    "batches": "batches",
    "refit": "refit",
}
_NEEDS: dict[str, tuple[str, ...]] = {
    "transform": ("new_scores",),
    "inverse": ("inverse", "scores"),
    "read": (),
    "fit_transform": ("fit_transform", "scores"),
}


@dataclass(frozen=True)
class Use:
    """The rows seen since the last `fit` are always the case's, so the truth is the case's too.
    Any earlier fit is to other data.

    Attributes:
        form: A key of `worker.forms.FORMS`.
        dtype: The type to give the data, and `new_rows` how many of those to keep.
        twin: Another model is fitted first, plainly, and should be the same.
        nan: The data has a missing value.
        only: The outputs to read. If it is empty, all are read.
    """

    steps: tuple[Step, ...] = ("fit",)
    k: Request = None
    whiten: bool = False
    form: str = "array"
    dtype: str | None = None
    new_rows: int | None = None
    twin: bool = False
    nan: bool = False
    only: tuple[Role, ...] = ()

    @cached_property
    def last_fit(self) -> int:
        """The index of the step from which on the model sees the case's rows."""
        return max((i for i, step in enumerate(self.steps) if step in FITS), default=0)

    @cached_property
    def traits(self) -> frozenset[str]:
        """A word for each way in which it differs from a plain fit."""
        batched = [i for i, step in enumerate(self.steps) if is_batch(step)]
        resumed = self.steps[self.last_fit] in FITS and batched and batched[-1] > self.last_fit
        flags = {
            "whiten": self.whiten,
            "fraction": isinstance(self.k, float),
            "default-k": self.k == "default",
            "mle": self.k == "mle",
            "other-k": isinstance(self.k, int) or self.k == "all",
            "fit-transform": "fit_transform" in self.steps,
            "batches": batched,
            "batches-after-fit": resumed,
            "refit": self.last_fit,
            "save": "save" in self.steps,
            "dtype": self.dtype,
            "new-rows": self.new_rows,
            "twin": self.twin,
            "nan": self.nan,
            self.form: self.form != "array",
            _CONTAINERS.get(self.form, ""): self.form in _CONTAINERS,
        }
        return frozenset(trait for trait, is_set in flags.items() if is_set)

    def count(self, adapter: Adapter, case: Case) -> int | None:
        """How many components it asks for, unless the library is to choose."""
        n, d = case.X.shape
        request = adapter.default_k if self.k == "default" else self.k
        if request == "mle":  # it is asked only on data whose rank is exact
            return int(np.linalg.matrix_rank(case.X - case.X[0]))
        if request is None:
            # With every component kept, a method that drops the rest after each batch drops none.
            return min(n - 1, d) if "batches" in self.traits else case.k
        return min(n, d) if request == "all" else request if isinstance(request, int) else None

    def roles(self, adapter: Adapter) -> tuple[Role, ...]:
        """The adapter's outputs that it reads."""
        fitted = ("components", "variances", "singular_values")
        of_fit = tuple(role for role in adapter.outputs if role in fitted) if self.nan else ()
        return self.only or of_fit or tuple(adapter.outputs)

    def data(self, case: Case) -> Case:
        return _varied(case, self.dtype, self.new_rows) if self.dtype or self.new_rows else case

    def is_possible(self, adapter: Adapter, case: Case) -> bool:
        """Whether the library offers all this, and a right PCA has one answer to it."""
        return self._is_offered(adapter) and self._suits(adapter, case)

    def simpler(self) -> Iterator["Use"]:
        """Each use with one option or one step less, or with a plain `fit` for another."""
        plain = Use()
        for name in ("form", "dtype", "new_rows", "twin", "whiten", "k"):
            if getattr(self, name) != getattr(plain, name):
                yield replace(self, **{name: getattr(plain, name)})
        for i, step in enumerate(self.steps):
            for other in [(), ("fit",)] if step == "fit_transform" or is_batch(step) else [()]:
                steps: tuple[Step, ...] = (*self.steps[:i], *other, *self.steps[i + 1 :])  # type: ignore[arg-type]
                if steps and (steps[0] in FITS or is_batch(steps[0])):
                    yield replace(self, steps=steps)

    def _is_offered(self, adapter: Adapter) -> bool:
        traits, methods = self.traits, adapter.methods
        if not traits & {"frame", "sparse", "mle"} <= set(adapter.accepts):
            return False
        if "new-rows" in traits and "new_scores" not in adapter.outputs:
            return False
        if self.twin and not adapter.outputs.keys() & {"components", "scores"}:
            return False
        needed = traits & FEATURE_OF.keys() - set(adapter.accepts)
        if methods:
            calls = [step.split()[0] for step in self.steps] + ["new_whitened"] * self.whiten
            names = {name for call in calls for name in _NEEDS.get(call, (call,))}
            offered = "fraction" not in needed and names <= {*methods, *adapter.outputs}
            code = methods["new"]
        else:
            # A feature is one block of statements, which cannot be mixed with another.
            features = [FEATURE_OF[trait] for trait in needed]
            code = adapter.features.get(features[0], "") if features else adapter.fit
            fits = [step for step in self.steps if step in FITS]
            offered = (
                bool(code)
                and len(features) <= 1
                and all(step in FITS or is_batch(step) for step in self.steps)
                and len(fits) <= (0 if "batches" in traits else 2)
                and (self.steps != ("fit_transform",) or "scores" in adapter.outputs)
            )
        can_omit_k = adapter.default_k is not None and without_k(code) != code
        return offered and (self.k != "default" or can_omit_k)

    def _suits(self, adapter: Adapter, case: Case) -> bool:
        (n, d), count = case.X.shape, self.count(adapter, case)
        if self.k == "default" and (count or 0) > min(n, d):
            return False
        if self.nan and case.X.dtype.kind != "f":
            return False
        if self.dtype and not _can_be(case, self.dtype):
            return False
        if "batches" in self.traits:
            # With no k given, the size of the first batch limits it.
            keeps_all = count == min(n - 1, d) and (self.k != "default" or n > d + 1)
            return bool(keeps_all and n > 2)
        return True


def is_batch(step: Step) -> bool:
    return step.startswith("partial_fit")


def _can_be(case: Case, dtype: str) -> bool:
    with np.errstate(all="ignore"):
        is_exact = np.array_equal(case.X.astype(dtype), case.X)
    return is_exact or (dtype == "float32" and not case.tags & {"offset", "scale", "own"})


@lru_cache(maxsize=256)
def _varied(case: Case, dtype: str | None, new_rows: int | None) -> Case:
    X = case.X.astype(dtype or case.X.dtype)
    return replace(case, X=X, new_rows=case.new_rows[:new_rows])
