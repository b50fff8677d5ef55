"""The libraries that `refpca check` knows by name. Each is a function of the user's options."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from refpca.checking.libraries.adapter import Adapter, Missing, call_of
from refpca.checking.libraries.command import command_adapter
from refpca.checking.libraries.estimators import PICKLE, constructor, estimator_adapter
from refpca.checking.libraries.subject import LibrarySubject
from refpca.checking.outputs import DENSITY
from refpca.core.errors import InputError
from refpca.spec.laws.answer import Role, SignRule

Release = tuple[int, ...]
Declare = Callable[..., Adapter]
#: Each library's declaration, and how to install it.
LIBRARIES: dict[str, tuple[Declare, str]] = {}
#: A class, by its package and name, whose instances and subclasses have a library's conventions.
CLASSES = {
    ("sklearn", "PCA"): "sklearn",
    ("sklearn", "IncrementalPCA"): "sklearn-incremental",
    ("sklearn", "TruncatedSVD"): "sklearn-truncated-svd",
    ("statsmodels", "PCA"): "statsmodels",
    ("dask_ml", "PCA"): "dask-ml",
    ("mlxtend", "PrincipalComponentAnalysis"): "mlxtend",
    ("prince", "PCA"): "prince",
    ("refpca", "PCA"): "refpca",
}
#: What a solver that is approximate by design is held to, unless the user declares otherwise.
_SHARE = 0.9
# ARPACK finds fewer eigenvalues than the matrix has.
_ARPACK = ("all-components", "fraction")


def known_adapter(name: str, options: Mapping[str, Any], subject: LibrarySubject) -> Adapter:
    """For the release that the subject's Python has, which it loads."""
    declare, install = LIBRARIES[name]
    subject.adopt(replace(declare((), **options), name=name, install=install))
    release = tuple(map(int, re.findall(r"\d+", subject.version)[:2]))
    return replace(declare(release, **options), name=name, install=install)


def _library(name: str, package: str) -> Callable[[Declare], Declare]:
    def register(declare: Declare) -> Declare:
        LIBRARIES[name] = declare, package if " " in package else f"pip install {package}"
        return declare

    return register


def _of_sklearn(class_name: str, options: dict[str, Any], *lacks: str) -> Adapter:
    imports = f"import sklearn\nfrom sklearn.decomposition import {class_name}"
    adapter = estimator_adapter("", imports, constructor(class_name, options), lacks=lacks)
    return replace(adapter, version="sklearn.__version__")


def _sklearn_signs(release: Release) -> SignRule:
    return "largest" if release >= (1, 5) else "largest-score"


@_library("sklearn", "scikit-learn")
def _sklearn(release: Release, /, **options: Any) -> Adapter:
    solver = str(options.get("svd_solver", "auto"))
    seeded = {} if solver in ("full", "covariance_eigh") else {"random_state": 0}
    sparse_since = {"arpack": (1, 4), "auto": (1, 5), "covariance_eigh": (1, 5)}.get(solver)
    lacks = ["sparse"] * (sparse_since is None or release < sparse_since)
    lacks += ["fraction"] * (solver in ("arpack", "randomized"))
    # For sparse input, "auto" is ARPACK.
    refused = {"arpack": _ARPACK, "auto": [f"sparse+{kind}" for kind in _ARPACK]}.get(solver, ())
    adapter = _of_sklearn("PCA", seeded | options, "partial_fit", *lacks)
    return replace(
        adapter,
        accepts=[*adapter.accepts, *["mle"] * ("fraction" in adapter.accepts)],
        signs=_sklearn_signs(release),
        approximate=_SHARE if solver == "randomized" else None,
        refuses=[*refused, "sparse+likelihood"],
        default_k="own" if solver in ("arpack", "auto") else "all",
    )


@_library("sklearn-incremental", "scikit-learn")
def _sklearn_incremental(release: Release, /, **options: Any) -> Adapter:
    lacks = ("fraction", "log_likelihood", "mean_log_likelihood")
    adapter = _of_sklearn("IncrementalPCA", options, *lacks)
    return replace(
        adapter, signs="largest", approximate=_SHARE, default_k="all", refuses=["sparse+batches"]
    )


