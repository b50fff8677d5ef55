"""Which of a solution's functions students are held to, and by which calls."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from math import isqrt, prod

from refpca.engine.quantities import LIKE_SOLUTION
from refpca.engine.reading import MAIN_ROLES, variables_in
from refpca.engine.wide import MAX_NARROW
from refpca.grading.course.course import CourseCall
from refpca.grading.solution.chain import Chain
from refpca.grading.solution.functions import Functions, name_in, only_draws, same_code
from refpca.grading.solution.record import Recording
from refpca.grading.solution.settle import Settler
from refpca.grading.solution.spelling import is_data
from refpca.reader.recording import Argument, RecordedCall
from refpca.reader.source.facts import DECOMPOSITIONS, facts_of

IMPORTS = {"pd": "import pandas as pd", "torch": "import torch"}
_MOST_EACH = 6
_SHUFFLED_AXES = "[2, 0]"


class Planner:
    def __init__(
        self, recording: Recording, settler: Settler, solution: Functions, starter: Functions | None
    ) -> None:
        self._recording, self._settler = recording, settler
        self._solution, self._starter = solution, starter
        self._calls = [self._as_asked(call) for call in recording.calls]
        #: The functions that only other graded functions call, and that no starter asks for.
        self.helpers: set[str] = set()
        self._tried: set[tuple[str, object]] = set()
        self._raw: set[str] = set()

    def is_asked_for(self, function: str) -> bool:
        """Whether the starter leaves it to write; with no starter, whether its name is public."""
        if self._starter is None:
            return not re.search(r"(^|[.:])_(?!_)", function)
        own, given = self._solution.get(function), self._starter.get(function)
        return bool(given and not (own and same_code(own, given)))

    def calls(self) -> list[CourseCall]:
        """Each function is called as the solution's top level calls it, or else as its other
        functions do, or else as the reader proposes."""
        own, ended = self._recording.own, [n for n, call in enumerate(self._calls) if call.end]
        inner = [n for n in ended if self._is_inside_a_step(n)]
        calls: list[CourseCall] = []
        reached: set[str] = set()
        for group in (
            [n for n in ended if n < own and n not in inner],
            [n for n in inner if n < own],
            [n for n in ended if n >= own and n not in inner],
            [n for n in inner if n >= own],
        ):
            for number in (n for n in group if self._calls[n].function not in reached):
                found = list(self._new_calls(number, calls))
                calls += found
                if found and number in inner and self._starter is None:
                    self.helpers.add(found[0].function)
            reached |= {each.function for each in calls}
        # A method that gives nothing matters only if another needs it.
        needed = [
            c for c in calls if c.results or any(o.calls(c.function) for o in calls if o.results)
        ]
        order = {name: place for place, name in enumerate(self._solution)}
        return sorted(needed, key=lambda c: (c.code.count("\n"), order.get(c.function, 0)))

    def _new_calls(self, number: int, known: Sequence[CourseCall]) -> Iterator[CourseCall]:
        function = self._calls[number].function
        for chain in self._chains(number):
            key = _key(chain)
            if key not in self._tried and sum(f == function for f, _ in self._tried) < _MOST_EACH:
                self._tried.add(key)
                yield from (each for each in self._settled(chain, known) if each not in known)

    def _as_asked(self, call: RecordedCall) -> RecordedCall:
        """A function that only draws is top-level code like any other. A setting that the
        solution's calls leave out is passed if the starter has it, or else if it is a number."""
        call = replace(call, function=name_in(self._solution, call.module, call.function))
        own = self._solution.get(call.function)
        if own and only_draws(own) and not call.returns:
            return replace(call, owner=None, arguments=())
        node = self._starter.get(call.function) if self._starter else own
        names = [each.arg for each in node.args.args + node.args.kwonlyargs] if node else []
        known = [each for each in call.defaults if each.keyword in names]
        known = [each for each in known if self._starter or not isinstance(each.value, bool)]
        is_plain = node and not node.args.kwonlyargs and not any(a.keyword for a in call.arguments)
        following = names[len(call.arguments) + bool(call.owner) :] if is_plain else []
        in_line = takewhile(
            lambda pair: pair[0].keyword == pair[1], zip(known, following, strict=False)
        )
        return replace(call, defaults=tuple(known), in_line=len(list(in_line)))

    def _is_inside_a_step(self, number: int) -> bool:
        """`main()` takes no data, and so is top-level code like any other."""
        caller = self._calls[number].caller
        return caller is not None and (
            _takes_data(self._calls[caller]) or self._is_inside_a_step(caller)
        )

    def _chains(self, number: int) -> Iterator[Chain]:
        """The call as it was made; then with a flag the other way, or with axes out of order."""
        call = self._calls[number]
        is_getter = (
            call.owner and not call.arguments and self._starter and call.function in self._starter
        )
        if not (_takes_data(call) and (self.is_asked_for(call.function) or is_getter)):
            return
        yield (chain := Chain(self._calls, number, self._raw))
        for setting in chain.settings:
            other = _other_value(setting)
            matters = isinstance(setting.value, bool) or any(setting is s for s in call.settings)
            if other and matters and not self._is_ever_passed(setting, other):
                yield chain.with_setting(setting, other)

    def _is_ever_passed(self, setting: Argument, other: str) -> bool:
        """Whether the solution's own code passes its function that other value too."""
        own = next(call for call in self._calls if any(a is setting for a in call.settings))
        place = next(i for i, each in enumerate(own.settings) if each is setting)
        alike = (call for call in self._calls if call.function == own.function)
        return any(
            each.literal == other and (each.keyword or i) in (setting.keyword, place)
            for call in alike
            for i, each in enumerate(call.settings)
        )

    def _settled(self, chain: Chain, known: Sequence[CourseCall]) -> list[CourseCall]:
        called = self._settler.settled(chain)
        if called is None:
            return []
        if any(quantity.unordered for quantity in called.results.values()):
            self._raw.add(called.function)
        roles = {quantity.role for quantity in called.results.values()}
        is_ours = chain.calls is not self._calls or chain.target >= self._recording.own
        if is_ours and called.needs_solution:
            # A call of our own making is kept only as far as its meaning is plain.
            plain = {r: each for r, each in called.results.items() if each.name != LIKE_SOLUTION}
            if not plain:
                return []
            called = replace(called, results=plain)
        node = self._solution.get(called.function)
        decomposes = node and facts_of(node).calls & DECOMPOSITIONS
        if called.function.endswith(".__init__") and not (decomposes or roles & {*MAIN_ROLES}):
            return []  # it only stores its arguments
        if self.is_asked_for(called.function):
            return [called]
        # A getter that the starter supplies shows the work of the method that last set the object.
        setters = [
            chain.calls[n].function
            for n in chain.numbers[:-1]
            if self.is_asked_for(chain.calls[n].function)
        ]
        if not setters:
            return []
        alike = [
            each for each in known if (each.function, each.scaling) == (setters[-1], called.scaling)
        ]
        judged = {quantity for each in alike for quantity in each.results.values()}
        return (
            [replace(called, function=setters[-1])] if {*called.results.values()} - judged else []
        )


