"""What a call gives back on the probes, before anything is known of what it means."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.engine.reading import Call
from refpca.engine.replies import Crash, Reply
from refpca.engine.subject import Subject
from refpca.reader.names import Meaning, meaning_of, words
from refpca.spec.cases.case import Case
from refpca.spec.cases.classroom import Probes
from refpca.spec.laws.tolerance import CLASSROOM, is_rounded, real_part, resembles


@dataclass(frozen=True)
class Root:
    """An expression to look inside.

    Attributes:
        deliberate: It was returned on purpose. Attributes and variables may be working values.
        names: What the source calls it ("") and its items ("[0]").
        working: Those of its attributes that later code builds on. The rest are delivered.
    """

    expression: str
    deliberate: bool
    names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    working: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Value:
    """One array, on each probe that gave it. Its shape is a word such as "nk": each letter is
    n, m (the new rows), d, or k for any other size up to about d. Sizes of 1 are left out."""

    path: str
    names: tuple[str, ...]
    deliberate: bool
    delivered: bool
    raw: dict[Case, Numbers]
    arrays: dict[Case, Floats]
    shape: str

    @cached_property
    def meaning(self) -> Meaning | None:
        return next(filter(None, map(meaning_of, self.names)), None)

    @property
    def first(self) -> Floats:
        return next(iter(self.arrays.values()))

    @property
    def is_column(self) -> bool:
        return next(iter(self.raw.values())).shape[1:] == (1,)

    @cached_property
    def decimals(self) -> int | None:
        """The number of decimals that it is rounded to, if it is."""
        entries = np.concatenate([array.ravel() for array in self.arrays.values()])
        if not np.isfinite(entries).all() or not np.ptp(np.abs(entries)):
            return None
        return next((places for places in range(9) if is_rounded(entries, places)), None)

    @property
    def step(self) -> float:
        """The step that its fractions are rounded to, or 0."""
        return 10.0**-self.decimals if self.decimals else 0.0

    @property
    def varies(self) -> bool:
        """Whether it is more than a constant or a set of indices."""
        return self.decimals != 0 and bool(np.ptp(np.abs(self.first)))

    def says(self, pattern: str) -> bool:
        return any(re.search(pattern, words(name)) for name in self.names)

    def same_on(self, a: Case, b: Case) -> bool:
        """Whether it is the same on two probes, but for signs."""
        return (
            a in self.arrays
            and b in self.arrays
            and resembles(np.abs(self.arrays[a]), np.abs(self.arrays[b]))
        )


@dataclass(frozen=True)
class Behaviour:
    call: Call
    probes: Probes
    values: list[Value]
    replies: dict[Case, Reply]

    @property
    def main_probes(self) -> list[Case]:
        """Those of the two unrelated probes that it answered."""
        return [case for case in (self.probes.first, self.probes.second) if case in self.replies]


def observe(
    subject: Subject, call: Call, probes: Probes, roots: Sequence[Root]
) -> Behaviour | Crash:
    """Run the probes. The first must be answered; any other may fail."""
    replies = {}
    for case in (probes.first, probes.second, probes.other_k, probes.stretched):
        reply = subject.run(call, case, [root.expression for root in roots], look_inside=True)
        if not reply.crash:
            replies[case] = reply
        elif not replies:
            return reply.crash
    values = []
    for index, root in enumerate(roots):
        found = {case: reply.values[index].arrays for case, reply in replies.items()}
        for path in _distinct_paths(found[probes.first], root):
            raw = {case: arrays[path] for case, arrays in found.items() if path in arrays}
            if any(array.size for array in raw.values()):
                values.append(_value(path, root, raw))
    return Behaviour(call, probes, values, replies)


def _distinct_paths(arrays: Mapping[str, Numbers], root: Root) -> list[str]:
    """A list of arrays is reported whole and item by item. The source says which is meant."""
    paths = [path for path in arrays if _reaches_inside(path, root.expression)]
    if root.expression in arrays and f"{root.expression}[0]" in arrays and "[0]" in root.names:
        paths.remove(root.expression)
    return [
        path
        for path in paths
        if re.sub(r"\[\d+\]$", "#", path).removesuffix("#") not in set(paths) - {path}
    ]


def _reaches_inside(path: str, root: str) -> bool:
    """The path is shown to people as code to paste, so it may be nothing but a look-up."""
    step = r"(\[\d+\]|\['[^'\\\n]*'\]|\.\w+)"
    lookups = rf"{re.escape(root)}{step}*"
    each = rf"\[(pair|each){step} for (pair|each) in {lookups}\]"
    return bool(re.fullmatch(rf"{lookups}|list\({lookups}\.values\(\)\)|{each}", path))


def _value(path: str, root: Root, raw: dict[Case, Numbers]) -> Value:
    field = re.match(r"\[each(.*?) for each in ", path)
    inside = field[1] if field else path.partition(root.expression)[2]
    keys = [a or b for a, b in re.findall(r"\['([^']*)'\]|\.(\w+)(?![\w(])", inside)]
    own = tuple(re.sub(r"__\d+$", "", key) for key in keys[-1:]) if "pair" not in path else ()
    if not (own or "pair" in path):
        own = root.names.get(inside, ())

    rank = max(array.ndim for array in raw.values() if array.size)
    arrays = {case: real_part(a, CLASSROOM) for case, a in raw.items() if a.ndim == rank and a.size}
    axes = [axis for axis in range(rank) if any(a.shape[axis] != 1 for a in arrays.values())]
    shape = "".join(_letter({case: a.shape[axis] for case, a in arrays.items()}) for axis in axes)
    arrays = {case: a.reshape([a.shape[axis] for axis in axes]) for case, a in arrays.items()}
    member = re.search(rf"{re.escape(root.expression)}\.(\w+)", path)
    delivered = not (member and (member[1] in root.working or member[1].startswith("_")))
    return Value(path, own, root.deliberate, delivered, raw, arrays, shape)


def _letter(sizes: Mapping[Case, int]) -> str:
    for index, letter in enumerate("ndm"):
        if all(size == (*case.X.shape, len(case.new_rows))[index] for case, size in sizes.items()):
            return letter
    return "k" if all(size <= case.X.shape[1] + 1 for case, size in sizes.items()) else "?"