@_library("sklearn-truncated-svd", "scikit-learn")
def _sklearn_truncated_svd(release: Release, /, **options: Any) -> Adapter:
    # Its variances and ratios are those of its scores about their mean, which is no PCA's.
    lacks = ("variances", "ratios", "mean", "count", "noise_variance", *DENSITY)
    calls = ("new_whitened", "fraction", "partial_fit")
    by_arpack = options.get("algorithm") == "arpack"
    return replace(
        _of_sklearn("TruncatedSVD", {"random_state": 0} | options, *lacks, *calls),
        center=False,
        signs=_sklearn_signs(release),
        approximate=None if by_arpack else _SHARE,
        refuses=["one-column", *(_ARPACK if by_arpack else ())],
        default_k=2,
    )


@_library("statsmodels", "statsmodels")
def _statsmodels(release: Release, /, **options: Any) -> Adapter:
    def fit(normalize: bool) -> str:
        return "model = " + call_of("PCA", "X", "ncomp=k", **options | {"normalize": normalize})

    standardize = options.get("standardize", True)
    missing: dict[str, Missing] = {"drop-row": "drop-rows", "None": "refuse"}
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
        missing=missing.get(str(options.get("missing")), "impute"),
        default_k="all",
        version="statsmodels.__version__",
    )


_DASK = """\
import dask, dask.array, dask.dataframe, dask_ml
from dask_ml.decomposition import PCA

dask.config.set(scheduler="synchronous")

def lazy(X):
    if hasattr(X, "columns"):
        return dask.dataframe.from_pandas(X, npartitions=1, sort=False)
    return dask.array.from_array(X, chunks=(max(len(X) // 2, X.shape[1]), -1))
"""


@_library("dask-ml", "dask-ml")
def _dask_ml(release: Release, /, **options: Any) -> Adapter:
    make = constructor("PCA", {"random_state": 0} | options)
    lacks = ("model_covariance", "precision", "fraction", "partial_fit", "sparse")
    return replace(
        estimator_adapter("", _DASK, make, lacks=lacks, wrap="lazy({})".format),
        signs="sum",
        # It cannot choose a solver for a DataFrame, whose length is unknown, and says so.
        refuses=["frame"] * (options.get("svd_solver", "auto") == "auto"),
        default_k="all",
        approximate=_SHARE if options.get("svd_solver") == "randomized" else None,
        version="dask_ml.__version__",
    )


@_library("mlxtend", "mlxtend")
def _mlxtend(release: Release, /, **options: Any) -> Adapter:
    def new(whitening: bool) -> str:
        callee = "PrincipalComponentAnalysis"
        return "model = " + call_of(callee, "k", **options | {"whitening": whitening})

    return Adapter(
        name="",
        imports="import mlxtend\nfrom mlxtend.feature_extraction import PrincipalComponentAnalysis",
        fit=f"{new(False)}\nmodel.fit(X)",
        outputs={
            "components": "model.w_.T",
            "variances": "model.e_vals_",
            "ratios": "model.e_vals_normalized_",
            "loadings": "model.loadings_.T[: model.w_.shape[1]]",
            # It centers in `fit` only.
            "scores": "model.transform(X - X.mean(axis=0))",
            "new_scores": "model.transform(Y - X.mean(axis=0))",
        },
        methods={
            "new": new(False),
            "new_whitened": new(True),
            "fit": "model.fit(X)",
            "save": PICKLE,
        },
        default_k="all",
        version="mlxtend.__version__",
    )


@_library("opencv", "opencv-python-headless")
def _opencv(release: Release, /, **options: Any) -> Adapter:
    def fit(keep: str) -> str:
        call = call_of("cv2.PCACompute2", "X.astype(float)", "mean=None", keep, **options)
        return f"mean, vectors, values = {call}"

    # Given anything but float64, it computes in float32.
    scores = "cv2.PCAProject(X.astype(float), mean, vectors)"
    new_scores = "cv2.PCAProject(Y, mean, vectors)"
    return Adapter(
        name="",
        imports="import cv2",
        fit=fit("maxComponents=k"),
        outputs={
            "components": "vectors",
            "variances": "values.ravel()",
            "mean": "mean.ravel()",
            "scores": scores,
            "new_scores": new_scores,
            "reconstruction": f"cv2.PCABackProject({scores}, mean, vectors)",
            "new_reconstruction": f"cv2.PCABackProject({new_scores}, mean, vectors)",
        },
        features={"fraction": fit("retainedVariance=k")},
        divisor="n",
        version="cv2.__version__",
    )


