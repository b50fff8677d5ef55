"""Grade code that is written for very many features, such as 1,024 pixels, on the usual cases.

A case's d features are turned into the wide space by a matrix Q with orthonormal columns. That
changes no variance and no score, so the case's truth still holds once the results are turned back.
"""

from collections.abc import Iterable

from refpca.engine.reading import renamed, variables_in

#: Up to this many features, cases are simply made at that width.
MAX_NARROW = 64
MAX_FEATURES = 2**14

# As source, so that the lines that a student pastes run without refpca.
_TURN = """\
Q = np.linalg.qr(np.random.RandomState(0).randn({width}, X.shape[1]))[0]
def narrow(result):  # back from {width} features to those of X
    import itertools
    full, (width, d), tries = np.real_if_close(np.asarray(result), 1e9), Q.shape, []
    for cuts in itertools.product((False, True), repeat=full.ndim):  # of components past the d-th
        A = full[tuple(slice(d if cut else None) for cut in cuts)]
        back = A
        for axis in [i for i, size in enumerate(A.shape) if size == width]:
            back = np.moveaxis(np.moveaxis(back, axis, -1) @ Q, -1, axis)
        tries.append(back)
        if np.isclose(np.linalg.norm(back), np.linalg.norm(A), rtol=1e-5, atol=0):
            return back
    return tries[0]"""
_ROWS = ("X", "Y", "Xc", "Yc", "true_mean", "top_components")
_SPECTRA = ("true_variances", "true_singular_values", "true_ratios")
_WIDE = {
    **{name: f"({name} @ Q.T)" for name in _ROWS},
    **{name: f"(Q @ {name} @ Q.T)" for name in ("true_covariance", "true_scatter")},
    **{name: f"np.pad({name}, (0, len(Q) - len({name})))" for name in _SPECTRA},
    "true_components": (
        "np.vstack([true_components @ Q.T, np.linalg.qr(Q, 'complete')[0].T[Q.shape[1]:]])"
    ),
}


def widened(code: str, width: int) -> str:
    used = {name: wide for name, wide in _WIDE.items() if name in variables_in(code)}
    return f"{_TURN.format(width=width)}\n{renamed(code, **used)}"


def widening(width: int, names: Iterable[str]) -> str:
    """Statements that turn these variables wide in place, and define `narrow`."""
    turned = (f"{name} = {_WIDE[name]}" for name in names if name in _WIDE)
    return "\n".join([_TURN.format(width=width), *turned])


def narrowed(expression: str) -> str:
    return f"narrow({expression})"