def _other_value(setting: Argument) -> str | None:
    value = setting.value
    if isinstance(value, bool):
        return repr(not value)
    if value and isinstance(value, list) and value == list(range(len(value))):
        return str(setting.literal).replace(str(value), _SHUFFLED_AXES)
    return None


def _takes_data(call: RecordedCall) -> bool:
    return bool(
        call.owner or any(each.shape or each.object or each.origin for each in call.arguments)
    )


def _key(chain: Chain) -> tuple[str, object]:
    """Calls that differ only in their data, or in a count, get the same key."""
    return chain.call.function, tuple(
        (
            call.function,
            *(_setting_key(each.value) if each.literal else each.traits for each in call.arguments),
        )
        for call in (chain.calls[number] for number in chain.numbers)
    )


def _setting_key(value: object) -> str:
    is_count = type(value) is int and value > 0
    return (
        "count" if is_count else "share" if type(value) is float and 0 < value < 1 else repr(value)
    )


def imports_for(calls: Sequence[CourseCall]) -> str:
    used = {name for each in calls for name in variables_in(each.code)}
    return "\n".join(line for name, line in IMPORTS.items() if name in used)


def size_of(recording: Recording, texts: Collection[str]) -> tuple[tuple[int, int] | None, bool]:
    """The size of the solution's own data, and whether it is written into the given code."""
    data = (a for call in recording.calls[: recording.own] for a in call.arguments if is_data(a))
    if not (first := next(data, None)):
        return None, False
    n, d = first.shape[0], prod(first.shape[1:])
    written = {
        int(number)
        for text in texts
        for number in re.findall(r"(?<![\d.])\d{1,6}(?![\d.]\d)", text)
    }
    return (n, d), d > MAX_NARROW and bool(written & {d, isqrt(d) if isqrt(d) ** 2 == d else d})
