"""What the code held on one failing case, as the edits need to know it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from refpca.engine.reading import Reading
from refpca.grading.fixes.bench import Bench
from refpca.grading.fixes.change import Change, Edit
from refpca.grading.fixes.families import Family
from refpca.grading.fixes.sites import Site
from refpca.grading.fixes.values import Trace, Value
from refpca.spec.cases.case import Case

_NOTHING = Value("blank", (0,), "ndarray", np.zeros(0))


@dataclass(frozen=True)
class Source:
    """An expression, and any edits elsewhere that it needs."""

    text: str
    helpers: tuple[Edit, ...] = ()


def change(
    site: Site, text: str, *mends: str, cost: float = 1, using: tuple[Edit, ...] = ()
) -> Change:
    return Change((Edit(site, text),), using, mends, cost + len(using) / 2)


def after(site: Site, text: str, *mends: str, cost: float = 2) -> Change:
    return Change((Edit(site.statement, text, "after"),), (), mends, cost)


def before(site: Site, text: str, *mends: str, cost: float = 2) -> Change:
    return Change((Edit(site.statement, text, "before"),), (), mends, cost)


class Scene:
    def __init__(self, bench: Bench, reading: Reading, case: Case, trace: Trace) -> None:
        self._reading = reading
        self._bench, self.sites = bench, bench.sites
        (self.n, self.d), self.k = case.X.shape, case.k
        # The trace comes from the submission's process, so it may name any number.
        self._values = {n: v for n, v in trace.values.items() if 0 <= n < len(self.sites.all)}
        reached = [site for site in self.sites.all if site.number in trace.values]
        statements = {site.statement for site in reached}
        #: The sites of the statements that ran.
        self.ran = [s for s in self.sites.all if s.statement in statements and not s.in_test]
        self._variables = [site for site in reached if site.variable]
        self._first_reached = {number: rank for rank, number in enumerate(self._values)}

    @cached_property
    def is_scaled(self) -> bool:
        """Whether the code scales its features, or is held to doing so."""
        scalers = self.calls("fit_transform", "scale", "zscore", "corrcoef")
        is_read_so = self._reading.standardization.scaling != "none"
        return is_read_so or any(self.reading("scale", "new scale")) or any(scalers)

    @property
    def has_wrong_array(self) -> bool:
        return any(v.is_wrong and v.size > 1 for values in self._values.values() for v in values)

    def reads_unknown(self, site: Site) -> bool:
        """Whether its statement reads a variable that holds an array of no known family."""
        return any(
            each.variable and each.is_read and each.statement is site.statement
            for each in site.statement.walk()
            if self.values(each) and self.value(each).size > 1
            if all(value.family == "unknown" for value in self.values(each))
        )

    def first_wrong_from(self, site: Site) -> Site:
        """The first array with a wrong value, from the site's own statement on."""
        start = self._first_reached.get(site.number, 0)
        later = (self.sites.all[number] for number in list(self._values)[start:])
        arrays = (each for each in later if each.written and self.value(each).size > 1)
        wrong = (each for each in arrays if self.value(each).is_wrong)
        return next(wrong, site)

    def next_read(self, site: Site, name: str) -> Site | None:
        """Where the variable is next read in the site's function, after the site's statement."""
        later = (s for s in self._variables if s.statement.number > site.statement.number)
        reads = (s for s in later if s.variable == name and s.is_read and s.written)
        return next((each for each in reads if each.function is site.function), None)

    def value(self, site: Site | ast.AST) -> Value:
        """The first that it held."""
        return next(iter(self.values(site)), _NOTHING)

    def values(self, site: Site | ast.AST) -> list[Value]:
        return self._values.get((site if isinstance(site, Site) else self.sites[site]).number, [])

    def holds(self, site: Site | ast.AST, *families: Family) -> bool:
        return any(value.family in families for value in self.values(site))

    def number(self, site: Site | ast.AST) -> float | None:
        value = self.value(site)
        return float(value.entries[0]) if value.shape == () and value.entries.size else None

    def reading(self, *families: Family) -> Iterator[Site]:
        """The expressions that held one of these, or any numbers at all."""
        for site in self.ran:
            if site.is_read and (self.holds(site, *families) if families else self.values(site)):
                yield site

    def calls(self, *names: str) -> Iterator[tuple[Site, ast.Call]]:
        for site in self.ran:
            if isinstance(site.node, ast.Call) and site.callee in names:
                yield site, site.node

    def assigned(self, *families: Family) -> Iterator[Site]:
        """The variables that a plain assignment set to one of these."""
        for site in self._variables:
            is_set = not site.is_read and isinstance(site.statement.node, ast.Assign)
            if is_set and self.holds(site, *families):
                yield site

    def variables(self, site: Site, *families: Family) -> dict[str, Value]:
        """Those that the site can read, nearest first, each with the value last seen in it."""
        found: dict[str, Site] = {}
        for other in self._variables:
            assert other.variable
            is_earlier = other.statement.number < site.statement.number or (
                other.statement is site.statement and other.is_read
            )
            is_local = other.function is site.function
            is_kept = "." in other.variable and other.owner is site.owner and not is_local
            if (is_local and is_earlier) or (is_kept and not other.is_read):
                found.pop(other.variable, None)
                found[other.variable] = other
        return {
            name: self.value(other)
            for name, other in reversed(found.items())
            if name != "_" and (not families or self.holds(other, *families))
        }

    def fitted_data(self, site: Site) -> Site | None:
        """In the method that fits the site's class, the first variable that held the whole data."""
        storing = {s.function for s in self._variables if not s.is_read and "." in str(s.variable)}
        found = [
            other
            for other in self._variables
            if other.owner is site.owner and other.function in storing - {site.function}
            if self.value(other).family == "data" and not self.holds(other, "new data")
            if sorted(self.value(other).shape) == sorted((self.n, self.d))
            if other.is_read or isinstance(other.node, ast.arg)
        ]
        first = min(found, key=lambda each: self._first_reached[each.number], default=None)
        return first if self._is_method(site) else None

    def axis_of_samples(self, value: Value) -> int:
        return int(len(value.shape) == 2 and value.shape[1] != self.d)

    def per_feature(self, data: str, value: Value, statistic: str, options: str = "") -> str:
        """A statistic of each feature of the data, in a shape that can be subtracted from it."""
        axis = self.axis_of_samples(value)
        keeps = ", keepdims=True" if axis and value.container == "ndarray" else ""
        return f"{data}.{statistic}(axis={axis}{options}{keeps})"

    def numpy(self, site: Site) -> str:
        """What comes before numpy's functions here. Without an import, the edit just fails."""
        return self._bench.numpy.get(site.cell.module, "np.")

    def new_name(self, *choices: str) -> str:
        """The first that the code does not use yet. An attribute's is given as "self.name"."""
        return next((name for name in choices if name not in self._names), f"{choices[0]}_2")

    def arguments(self, call: ast.Call) -> list[str]:
        return [
            f"*{self.sites[each.value]}" if isinstance(each, ast.Starred) else f"{self.sites[each]}"
            for each in call.args
        ]

    def recalled(
        self,
        call: ast.Call,
        name: str | None = None,
        arguments: list[str] | None = None,
        **options: str | None,
    ) -> str:
        """The call with another name, other arguments, or options set. None drops an option."""
        callee = self.sites[call.func]
        text = f"{callee}"
        if name:
            receiver = getattr(callee.node, "value", None)
            text = f"{self.sites[receiver]}.{name}" if receiver else name
        given = {each.arg or "": f"{self.sites[each.value]}" for each in call.keywords}
        keywords = [f"{k}={v}" if k else f"**{v}" for k, v in {**given, **options}.items() if v]
        listed = [*(self.arguments(call) if arguments is None else arguments), *keywords]
        return f"{text}({', '.join(listed)})"

    def operand(self, call: ast.Call) -> tuple[Site | None, int]:
        """The array of `X.mean(0)` or `np.mean(X, 0)`, and how many arguments it takes up."""
        receiver = getattr(self.sites[call.func].node, "value", None)
        if receiver and self.values(receiver):
            return self.sites[receiver], 0
        return (self.sites[call.args[0]] if call.args else None), 1

    @cached_property
    def _names(self) -> set[str]:
        cells = (cell.text for cell in self._bench.program.cells if not cell.prose)
        code = re.sub(r"(?s)(\"{3}|'{3}).*?\1|#[^\n]*", "", "\n".join(cells))
        return {*re.findall(r"(?<![.\w])\w+", code), *re.findall(r"\bself\.\w+", code)}

    def _is_method(self, site: Site) -> bool:
        parameters = site.function.children if site.function else []
        return bool(parameters) and parameters[0].variable == "self"
