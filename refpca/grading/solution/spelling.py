"""For a recorded argument, the expressions that may make its like from any case's data."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from refpca.grading.course.wide import MAX_NARROW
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


def _is_scores(argument: Argument) -> bool:
    return any(
        {f"centered {way}", f"orthogonal {way}"} <= argument.traits for way in ("columns", "rows")
    )


def _is_narrower(argument: Argument, data: Argument | None) -> bool:
    """The scores of other rows are neither centered nor orthogonal."""
    return bool(
        data and len(data.shape) == 2 and data.shape[1] > argument.shape[1] != data.shape[0]
    )


def _prefix(count: int, data: Argument | None) -> str:
    """Whether so many components are all of them, or the first k."""
    most = min(data.shape[0] - 1, prod(data.shape[1:])) if data else count
    return "true" if count >= most else "top"


def _matrices(argument: Argument, data: Argument | None) -> list[str]:
    traits, (height, width) = argument.traits, argument.shape
    prefix = _prefix(min(height, width), data)
    if "diagonal" in traits and "orthonormal rows" not in traits:
        return [f"np.diag({each.format(prefix)})" for each in _SPECTRA]
    if traits & {"orthonormal columns", "orthonormal rows"}:
        ways = {"orthonormal columns": ".T", "orthonormal rows": ""}
        return [f"{prefix}_components{turn}" for trait, turn in ways.items() if trait in traits]
    if "symmetric" in traits:
        return ["true_covariance", "true_scatter"]
    if _is_scores(argument):
        return [f"{prefix}_scores" + ("" if "centered columns" in traits else ".T"), "Xc"]
    for way, turn in (("columns", ""), ("rows", ".T")):
        if f"centered {way}" in traits:
            return [
                f"Xc{turn}",
                *[f"{ONLY_CENTERED}{turn}"] * (f"standardized {way}" not in traits),
            ]
    if data is None or data.digest == argument.digest:
        return ["X", "X.T"]
    # Other rows, which may have been centered on the data's mean.
    return [*["top_scores"] * _is_narrower(argument, data), "X", "Xc", "X.T", "Xc.T"]


def _vectors(argument: Argument, data: Argument | None) -> list[str]:
    traits, prefix = argument.traits, _prefix(argument.shape[0], data)
    if "whole" in traits and data and argument.shape[0] == data.shape[0]:
        return ["np.arange(len(X)) % 2"]  # labels
    found = [f"true_{name}" for name in ("mean", "scale") if name in traits]
    if "falling" in traits:
        found += [f"{prefix}_ratios"] * ("shares" in traits) + [e.format(prefix) for e in _SPECTRA]
    elif "rising to 1" in traits:
        found.append(f"np.cumsum({prefix}_ratios)")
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
