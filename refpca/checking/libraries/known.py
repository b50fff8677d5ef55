"""The libraries that `refpca check` knows by name. Each is a function of the user's options."""

from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from refpca.checking.libraries.adapter import Adapter, call_of
from refpca.checking.libraries.command import command_adapter
from refpca.checking.libraries.estimators import constructor, estimator_adapter
from refpca.core.errors import InputError
from refpca.spec.laws.answer import SignRule

Declare = Callable[..., Adapter]
LIBRARIES: dict[str, Declare] = {}
#: A class, by its package and name, whose instances and subclasses have a library's conventions.
CLASSES = {
    ("sklearn", "PCA"): "sklearn",
    ("sklearn", "IncrementalPCA"): "sklearn-incremental",
    ("sklearn", "TruncatedSVD"): "sklearn-truncated-svd",
    ("statsmodels", "PCA"): "statsmodels",
    ("dask_ml", "PCA"): "dask-ml",
    ("mlxtend", "PrincipalComponentAnalysis"): "mlxtend",
    ("refpca", "PCA"): "refpca",
}
#: What a solver that is approximate by design is held to, unless the user declares otherwise.
_SHARE = 0.9
_NOISE_MODEL = ("noise_variance", "model_covariance")


def _library(name: str, package: str) -> Callable[[Declare], Declare]:
    def register(declare: Declare) -> Declare:
        install = package if " " in package else f"pip install {package}"
        LIBRARIES[name] = lambda **options: replace(declare(**options), name=name, install=install)
        return declare

    return register


def _of_sklearn(class_name: str, options: dict[str, Any], *lacks: str) -> Adapter:
    imports = f"import sklearn\nfrom sklearn.decomposition import {class_name}"
    adapter = estimator_adapter("", imports, constructor(class_name, options), lacks=lacks)
    return replace(adapter, accepts=("frame", "sparse"), version="sklearn.__version__")


def _sklearn_signs() -> SignRule:
    release = tuple(map(int, version("scikit-learn").split(".")[:2]))
    return "largest" if release >= (1, 5) else "largest-score"


@_library("sklearn", "scikit-learn")
def _sklearn(**options: Any) -> Adapter:
    solver = options.get("svd_solver")
    seeded = {} if solver in ("full", "covariance_eigh") else {"random_state": 0}
    return replace(
        _of_sklearn("PCA", seeded | options, "batches"),
        signs=_sklearn_signs(),
        approximate=_SHARE if solver == "randomized" else None,
    )


@_library("sklearn-incremental", "scikit-learn")
def _sklearn_incremental(**options: Any) -> Adapter:
    adapter = _of_sklearn("IncrementalPCA", options, "fraction")
    return replace(adapter, signs="largest", approximate=_SHARE)


@_library("sklearn-truncated-svd", "scikit-learn")
def _sklearn_truncated_svd(**options: Any) -> Adapter:
    # Its variances and ratios are those of its scores about their mean, which is no PCA's.
    lacks = ("variances", "ratios", "mean", "count", *_NOISE_MODEL, "whiten", "fraction", "batches")
    return replace(
        _of_sklearn("TruncatedSVD", {"random_state": 0} | options, *lacks),
        center=False,
        signs=_sklearn_signs(),
        approximate=None if options.get("algorithm") == "arpack" else _SHARE,
    )


@_library("statsmodels", "statsmodels")
def _statsmodels(**options: Any) -> Adapter:
    def fit(normalize: bool) -> str:
        return "model = " + call_of("PCA", "X", "ncomp=k", **options | {"normalize": normalize})

    standardize = options.get("standardize", True)
    return Adapter(
        name="",
        imports="import statsmodels\nfrom statsmodels.multivariate.pca import PCA",
        fit=fit(False),
        outputs={
            "components": "model.loadings.T",
            "variances": "model.eigenvals",
            "scores": "model.factors",
            "reconstruction": "model.projection",
        },
        features={"whiten": fit(True)},
        accepts=("frame",),
        divisor="1",
        center=bool(standardize or options.get("demean", True)),
        standardize="n" if standardize else None,
        version="statsmodels.__version__",
    )


_DASK = """\
import dask, dask.array, dask.dataframe, dask_ml
from dask_ml.decomposition import PCA

dask.config.set(scheduler="synchronous")

def lazy(X):
    if hasattr(X, "columns"):
        return dask.dataframe.from_pandas(X, npartitions=1)
    return dask.array.from_array(X, chunks=(max(len(X) // 2, X.shape[1]), -1))
"""


