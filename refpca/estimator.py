"""The solvers as a scikit-learn estimator."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state, validation

from refpca.core.arrays import Floats, Numbers
from refpca.core.containers import computed, is_dask_array, is_sparse
from refpca.core.errors import InputError
from refpca.core.inputs import is_whole, real_matrix, reals, rounded
from refpca.solvers import SOLVERS, check_solver, decompose, incremental
from refpca.solvers.choice import Choice, check_k
from refpca.solvers.decomposition import Decomposition
from refpca.solvers.likelihood import Model
from refpca.solvers.moments import Moments, merged
from refpca.solvers.randomized import Sketch
from refpca.solvers.result import PCAResult
from refpca.solvers.whitening import rounding_floor, whitening_divisors


class _WrongType(InputError, TypeError):
    """What scikit-learn's estimators refuse with a TypeError."""


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Principal component analysis by `refpca.pca`, always in float64.

    Args:
        n_components: `pca`'s k: None, a count, a fraction of the variance, or "elbow".
        solver, center, scale, ddof, oversampling, power_steps: As in `pca`.
        whiten: Give the scores unit variance. Those of a component with none stay near zero.
        random_state: The seed for "randomized", a `RandomState`, or None for numpy's global one.

    Attributes:
        components_: (k, d), orthonormal rows.
        explained_variance_, explained_variance_ratio_, singular_values_: (k,).
        loadings_: (d, k), each component times its standard deviation, in a column.
        mean_, scale_: (d,), what is subtracted and divided by; zeros and ones when switched off.
        noise_variance_: The mean of the dropped variances, among min(n, d).
        residual_: `PCAResult.residual`.
        n_components_, n_samples_, n_features_in_, feature_names_in_: As in scikit-learn.

    >>> PCA(1, ddof=0).fit([[4, 0], [-4, 0], [0, 1], [0, -1]]).explained_variance_.round(12)
    array([8.])
    """

    # Defaults for estimators pickled by refpca 0.1.0, which lack these attributes.
    _remainder: Numbers | None = None
    _from_covariance = False
    # The batches that are yet to be decomposed, with n_components, ddof and scale.
    _waiting: tuple[Moments, Choice, int, bool] | None = None

    def __init__(
        self,
        n_components: Choice = None,
        *,
        solver: str = "auto",
        center: bool = True,
        scale: bool = False,
        whiten: bool = False,
        ddof: int = 1,
        random_state: int | np.random.RandomState | None = Sketch.seed,
        oversampling: int = Sketch.oversampling,
        power_steps: int = Sketch.power_steps,
    ) -> None:
        self.n_components, self.solver, self.ddof = n_components, solver, ddof
        self.center, self.scale, self.whiten = center, scale, whiten
        self.random_state = random_state
        self.oversampling, self.power_steps = oversampling, power_steps

    def fit(self, X: ArrayLike, y: object = None) -> "PCA":
        """Fit to X (n, d), forgetting all earlier data."""
        self._forget("n_features_in_", "feature_names_in_", "_seen")
        data = self._validated(X, reset=True, streamed=self.solver == "incremental", min_rows=2)
        check_k(self.n_components, int(np.nanmin(data.shape)), "n_components")
        sketch = Sketch(self._seed(), self.oversampling, self.power_steps)
        found = decompose(
            data, self.n_components, self.solver, sketch,
            ddof=self.ddof, center=self.center, scale=self.scale,
        )  # fmt: skip
        self._publish(
            found, self.n_components, from_covariance=SOLVERS[self.solver] == "covariance"
        )
        self._seen: Moments | Decomposition | None = found
        self._centered = self.center
        return self

    def partial_fit(self, X: ArrayLike, y: object = None) -> "PCA":
        """Add a batch of one row or more, by the "incremental" solver whatever `solver` is.

        The estimator counts as fitted once the rows so far have the PCA that was asked for.
        That PCA is computed when it is first used, and not after each batch.
        """
        first = not hasattr(self, "_seen")
        batch = reals(self._validated(X, reset=first))
        check_solver(self.solver)
        check_k(self.n_components, batch.shape[1], "n_components")
        if not is_whole(self.ddof) or self.ddof < 0:
            raise InputError(f"ddof must be a whole number, at least 0, not {self.ddof!r}")
        moments = incremental.summarize(batch, center=self.center)
        if not first:
            if (seen := self._moments()) is None:
                raise InputError(
                    "partial_fit cannot go on from the few components of a randomized or a large "
                    "sparse fit"
                )
            if self._centered != self.center:
                raise InputError("center has changed since the earlier batches; call fit")
            moments = merged(seen, moments)
        self._seen, self._centered = moments, self.center
        self._forget()
        self._waiting = moments, self.n_components, self.ddof, self.scale
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The scores (m, k) of the rows X (m, d), which may be sparse."""
        scores = self._fitted().transform(self._validated(X, reset=False))
        return scores / self._divisors if self.whiten else scores

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """The rows (m, d), in the data's units, that the scores X (m, k) stand for."""
        fitted, scores = self._fitted(), rounded(real_matrix(X))
        if scores.shape[1] != self.n_components_:
            raise InputError(f"X has {scores.shape[1]} columns for {self.n_components_} components")
        return fitted.inverse_transform(scores * self._divisors if self.whiten else scores)

    def get_covariance(self) -> Floats:
        """The covariance (d, d) of probabilistic PCA's model, in the data's units: the kept
        variances along the components, and `noise_variance_` along every other direction."""
        return self._model().covariance()

    def get_precision(self) -> Floats:
        """The inverse of `get_covariance()`, which is refused if the model is singular."""
        return self._model().precision()

    def score_samples(self, X: ArrayLike) -> Floats:
        """The log-likelihood (m,) of each row of X under that model, or −∞ if it is singular."""
        return self._model().log_densities(self._validated(X, reset=False))

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The mean of `score_samples`."""
        return float(self.score_samples(X).mean())

    def _model(self) -> Model:
        fitted = self._fitted()
        floor = rounding_floor(self.n_samples_, len(fitted.mean), self._from_covariance)
        return Model(fitted, self.noise_variance_, floor)

    def _moments(self) -> Moments | None:
        seen = self._seen
        return incremental.resumed(seen) if isinstance(seen, Decomposition) else seen

    def _catch_up(self) -> None:
        """Publish the PCA of the batches so far, with the options that the last one came with."""
        if (waiting := self._waiting) is None:
            return
        moments, k, ddof, scale = waiting
        try:
            found = incremental.decompose(moments, ddof=ddof, scale=scale)
            check_k(k, found.frame.most, "n_components")
            self._publish(found, k, from_covariance=False)
        except InputError as error:  # too few rows, or a constant column: a later batch may help
            self._lacking = str(error)
        self._waiting = None

    def _publish(self, found: Decomposition, k: Choice, *, from_covariance: bool) -> None:
        kept = found.keep(k)
        count = len(kept.variances)
        self.components_, self.singular_values_ = kept.components, kept.singular_values
        self.explained_variance_, self.explained_variance_ratio_ = kept.variances, kept.ratios
        self.loadings_ = kept.components.T * np.sqrt(kept.variances)
        self.mean_, self.scale_, self.residual_ = kept.mean, kept.scale, kept.residual
        self._remainder, self._from_covariance = kept._remainder, from_covariance
        self.n_components_, self.n_samples_ = count, found.frame.count
        self.noise_variance_ = found.mean_dropped(count)
        self._divisors = whitening_divisors(found, count, from_covariance=from_covariance)

    def _forget(self, *also: str) -> None:
        """Drop what `_publish` set, or why it could not."""
        attributes: Any = vars(self)
        fitted = {name for name in attributes if name.endswith("_") and not name.endswith("_in_")}
        for name in (*fitted, "_lacking", "_waiting", *also):
            attributes.pop(name, None)

    def _fitted(self) -> PCAResult:
        self._catch_up()
        if hasattr(self, "_lacking"):
            raise NotFittedError(f"the batches so far are not enough: {self._lacking}")
        validation.check_is_fitted(self)
        return PCAResult(
            self.components_, self.explained_variance_, self.explained_variance_ratio_,
            self.singular_values_, self.mean_, self.scale_, _remainder=self._remainder,
        )  # fmt: skip

    def _validated(self, X: Any, *, reset: bool, streamed: bool = False, min_rows: int = 1) -> Any:
        """X for the solvers, with its feature names recorded or compared.

        scikit-learn never converts it: that would round long numbers and drop masks.
        """
        if streamed and (isinstance(X, np.memmap) or is_dask_array(X)):
            self._check_as_scikit_learn(X, reset=reset, **_UNREAD)
            return X
        X, checks = computed(X), {"accept_sparse": True, "ensure_min_samples": min_rows}
        if is_sparse(X):
            self._check_as_scikit_learn(X, reset=reset, **checks, **_UNSCANNED)
            return X
        try:
            data = reals(X, scan=False)
        except InputError as error:
            # scikit-learn's checks recognize some errors by their wording, so its message is added.
            self._check_as_scikit_learn(X, f"{error}. ", reset=reset, **checks, **_UNSCANNED)
            raise
        is_empty = len(data) < min_rows or not data.shape[1]
        options = {**checks, **_UNSCANNED} if is_empty else _UNREAD
        self._check_as_scikit_learn(X, reset=reset, **options)
        return data

    @np.errstate(all="ignore")
    def _check_as_scikit_learn(self, X: Any, cause: str = "", /, **options: Any) -> None:
        try:
            _validate_data(self, X, **options)
        except (ValueError, OverflowError, RuntimeError) as error:
            raise InputError(f"{cause}{error}") from None
        except TypeError as error:
            raise _WrongType(f"{cause}{error}") from None

    def _seed(self) -> Any:
        state = self.random_state
        if is_whole(state):
            return state
        if not (state is None or isinstance(state, np.random.RandomState)):
            raise InputError(f"random_state must be a seed, a RandomState or None, not {state!r}")
        return check_random_state(state).randint(2**31 - 1) if self.solver == "randomized" else 0

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.startswith("_") and not name.endswith("_in_"):
            self._catch_up()
        return object.__getattribute__(self, name)

    def __dir__(self) -> list[str]:
        self._catch_up()
        return list(super().__dir__())

    def __getstate__(self) -> dict[str, Any]:
        """With a triangular root, from which nobody can read the rows that were fitted."""
        self._catch_up()
        state = dict(super().__getstate__())
        if "_seen" in state:
            seen = self._moments()
            state["_seen"] = seen and replace(seen, root=np.linalg.qr(seen.root, mode="r"))
        return state

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "components_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self.solver in ("auto", "randomized")
        return tags


if hasattr(validation, "validate_data"):
    _validate_data = validation.validate_data
    _UNREAD, _UNSCANNED = {"skip_check_array": True}, {"ensure_all_finite": False}
else:  # the names before scikit-learn 1.6
    _validate_data = BaseEstimator._validate_data
    # Unless it copies, 1.4 fails on a DataFrame that wraps a read-only array.
    _UNREAD, _UNSCANNED = {"cast_to_ndarray": False}, {"force_all_finite": False, "copy": True}
