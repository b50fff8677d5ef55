"""For a recorded argument, the expressions that may make its like from any case's data."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from refpca.engine.reading import renamed
from refpca.engine.wide import MAX_NARROW
from refpca.reader.recording import Argument
from refpca.worker.forms import FORMS

#: Data that is centered and nothing more, whatever the function then scales it by.
ONLY_CENTERED = "(X - X.mean(axis=0))"
_SPECTRA = ("{}_variances", "{}_singular_values")


@dataclass(frozen=True)
class Spelling:
    """`before` are statements that must run first. With `rows`, the function gets one row of the
    `source` at a time. `features` is the width of data that it needs."""

    source: str
    before: str = ""
    rows: bool = False
    features: int | None = None


def is_data(argument: Argument) -> bool:
    """Whether it is a table of samples, centered or not, and no result of a PCA."""
    derived = {"symmetric", "orthonormal columns", "orthonormal rows"} & argument.traits
    return (
        len(argument.shape) > 1
        and min(argument.shape) > 1
        and not (derived or _is_scores(argument))
    )


def depends_on_signs(argument: Argument, data: Argument | None) -> bool:
    whole = argument.row_of or argument
    if len(whole.shape) != 2 or "symmetric" in whole.traits:
        return False
    return not is_data(whole) or _is_narrower(whole, data)


def spellings(argument: Argument, data: Argument | None, chosen: Sequence[str]) -> list[Spelling]:
    """The likeliest first. `data` is the latest data set, and `chosen` the columns named to use."""
    if argument.row_of and not argument.traits & {"mean", "scale"}:
        rows = _matrices(argument.row_of, data)
        return [Spelling(each, rows=True) for each in rows if not each.endswith(".T")]
    if len(argument.shape) == 1:
        return [Spelling(_contained(each, argument)) for each in _vectors(argument, data)]
    if len(argument.shape) > 2:
        shape = ", ".join(map(str, argument.shape[1:]))
        flat = "Xc" if "centered columns" in argument.traits else "X"
        source = _contained(f"{flat}.reshape(-1, {shape})", argument)
        return [Spelling(source, features=prod(argument.shape[1:]))]
    if not argument.shape:
        return []
    sources = _matrices(argument, data)
    if _has_named_columns(argument) and is_data(argument):
        return [_table(argument, sources[0], each) for each in _choices(argument, chosen)]
    return [Spelling(_contained(each, argument)) for each in sources]


def beside(source: str, data: Argument, other: Argument) -> str:
    """For a second data set in one call, from the `source` of the first. Given the same rows twice,
    a function could mix the two up, or get their difference wrong, and still pass."""
    if other.shape != data.shape:
        return renamed(source, X="Y", Xc="Yc")
    rebuilt = "top_scores @ top_components"
    return renamed(source, X=f"({rebuilt} + true_mean)", Xc=f"({rebuilt})")


def _is_scores(argument: Argument) -> bool:
    return any(
        {f"centered {way}", f"orthogonal {way}"} <= argument.traits for way in ("columns", "rows")
    )


def _is_narrower(argument: Argument, data: Argument | None) -> bool:
    """The scores of other rows are neither centered nor orthogonal, but some function made them."""
    if not (data and argument.origin and len(data.shape) == 2):
        return False
    return data.shape[1] > argument.shape[1] != data.shape[0]


def _sized(names: Sequence[str], count: int, data: Argument | None) -> list[str]:
    """Each name for all the components and for the first k, the likelier first."""
    most = min(data.shape[0] - 1, prod(data.shape[1:])) if data else count
    prefixes = ("true", "top") if count >= most else ("top", "true")
    return [name.format(prefix) for prefix in prefixes for name in names]


def _matrices(argument: Argument, data: Argument | None) -> list[str]:
    traits, count = argument.traits, min(argument.shape)
    if "diagonal" in traits and "orthonormal rows" not in traits:
        return _sized([f"np.diag({each})" for each in _SPECTRA], count, data)
    ways = {"orthonormal columns": "{}_components.T", "orthonormal rows": "{}_components"}
    if turned := [source for trait, source in ways.items() if trait in traits]:
        return _sized(turned, count, data)
    if "symmetric" in traits:
        return ["true_covariance", "true_scatter"]
    if _is_scores(argument):
        return [
            *_sized(["{}_scores" + ("" if "centered columns" in traits else ".T")], count, data),
            "Xc",
        ]
    for way, turn in (("columns", ""), ("rows", ".T")):
        if f"centered {way}" in traits:
            only = [] if f"standardized {way}" in traits else [ONLY_CENTERED + turn]
            return [f"Xc{turn}", *only]
    if _is_narrower(argument, data):
        return ["top_scores", "X"]
    # Other rows may have been centered on the data's mean.
    are_other_rows = (
        data and data.digest != argument.digest and set(data.shape) & set(argument.shape)
    )
    scores = ["top_scores"] if data and argument.shape[1] < data.shape[-1] else []
    return ["X", "X.T", *(["Xc", "Xc.T"] if are_other_rows else []), *scores]


def _vectors(argument: Argument, data: Argument | None) -> list[str]:
    traits, (count,) = argument.traits, argument.shape
    if "whole" in traits and data and count == data.shape[0]:
        return ["np.arange(len(X)) % 2"]  # labels
    found = [f"true_{name}" for name in ("mean", "scale") if name in traits]
    if "falling" in traits:
        names = ["{}_ratios", *_SPECTRA] if "adding to 1" in traits else [*_SPECTRA, "{}_ratios"]
        found += _sized(names, count, data)
    elif "rising to 1" in traits:
        found += _sized(["np.cumsum({}_ratios)"], count, data)
    return found


def _contained(source: str, argument: Argument) -> str:
    if argument.file and argument.file.lower().endswith(".npy"):
        return f"saved({source}, {argument.file!r})"
    if argument.file:
        return f"saved({source}, {argument.file!r}, {argument.delimiter!r}, {argument.header})"
    if argument.container == "series":
        return f"pd.Series({source})"
    return (
        source if argument.container == "array" else FORMS[argument.container].source.format(source)
    )


def _has_named_columns(argument: Argument) -> bool:
    named = any(words or not name.isdigit() for name, words in argument.columns)
    return named and argument.shape[1] <= MAX_NARROW


def _choices(table: Argument, chosen: Sequence[str]) -> list[list[str]]:
    """The columns that may be the features. A function may drop an id or a label by itself."""
    numeric = [name for name, words in table.columns if not words]
    if len(chosen) > 1 and set(chosen) <= set(numeric):
        return [list(chosen)]
    return [each for each in (numeric, numeric[:-1], numeric[1:], numeric[1:-1]) if len(each) > 1]


def _table(table: Argument, source: str, features: list[str]) -> Spelling:
    """The course's own column names, with the case in the features and anything in the rest."""
    lines = [f"table = pd.DataFrame({source}, columns=[{', '.join(features)}])"]
    for number, (name, words) in enumerate(table.columns, 1):
        if name not in features:
            filler = (
                f"np.resize({list(words)}, len(X))"
                if words
                else f"np.cos({number} * np.arange(len(X)))"
            )
            lines.append(f"table[{name}] = {filler}")
    names = [name for name, _ in table.columns]
    if names != [*features, *(name for name in names if name not in features)]:
        lines.append(f"table = table[[{', '.join(names)}]]")
    if table.file is None:
        return Spelling("table", "\n".join(lines), features=len(features))
    layout = f"sep={table.delimiter!r}, header={table.header}, index=False"
    lines.append(f"table.to_csv({table.file!r}, {layout})")
    return Spelling(repr(table.file), "\n".join(lines), features=len(features))
