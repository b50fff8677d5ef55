"""What a name says that a value is. These are the field's words, not any course's.

A name is matched as its lower-case words, with a space on each side of every word.
"""

import re
from functools import lru_cache
from typing import Literal, TypeAlias

Meaning: TypeAlias = Literal[
    "other", "count", "fraction", "file", "labels", "iterations", "tolerance", "flag",
    "reconstruction", "ratios", "singular", "covariance", "centered", "mean", "scale", "components",
    "variances", "scores", "data",
]  # fmt: skip
_Table: TypeAlias = tuple[tuple[Meaning, str], ...]

# In each table the first match decides.
_VALUES: _Table = (
    ("other", r" (idx|ix|inds?|ord|order|perm|mse|rmse|iters?|acc|dist) |ind[ei][xc]"),
    ("other", r" err|loss|resid|label|target| noise|elapsed|histor|accura"),
    ("other", r" (min|minor|least|last|smallest|worst) $|^ plotted "),
    ("reconstruction", r"re ?con|recov|restor|approx|invers|rebuil|decompress|decod|denois"),
    ("reconstruction", r"unproj|revert|backproj|chonggou|reverse transform| (rec|back|inv) "),
    ("reconstruction", r"(proj|transform)\w* revers"),
    ("ratios", r" ratio|ratios? |proport|percent|porcent|contrib|fraction|share|anteil| cum"),
    ("ratios", r"retain| (pct|prop|perc|rates?|pve|evr|frac) "),
    ("singular", r"singular| (sv|svals?|sing|sdev) "),
    ("components", r"vec|vetor|vett|vekt|eigen ?face|loading|cargas|tzxl"),
    ("components", r"(proj\w*|transformation|weight) (mat|matrix) $"),
    ("mean", r"^ (\w+ )?means? (vals?|values) $"),
    ("covariance", r" cov|scatter| corr(?!ect)|kovar|xiefangcha"),
    ("variances", r"eig\w* ?val|eigen ?wert|autoval|valeur|valores|lambda|latent|varian|explain"),
    ("variances", r" (evals?|vals?|values|lams?|lmbd?a?|ew|vars?|eigs|tzz) "),
    ("scores", r"score(?<!z score)(?<!zscore)|proj|proy|transform|reduc|reduz|redui|embed|encod"),
    ("scores", r"compress|puntuac| low|diwei| (coords?|predict) "),
    ("centered", r"cent(er|r)(ed|ing|al|ad|at|ee|ar)|zentr|de ?mean|norm(al|ed)|standar|scaled"),
    ("centered", r"zero ?mean|meaned|adjust|z ?score|preproc|(sub\w*|remov\w*|minus) mean"),
    ("centered", r"mean (remov|sub|cent|norm)|center (x|data|mat)|and center| (xc|xn) "),
    ("centered", r" (x|data|df|features?) (std|norm|c|cen|cent|center|scal\w+) "),
    ("mean", r"mean|averag|moyenne|mittel|junzhi| (mu|avg|media|cent(er|re|roid)|offset) "),
    ("scale", r" (stds?|sd|scales?|stdev|stddev) |deviation"),
    ("components", r"compon|compos|basis|bases|direction|coeff|weights| (axes|axis|pcs?) "),
)
_SETTINGS: _Table = (
    ("flag", r"^ (is|do|use|with|show|plot|return|verbose|debug|display|save|whiten) "),
    ("iterations", r"iter|epoch| steps | simulations "),
    ("tolerance", r" (tol|tolerance|eps|epsilon|precision) "),
    ("file", r"file|path| (fname|url|csv|dir|folder) "),
    ("labels", r"^ y (train |test )?$|label|target|class|colou?r|names|title"),
    ("other", r"seed|random|^ (axis|ddof|decimals|method|solver|mode|ax|lr) $|learning"),
    ("other", r"^ (args|config|cfg|conf|opts?|options|params|settings) $"),
    ("fraction", r"percent|ratio|thresh|retain|energy|proport|fraction|alpha|cutoff|contrib"),
    ("fraction", r" (rate|perc|pct|prop|share|info\w*) |^ (\w+ )*(var|variance) (\w+ )*$"),
    ("count", r"^ (n|num|no|nb|nr|number|top|k) .*(comp|dim|pc|eig|vec|keep|factor|axes| n | k )"),
    ("count", r"^ (k|rank|topn|topk|ncomps?|ndims?|npcs?|ncomponents|n ?out) $| k |top n"),
    ("count", r"(out|output|target|new|reduced?|low|final|keep) dim|(comp|pc)\w* (count|num)"),
)
_WEAK_COUNT = re.compile(r"^ [dlmnpqr] $|dim|compon|num|count|keep|feat|size| (n|top|pcs?) ")
_DATA = re.compile(r" (x|xs|a|df|mat|arr|array|input|rows|points|train|test) |dat|sampl|matri|imag")
_PCA = re.compile(r"pca|(?<![a-z])(acp|klt|pc)(?![a-z])|princ|karhunen|hauptkomp|eigen ?face")
_OTHER_METHOD = re.compile(
    r" (lda|fld|fda|ica|zca|mds|lle|cca|pls|nmf|gmm|t ?sne|svm|knn) "
    r"| ((?<!top )[kprs] ?pca|2 ?d ?pca) "
    r"|kernel|isomap|spectral|laplac|robust|sparse|probabilist|fisher|discrimin"
    r"|k ?means|factor analysis"
)
_DRIVER = re.compile(
    r" (main|test|demo|check|verify|show|draw|print|example|run all) |plot|visual|compar|bench"
    r"|evaluat|experiment|classif|regress|recogni"
)
_DRAFT = re.compile(r" (old|wrong|bad|naive|draft|buggy|broken|without|no|try|attempt|v 1) ")


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    spaced = re.sub(
        r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\D)(?=\d)|(?<=\d)(?=\D)", " ", name
    )
    return " " + " ".join(re.findall(r"[^\W_]+", spaced.lower())) + " "


@lru_cache(maxsize=4096)
def meaning_of(name: str) -> Meaning | None:
    """What an output or a step of this name is."""
    return _lookup(_VALUES, name)


@lru_cache(maxsize=4096)
def parameter_meaning(name: str) -> Meaning | None:
    # Working values, such as an `error` or an `index`, say nothing as parameters.
    meaning = _lookup(_SETTINGS, name) or (meaning_of(name) != "other" and meaning_of(name))
    return meaning or ("data" if _DATA.search(words(name)) else None)


def may_be_count(name: str) -> bool:
    return bool(_WEAK_COUNT.search(words(name)))


def says_features(name: str) -> bool:
    """Whether it names the number of features."""
    return bool(
        re.search(r"^ (d|p|dim|(n|num|nb) (of )?(feat\w*|var\w*|col\w*|attr\w*)) $", words(name))
    )


def says_step_size(name: str) -> bool:
    return bool(re.search(r"^ (lr|eta) $|learning rate|step size", words(name)))


def says_pca(name: str) -> bool:
    return bool(_PCA.search(words(name)))


def says_other_method(name: str) -> bool:
    return bool(_OTHER_METHOD.search(words(name)))


def says_driver(name: str) -> bool:
    """Whether it names code that uses a PCA, and not the PCA."""
    return bool(_DRIVER.search(words(name)))


def says_draft(name: str) -> bool:
    return bool(_DRAFT.search(words(name)))


def _lookup(table: _Table, name: str) -> Meaning | None:
    spaced = words(name)
    return next((meaning for meaning, pattern in table if re.search(pattern, spaced)), None)
