"""Import slow libraries once, in the fork server, and not again in every submission's process."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from importlib import import_module

from refpca.worker.languages.known import NEEDED_AS, installation_of

# These run outside the sandbox, and every later submission inherits them. So nothing else that a
# submission names is imported: not `sklearn.experimental`'s switches, nor a package's `__main__`.
_PARTS = {
    "pandas": "",
    "scipy": """
        cluster fft integrate interpolate io linalg ndimage optimize signal sparse sparse.linalg
        spatial special stats
    """,
    "sklearn": """
        base cluster covariance datasets decomposition discriminant_analysis ensemble impute
        linear_model manifold metrics model_selection neighbors pipeline preprocessing svm tree
        utils
    """,
}
_MODULES = {*_PARTS, *(f"{name}.{part}" for name in _PARTS for part in _PARTS[name].split())}


def preloadable(libraries: Iterable[str]) -> list[str]:
    """The modules to import for these dotted names, each package before its parts."""
    names = [f"{library}." for library in libraries]
    return sorted(each for each in _MODULES if any(n.startswith(f"{each}.") for n in names))


def needs_among(libraries: Collection[str]) -> list[str]:
    """All that the fork server is told of a submission: modules to import, and any interpreter."""
    return [*preloadable(libraries), *(name for name in NEEDED_AS if name in libraries)]


def preload(libraries: Collection[str]) -> None:
    for name in preloadable(libraries):
        with suppress(Exception):  # the submission's own import fails alike, and that is reported
            import_module(name)
    for language in filter(None, map(NEEDED_AS.get, libraries)):
        with suppress(Exception):
            installation_of(language)  # which runs a program, and is cached
