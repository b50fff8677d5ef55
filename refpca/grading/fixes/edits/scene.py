"""What the code held on one failing case, as the edits need to know it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from refpca.grading.fixes.bench import Bench
from refpca.grading.fixes.change import Change, Edit
from refpca.grading.fixes.sites import Site
from refpca.grading.fixes.values import Family, Trace, Value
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
    def __init__(self, bench: Bench, case: Case, trace: Trace) -> None:
        self._bench, self._values, self.sites = bench, trace.values, bench.sites
        (self.n, self.d), self.k = case.X.shape, case.k
        reached = [site for site in self.sites.all if site.number in trace.values]
        statements = {site.statement for site in reached}
        #: The sites of the statements that ran.
        self.ran = [s for s in self.sites.all if s.statement in statements and not s.in_test]
        self._variables = [site for site in reached if site.variable]
        self._first_reached = {number: rank for rank, number in enumerate(trace.values)}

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
        return next((name for name in choices if name not in self._words), f"{choices[0]}_2")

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
    def _words(self) -> set[str]:
        cells = (cell.text for cell in self._bench.program.cells if not cell.prose)
        return set(re.findall(r"\w+", re.sub("#.*", "", "\n".join(cells))))

    def _is_method(self, site: Site) -> bool:
        parameters = site.function.children if site.function else []
        return bool(parameters) and parameters[0].variable == "self"