@_library("torch", "torch")
def _torch(release: Release, /, **options: Any) -> Adapter:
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


@_library("scanpy", "scanpy")
def _scanpy(release: Release, /, **options: Any) -> Adapter:
    # Its scores are rounded to `dtype`, which is float32 unless told.
    call = call_of("scanpy.pp.pca", "data", "n_comps=k", **{"dtype": "float64"} | options)
    solver = options.get("svd_solver") or "arpack"
    return Adapter(
        name="",
        imports="import importlib.metadata, anndata, scanpy",
        fit=f"data = anndata.AnnData(X)\n{call}",
        outputs={
            "components": "data.varm['PCs'].T",
            "variances": "data.uns['pca']['variance']",
            "ratios": "data.uns['pca']['variance_ratio']",
            "scores": "data.obsm['X_pca']",
        },
        accepts=("frame", "sparse"),
        refuses=["coo_matrix", "coo_array", ("" if solver == "arpack" else "sparse+") + _ARPACK[0]],
        approximate=_SHARE if solver == "randomized" or options.get("chunked") else None,
        default_k="own",
        version="importlib.metadata.version('scanpy')",
    )


@_library("prince", "prince")
def _prince(release: Release, /, **options: Any) -> Adapter:
    make = constructor("PCA", {"random_state": 0} | options)
    lacks = ("new_whitened", "partial_fit", "fraction", "sparse")
    adapter = estimator_adapter("", "import prince\nfrom prince import PCA", make, lacks=lacks)
    by_methods: tuple[Role, ...] = ("scores", "new_scores", "reconstruction", "new_reconstruction")
    return replace(
        adapter,
        outputs={
            "components": "model.svd_.V",
            "variances": "model.eigenvalues_",
            "ratios": "model.percentage_of_variance_ / 100",
            "loadings": "model.column_coordinates_.T",
            **{role: adapter.outputs[role] for role in by_methods},
        },
        divisor="n",
        center=options.get("rescale_with_mean", True),
        standardize="n" if options.get("rescale_with_std", True) else None,
        approximate=None if options.get("engine") == "scipy" else _SHARE,
        default_k=2,
        version="prince.__version__",
    )


@_library("mlpack", "mlpack")
def _mlpack(release: Release, /, **options: Any) -> Adapter:
    def fit(keep: str) -> str:
        return f"result = {call_of('mlpack.pca', 'input_=X', keep, **options)}"

    return Adapter(
        name="",
        imports="import mlpack",
        fit=fit("new_dimensionality=k"),
        outputs={"scores": "result['output']"},
        features={"fraction": fit("var_to_retain=k")},
        accepts=("frame",),
        standardize="n-1" if options.get("scale") else None,
        approximate=None if options.get("decomposition_method", "exact") == "exact" else _SHARE,
        default_k="all",
        version="mlpack.__version__",
    )


@_library("r-prcomp", "apt-get install r-base-core")
def _r_prcomp(release: Release, /, **options: Any) -> Adapter:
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
def _refpca(release: Release, /, **options: Any) -> Adapter:
    if options.get("ddof", 1) not in (0, 1):
        raise InputError("only a ddof of 0 or 1 is a divisor that can be checked")
    ddof = "n-1" if options.get("ddof", 1) else "n"
    is_randomized = options.get("solver") == "randomized"
    conventions: dict[str, Any] = {
        "refuses": ["sparse+batches", *["fraction", "batches-after-fit"] * is_randomized],
        "divisor": ddof,
        "center": options.get("center", True),
        "standardize": ddof if options.get("scale") else None,
        "approximate": _SHARE if is_randomized else None,
    }
    imports = "import refpca\nfrom refpca import PCA"
    lacks = [] if options.get("solver", "auto") in ("auto", "randomized") else ["sparse"]
    adapter = estimator_adapter("", imports, constructor("PCA", options), lacks=lacks)
    # The laws want these in the units of the standardized data.
    scales = "np.outer(model.scale_, model.scale_)"
    outputs: dict[Role, str] = {
        "model_covariance": f"model.get_covariance() / {scales}",
        "precision": f"model.get_precision() * {scales}",
        "loadings": "model.loadings_.T",
    }
    return replace(
        adapter,
        outputs={**adapter.outputs, **outputs},
        signs="largest",
        default_k="all",
        version="refpca.__version__",
        **conventions,
    )
