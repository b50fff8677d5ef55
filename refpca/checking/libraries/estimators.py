"""Adapters for classes with scikit-learn's interface."""

from collections.abc import Callable, Collection, Mapping

from refpca.checking.libraries.adapter import Adapter
from refpca.spec.laws.answer import Role

#: From the name of some data to the expression that is passed for it.
Wrap = Callable[[str], str]
#: From source such as "whiten=True", or "", to an unfitted estimator that keeps k components.
Make = Callable[[str], str]


def estimator_outputs(wrap: Wrap = str) -> dict[Role, str]:
    return {
        "components": "model.components_",
        "variances": "model.explained_variance_",
        "singular_values": "model.singular_values_",
        "ratios": "model.explained_variance_ratio_",
        "mean": "model.mean_",
        "scores": f"model.transform({wrap('X')})",
        "new_scores": f"model.transform({wrap('Y')})",
        "reconstruction": f"model.inverse_transform(model.transform({wrap('X')}))",
        "noise_variance": "model.noise_variance_",
        "model_covariance": "model.get_covariance()",
        "count": "model.n_components_",
    }


def estimator_adapter(
    name: str, imports: str, make: Make, *, lacks: Collection[str] = (), wrap: Wrap = str
) -> Adapter:
    """With scikit-learn's outputs and features, but for those that it `lacks`."""
    new, X = f"model = {make('')}", wrap("X")
    features = {
        "whiten": f"model = {make('whiten=True')}\nmodel.fit({X})",
        "fraction": f"{new}\nmodel.fit({X})",
        "fit_transform": f"{new}\nfit_scores = model.fit_transform({X})",
        "batches": f"{new}\nfor batch in batches:\n    model.partial_fit({wrap('batch')})",
        "refit": f"{new}\nmodel.fit({wrap('earlier')})\nmodel.fit({X})",
    }
    return Adapter(
        name=name,
        imports=imports,
        fit=f"{new}\nmodel.fit({X})",
        outputs={r: text for r, text in estimator_outputs(wrap).items() if r not in lacks},
        features={feature: text for feature, text in features.items() if feature not in lacks},
    )


def constructor(callee: str, options: Mapping[str, object], count: str = "n_components") -> Make:
    """Whitening is a feature that is checked apart, so an option cannot turn it on."""
    keywords = [f"{name}={value!r}" for name, value in options.items() if name != "whiten"]
    return lambda more: f"{callee}({', '.join(filter(None, [count + '=k', *keywords, more]))})"
