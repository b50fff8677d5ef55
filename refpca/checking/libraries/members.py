"""The numbers that a fitted model makes public: its attributes, and what its getters return."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import pi

import numpy as np

from refpca.checking.libraries.adapter import source_of
from refpca.checking.libraries.target import Target
from refpca.core.arrays import Floats
from refpca.engine.reading import Call
from refpca.engine.replies import Crash, Evaluated
from refpca.reader import names
from refpca.spec.cases.case import Case, scaled
from refpca.spec.cases.library import library_cases
from refpca.spec.laws.tolerance import CLASSROOM, real_part, resembles
from refpca.worker.library import FORBID_EFFECTS

# scikit-learn gives every estimator these, which have nothing to do with its PCA.
_PLUMBING = re.compile(r"[gs]et_params|get_metadata_routing|set_\w+_request")
# A method is not called if its name or its source has one of these words. It may draw, or write
# through compiled code, which the worker's guard cannot stop.
_REACHES_OUTSIDE = re.compile(
    r" (save\w*|\w*write|dump|export|store|tofile|parquet|h 5 py|plt|show|\w*plot\w*) "
)
_CHANGES_THE_MODEL = re.compile(r" (fit|train|learn|update|set|reset|clear|close) ")
_RETURNS_A_VALUE = re.compile(r"\breturn +(?!(self|None)\s*$)", re.MULTILINE)


@dataclass(frozen=True)
class Member:
    """`path` is an expression, such as `model.eigenvalues` or `model.project(X)`.

    Attributes:
        arrays: Its value on each case. With none, reading it has stopped with `crash`.
        is_constant: It is the same for other data of the same shape.
        is_random: It differs between two fits to the same data, as a timing does.
    """

    path: str
    arrays: dict[Case, Floats]
    crash: Crash | None = None
    is_constant: bool = False
    is_random: bool = False

    @property
    def name(self) -> str:
        """The last attribute or key in its path."""
        return str(re.findall(r"[^\W\d]\w*", re.sub(r"\(.*\)", "", self.path) or self.path)[-1])


def offered(target: Target, variable: str) -> tuple[list[str], list[str]]:
    """The paths of the public members of a variable that the fit sets, and the names of its
    constructor's options."""
    found = target.subject.ask("offers", variable, setup=_fit_alone(target))
    if isinstance(found, Crash):
        return [], []
    public = (name for name in found["members"] if not _PLUMBING.fullmatch(name))
    return [f"{variable}.{name}" for name in public], found["options"]


def is_among(path: str, sources: Collection[str]) -> bool:
    return any(re.search(rf"(?<![\w.]){re.escape(path)}(?!\w)", source) for source in sources)


def unread_members(target: Target, variable: str, skipped: Collection[str]) -> Iterator[Member]:
    """Those that hold numbers, and that the adapter does not read. `skipped` are the paths of
    members to leave alone, with all that is inside them."""
    # On centered data, a truncated SVD yields just what a PCA does.
    easy = _cases(centered=not target.adapter.center)
    cases = [case for case in easy if _values(target, case, [variable])]
    if not cases:
        return
    expressions = list(_expressions(target, variable, cases[0], skipped))
    first = _values(target, cases[0], expressions)
    found = {
        path: array
        for path, array in _arrays(first).items()
        if not re.search(r"[.']_", path)
        and not is_among(path, target.adapter.outputs.values())
        and not any(is_among(each, [path]) for each in skipped)
    }
    for expression, value in zip(expressions, first, strict=False):
        is_read = is_among(expression, target.adapter.outputs.values())
        if value.crash and value.crash.kind != "PermissionError" and not is_read:
            yield Member(expression, {}, value.crash)
    if not found:
        return
    # This has the first case's shape, with another mean, other axes and other variances.
    other_data = replace(cases[0], X=cases[0].X * cases[0].X[::-1] / 10)
    again, changed, *later = (
        _arrays(_values(target, case, expressions)) for case in (cases[0], other_data, *cases[1:])
    )
    for path, array in found.items():
        on_each = zip(cases, (found, *later), strict=True)
        yield Member(
            path,
            {case: arrays[path] for case, arrays in on_each if path in arrays},
            is_constant=np.array_equal(array, changed.get(path, []), equal_nan=True),
            is_random=path in again and _differs(array, again[path]),
        )


def on_case(target: Target, case: Case, path: str) -> Floats | None:
    return _arrays(_values(target, case, [path])).get(path)


@cache
def _cases(*, centered: bool) -> list[Case]:
    """They differ in n, d and k, and each has clear gaps between its variances."""
    # These cases' variances are whole numbers, which would pass for counts.
    cases = [scaled(library_cases()[name], pi / 3) for name in ("plain", "tiny", "rows-50")]
    return [replace(case, X=case.X - case.X.mean(axis=0) * centered) for case in cases]


def _expressions(
    target: Target, variable: str, case: Case, skipped: Collection[str]
) -> Iterator[str]:
    """The variable, its attributes, and then a call of each method that only computes."""
    yield variable
    if variable in _arrays(_values(target, case, [variable])):
        return  # the members of a DataFrame or a tensor are not the subject's
    paths = [path for path in offered(target, variable)[0] if path not in skipped]
    yield from paths
    adapter = target.adapter
    arguments = ["", "X", *filter(None, [adapter.outputs.get("scores")]), "k"]
    for path, value in zip(paths, _values(target, case, paths), strict=False):
        is_done = value.arrays or value.crash or is_among(path, [source_of(adapter)])
        if is_done or not _only_computes(target, path):
            continue
        for call in (f"{path}({argument})" for argument in arguments):
            crash = next((each.crash for each in _values(target, case, [call])), None)
            if not crash or (call.endswith("()") and crash.kind != "TypeError"):
                yield call
                break


def _only_computes(target: Target, path: str) -> bool:
    """Whether it is a method that seems to return a result, and to be harmless to call."""
    name = path.rpartition(".")[2]
    if any(each.search(names.words(name)) for each in (_REACHES_OUTSIDE, _CHANGES_THE_MODEL)):
        return False
    function = f"getattr({path}, '__func__', {path})"
    found = target.subject.ask("outline", function, setup=_fit_alone(target))
    if isinstance(found, Crash) or found["kind"] != "function":
        return False
    code = re.sub(r'(?s)""".*?"""|#[^\n]*', "", found["source"])
    if not code:
        return bool(names.meaning_of(name))
    return bool(_RETURNS_A_VALUE.search(code)) and not _REACHES_OUTSIDE.search(names.words(code))


def _fit_alone(target: Target) -> str:
    """Source for a plain fit, with its data written out."""
    rows = library_cases()["plain"].X.tolist()
    return f"X = np.array({rows})\nY = X.copy()\nk = 2\n{target.adapter.fit}"


def _values(target: Target, case: Case, expressions: Sequence[str]) -> Sequence[Evaluated]:
    """After a plain fit. There are none if that fails."""
    call = Call("", f"{target.adapter.fit}\n{FORBID_EFFECTS}", "count")
    reply = target.subject.run(call, case, expressions, look_inside=True)
    return () if reply.crash else reply.values


def _arrays(values: Sequence[Evaluated]) -> dict[str, Floats]:
    found = (pair for value in values for pair in value.arrays.items())
    return {path: real_part(array, CLASSROOM) for path, array in found if array.size}


def _differs(one: Floats, other: Floats) -> bool:
    """An unseeded solver's arrays vary in their signs and last digits, which does not count."""
    if np.array_equal(one, other, equal_nan=True):
        return False
    return one.size == 1 or not resembles(np.abs(one), np.abs(other))