@_library("dask-ml", "dask-ml")
def _dask_ml(**options: Any) -> Adapter:
    make = constructor("PCA", {"random_state": 0} | options)
    lacks = ("model_covariance", "fraction", "batches")
    return replace(
        estimator_adapter("", _DASK, make, lacks=lacks, wrap="lazy({})".format),
        accepts=("frame",),
        signs="sum",
        approximate=_SHARE if options.get("svd_solver") == "randomized" else None,
        version="dask_ml.__version__",
    )


@_library("mlxtend", "mlxtend")
def _mlxtend(**options: Any) -> Adapter:
    def new(whitening: bool) -> str:
        callee = "PrincipalComponentAnalysis"
        return "model = " + call_of(callee, "k", **options | {"whitening": whitening})

    return Adapter(
        name="",
        imports="import mlxtend\nfrom mlxtend.feature_extraction import PrincipalComponentAnalysis",
        fit=f"{new(False)}.fit(X)",
        outputs={
            "components": "model.w_.T",
            "variances": "model.e_vals_",
            "ratios": "model.e_vals_normalized_",
            # It centers in `fit` only.
            "scores": "model.transform(X - X.mean(axis=0))",
            "new_scores": "model.transform(Y - X.mean(axis=0))",
        },
        features={"whiten": f"{new(True)}.fit(X)", "refit": f"{new(False)}.fit(earlier).fit(X)"},
        version="mlxtend.__version__",
    )


@_library("opencv", "opencv-python-headless")
def _opencv(**options: Any) -> Adapter:
    def fit(keep: str) -> str:
        call = call_of("cv2.PCACompute2", "X.astype(float)", "mean=None", keep, **options)
        return f"mean, vectors, values = {call}"

    # Given anything but float64, it computes in float32.
    scores = "cv2.PCAProject(X.astype(float), mean, vectors)"
    return Adapter(
        name="",
        imports="import cv2",
        fit=fit("maxComponents=k"),
        outputs={
            "components": "vectors",
            "variances": "values.ravel()",
            "mean": "mean.ravel()",
            "scores": scores,
            "new_scores": "cv2.PCAProject(Y, mean, vectors)",
            "reconstruction": f"cv2.PCABackProject({scores}, mean, vectors)",
        },
        features={"fraction": fit("retainedVariance=k")},
        divisor="n",
        version="cv2.__version__",
    )


@_library("torch", "torch")
def _torch(**options: Any) -> Adapter:
    # Its docs advise a q a little above k. It takes floating types only.
    call = call_of("torch.pca_lowrank", "A", "q=min(k + 10, *X.shape)", **options)
    return Adapter(
        name="",
        imports="import torch",
        fit=f"torch.manual_seed(0)\nA = torch.tensor(X * 1.0)\nU, S, V = {call}",
        outputs={"components": "V[:, :k].T.numpy()", "singular_values": "S[:k].numpy()"},
        center=options.get("center", True),
        approximate=_SHARE,
        version="torch.__version__",
    )


@_library("r-prcomp", "apt-get install r-base-core")
def _r_prcomp(**options: Any) -> Adapter:
    if options:
        raise InputError("r-prcomp takes no options; change a copy of its script instead")
    adapter = command_adapter(["Rscript", "--vanilla", str(Path(__file__).with_name("prcomp.R"))])
    ask = ["Rscript", "-e", "cat(format(getRversion()))"]
    return replace(
        adapter,
        outputs={r: adapter.outputs[r] for r in ("components", "variances", "mean", "scores")},
        version=f"subprocess.check_output({ask}, text=True)",
    )


@_library("refpca", "the refpca package")
def _refpca(**options: Any) -> Adapter:
    if options.get("ddof", 1) not in (0, 1):
        raise InputError("only a ddof of 0 or 1 is a divisor that can be checked")
    ddof = "n-1" if options.get("ddof", 1) else "n"
    conventions: dict[str, Any] = {
        "divisor": ddof,
        "center": options.get("center", True),
        "standardize": ddof if options.get("scale") else None,
        "approximate": _SHARE if options.get("solver") == "randomized" else None,
    }
    imports = "import refpca\nfrom refpca import PCA"
    adapter = estimator_adapter("", imports, constructor("PCA", options))
    # The laws want it in the units of the standardized data.
    covariance = "model.get_covariance() / np.outer(model.scale_, model.scale_)"
    return replace(
        adapter,
        outputs={**adapter.outputs, "model_covariance": covariance},
        accepts=("frame", "sparse"),
        signs="largest",
        version="refpca.__version__",
        **conventions,
    )
