"""Laws, cases, outputs and traits in words, so that no message names one by its id alone."""

from collections.abc import Iterable, Mapping

from refpca.checking.ways import WAYS
from refpca.reports.wording import some_of
from refpca.spec.cases.case import Case
from refpca.spec.cases.library import FAMILIES
from refpca.spec.laws.checks import LAWS
from refpca.worker.forms import SPARSE

# The other outputs' names are words already.
_OUTPUTS = {
    "count": "number of components",
    "new_scores": "scores of new rows",
    "new_reconstruction": "reconstruction of new rows",
    "model_covariance": "model covariance",
    "precision": "precision matrix",
    "log_likelihood": "log-likelihood",
    "mean_log_likelihood": "mean log-likelihood",
    "fit_scores": "scores from fit_transform",
    "whitened": "whitened scores",
    "twin_components": "components of a second model",
    "twin_scores": "scores of a second model",
}
_TRAITS = {
    "whiten": "whitening",
    "fraction": "a fraction for k",
    "default-k": "the default k",
    "mle": "k estimated by mle",
    "other-k": "another k",
    "fit-transform": "fit_transform",
    "batches": "batches",
    "batches-after-fit": "partial_fit after fit",
    "refit": "an earlier fit",
    "save": "a saved model",
    "dtype": "another dtype",
    "new-rows": "one or two new rows",
    "twin": "two fits",
    "nan": "a NaN",
    "frame": "a DataFrame",
    "labelled-frame": "row and column labels",
    "memory-order": "an unusual memory order",
    "read-only": "a read-only array",
    "sparse": "sparse input",
    **{form: f"a {form}" for form in SPARSE},
}


def statement_of(law: str) -> str:
    """Empty for a law that only another release of refpca has."""
    known = WAYS.get(law) or LAWS.get(law)
    return known.statement if known else ""


def law_text(law: str) -> str:
    first_sentence = statement_of(law).partition(". ")[0].rstrip(".")
    return f"the law {law}" + (f" (“{first_sentence}”)" if first_sentence else "")


def output_text(output: str) -> str:
    return _OUTPUTS.get(output, output.replace("_", " "))


def traits_text(traits: Iterable[str]) -> str:
    """Such as ", with whitening and batches", or nothing for a plain fit."""
    named = set(traits) & _TRAITS.keys()
    if named & set(SPARSE):
        named.discard("sparse")
    phrases = [_TRAITS[trait] for trait in sorted(named)]
    return f", with {' and '.join(phrases)}" if phrases else ""


def case_text(case: Case) -> str:
    n, d = case.X.shape
    return f"The case {case.name} is {n:,} × {d:,}. {case.reason}"


def cases_text(names: Iterable[str], families: Mapping[str, str], most: int = 2) -> str:
    """Such as "everyday data (iris, wine and 3 more), wide data (wide)". `families` gives each
    case's. `most` is how many cases of a family to name, and limits the families too."""
    groups: dict[str, list[str]] = {}
    for name in names:
        family = FAMILIES.get(families.get(name, ""))
        groups.setdefault(family.phrase if family else "other data", []).append(name)
    texts = [f"{phrase} ({some_of(each, most)})" for phrase, each in groups.items()]
    if len(texts) <= most + 2:
        return ", ".join(texts)
    return f"{some_of(texts, most + 1)} kinds of data"
