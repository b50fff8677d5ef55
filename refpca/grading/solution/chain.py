"""A recorded call, with the earlier calls that it needs, as code that runs on any case."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product

from refpca.engine.reading import Request, variables_in
from refpca.grading.course.course import CourseCall, Name
from refpca.grading.solution.spelling import Spelling, beside, depends_on_signs, is_data, spellings
from refpca.reader.recording import Argument, RecordedCall
from refpca.spec.cases.classroom import Domain

_MOST_SPELLINGS, _MOST_EARLIER = 24, 3
# A count up to this is left as it is on cases that are made wide enough for it.
_SMALL_COUNT = 10


@dataclass(frozen=True)
class Varied:
    """The argument that k replaces: its source, such as "0.95", and what kind of request it is."""

    literal: str | None = None
    request: Request = "own"


@dataclass(frozen=True)
class Chain:
    """`target` is the number of the call to grade. `raw` are the functions whose eigenpairs may
    come in any order."""

    calls: Sequence[RecordedCall]
    target: int
    raw: Collection[str] = ()

    @property
    def call(self) -> RecordedCall:
        return self.calls[self.target]

    @cached_property
    def numbers(self) -> list[int]:
        """The numbers of the calls to make, in order."""
        needed, pending = set(), [self.target]
        while pending:
            needed.add(number := pending.pop())
            pending += set(self._needs(number)) - needed
        return sorted(needed)

    @cached_property
    def data(self) -> Argument | None:
        """The data set that it works on: its own first one, or else the latest before it."""
        own = (a for n in self.numbers for a in self.calls[n].arguments if is_data(a))
        return next(own, None) or self._data_before(self.target)

    @cached_property
    def settings(self) -> list[Argument]:
        """The literal arguments of the calls to make, from the last call back."""
        return [each for n in reversed(self.numbers) for each in self.calls[n].settings]

    def result_names(self, number: int) -> list[str]:
        call, name = (
            self.calls[number],
            "result" if number == self.target else f"earlier_{self.numbers.index(number)}",
        )
        return [f"{name}_{i + 1}" for i in range(call.items)] or [name] * call.returns

    def stored_by(self, number: int) -> list[str]:
        """The attributes that a method set, but for those that it left to another public one."""
        call = self.calls[number]
        inner = (each for each in self.calls[number + 1 : call.end] if each.owner == call.owner)
        left = {
            a
            for each in inner
            if not Name.of(each.function).name.startswith("_")
            for a in each.changed
        }
        return [each for each in call.changed if each not in left]

    def owner_name(self, owner: Argument) -> str:
        if owner.origin:
            return self._earlier(owner)
        owners = [a.object for n in self.numbers for a in self._objects(n) if not a.origin]
        place = list(dict.fromkeys(owners)).index(owner.object)
        return f"model_{place + 1}" if place else "model"

    def guesses(self) -> Iterator[CourseCall]:
        """Ways to write it, the likeliest first. They have no results yet."""
        slots: dict[str, list[Spelling]] = {}
        lists = (s.value for s in self.settings if isinstance(s.value, (list, tuple)))
        chosen = next(
            ([*map(repr, each)] for each in lists if each and isinstance(each[0], str)), []
        )
        for number in self.numbers:
            for argument in self.calls[number].arguments:
                if not (argument.literal or argument.object or self._is_own(number, argument)):
                    slots[argument.digest] = spellings(argument, self._data_before(number), chosen)
        for choice in islice(product(*slots.values()), _MOST_SPELLINGS):
            for varied in self._variations():
                if guess := self._written(dict(zip(slots, choice, strict=True)), varied):
                    yield guess

    def _objects(self, number: int) -> list[Argument]:
        call = self.calls[number]
        return [each for each in (call.owner, *call.arguments) if each and each.object]

    def _data_before(self, number: int) -> Argument | None:
        """The latest data set before that call. One that no function returned is preferred, since
        returned scores can look like data."""
        earlier = (a for call in reversed(self.calls[:number]) for a in call.arguments)
        data = [each for each in earlier if is_data(each)]
        return next((each for each in data if not each.origin), next(iter(data), None))

    @cached_property
    def _ages(self) -> dict[str, int]:
        """The arrays that were passed, by digest, numbered in the order of their first use."""
        digests = dict.fromkeys(each.digest for call in self.calls for each in call.arguments)
        return {digest: number for number, digest in enumerate(digests)}

    def _main_data(self, call: RecordedCall, argument: Argument) -> Argument:
        """Of the call's data sets with this one's features, the longest, and then the oldest."""
        alike = [
            each
            for each in call.arguments
            if is_data(each) and not each.file and each.shape[1:] == argument.shape[1:]
        ]
        if not any(each is argument for each in alike):
            return argument
        return min(alike, key=lambda each: (-each.shape[0], self._ages[each.digest]))

    def _is_own(self, number: int, argument: Argument) -> bool:
        """Whether it must be the submission's own earlier result: there is no right value to give,
        or it must have the signs of the submission's object."""
        call, data = self.calls[number], self._data_before(number)
        siblings = [
            a
            for a in call.arguments
            if a.origin and argument.origin and a.origin[0] == argument.origin[0]
        ]
        holds_signs = call.owner or any(not (a.literal or a.shape) for a in call.arguments)
        if siblings and argument.origin and self.calls[argument.origin[0]].function in self.raw:
            return True
        return any(
            not spellings(each, data, []) or (holds_signs and depends_on_signs(each, data))
            for each in siblings
        )

    def _needs(self, number: int) -> Iterator[int]:
        call = self.calls[number]
        yield from (a.origin[0] for a in call.arguments if a.origin and self._is_own(number, a))
        for each in self._objects(number):
            yield from each.origin[:1] if each.origin else ()
            since = (self.calls[each.origin[0]].end or 0) if each.origin else 0
            history = [n for n in range(since, number) if self._changes(n, each, before=number)]
            # Of calls with the same settings, the last is enough.
            distinct = {
                (c.function, *(a.literal for a in c.arguments)): n
                for n in history
                for c in [self.calls[n]]
            }
            kept = sorted(distinct.values())
            yield from {*kept[:1], *kept[-_MOST_EARLIER:]}

    def _changes(self, number: int, owner: Argument, *, before: int) -> bool:
        """Whether that call set the object up, from outside its own methods."""
        call = self.calls[number]
        caller = None if call.caller is None else self.calls[call.caller].owner
        is_outer = call.owner and call.owner.object == owner.object != (caller and caller.object)
        sets_up = call.changed or call.function.endswith(".__init__")
        return bool(is_outer and sets_up and call.end and call.end <= before)

    def _variations(self) -> Iterator[Varied]:
        width = max(self.data.shape) if self.data else _SMALL_COUNT
        numbers = {s.literal: s.value for s in self.settings if type(s.value) in (int, float)}
        for literal, value in numbers.items():
            if type(value) is int and 1 <= value <= width:
                yield Varied(literal, "count")
        for literal, value in numbers.items():
            requests: tuple[Request, ...] = (
                ("fraction", "each") if value > 0.3 else ("each", "fraction")
            )
            if 0 < value < 1:
                yield from (Varied(literal, request) for request in requests)
            elif 30 < value < 100:
                yield Varied(literal, "percent")
        yield Varied()

    def _written(self, spelt: Mapping[str, Spelling], varied: Varied) -> CourseCall | None:
        lines = [each.before for each in spelt.values() if each.before]
        made: set[int | None] = set()
        for number in self.numbers:
            call = self.calls[number]
            for each in self._objects(number):
                if not (each.origin or each.object in made or call.function.endswith(".__init__")):
                    lines.append(f"{self.owner_name(each)} = {each.kind}()")
                made.add(each.object)
            lines.append(self._statement(number, spelt, varied))
        code = "\n".join(dict.fromkeys(lines))
        is_cut = any(name.startswith("top_") for name in variables_in(code))
        if is_cut and varied.request not in ("count", "own"):
            return None
        features = next((each.features for each in spelt.values() if each.features), None)
        domain = Domain(d=features or self._width_for_counts(varied))
        return CourseCall(
            self.call.function, code, request="count" if is_cut else varied.request, domain=domain
        )

    def _width_for_counts(self, varied: Varied) -> int | None:
        """A count or a list of axes that stays as written needs data with so many features."""
        kept = [s.value for s in self.settings if s.literal != varied.literal]
        numbers = [
            n for each in kept for n in (each if isinstance(each, (list, tuple)) else [each])
        ]
        most = max((n for n in numbers if type(n) is int and n <= _SMALL_COUNT), default=0)
        is_listed = any(isinstance(each, (list, tuple)) and 1 in each for each in kept)
        return max(6, most + 2) if most > 1 or is_listed else None

    def _statement(self, number: int, spelt: Mapping[str, Spelling], varied: Varied) -> str:
        call, rows = self.calls[number], dict[str, str]()

        def source(argument: Argument) -> str:
            if argument.literal:
                return "k" if argument.literal == varied.literal else self._setting(argument)
            if argument.object:
                return self.owner_name(argument)
            if self._is_own(number, argument):
                return self._earlier(argument)
            main = self._main_data(call, argument)
            if main.digest != argument.digest and main.digest in spelt:
                return beside(spelt[main.digest].source, main, argument)
            spelling = spelt[argument.digest]
            if spelling.rows:
                return rows.setdefault(spelling.source, f"row_{len(rows) + 1}" if rows else "row")
            return spelling.source

        default = next((each for each in call.defaults if each.literal == varied.literal), None)
        passed = (call.passing(default, varied.literal) if default else call).arguments
        listed = ", ".join(f"{a.keyword}={source(a)}" if a.keyword else source(a) for a in passed)
        _, kind, method = Name.of(call.function)
        if call.owner and method == "__init__":
            return f"{self.owner_name(call.owner)} = {kind}({listed})"
        called = (
            f"{self.owner_name(call.owner)}.{method}({listed})"
            if call.owner
            else f"{call.function.rpartition(':')[2]}({listed})"
        )
        if rows:
            each = f"zip({', '.join(rows)})" if len(rows) > 1 else next(iter(rows))
            called = f"[{called} for {', '.join(rows.values())} in {each}]"
            called = f"map(np.array, zip(*{called}))" if call.items else f"np.array({called})"
        names = self.result_names(number)
        return f"{', '.join(names)}{',' * (call.items == 1)} = {called}" if names else called

    def _setting(self, argument: Argument) -> str:
        """A number that is the data's size follows the data."""
        shape = self.data.shape if self.data and type(argument.value) is int else ()
        sizes = dict(zip(shape, ("len(X)", "X.shape[1]"), strict=False))
        is_size = argument.value in sizes if sizes else False
        return sizes[argument.value] if is_size and argument.value > 4 else str(argument.literal)

    def _earlier(self, argument: Argument) -> str:
        assert argument.origin
        number, place = argument.origin
        names = self.result_names(number)
        if place is not None:
            return names[place]
        return f"({', '.join(names)},)" if self.calls[number].items else names[0]

    def with_setting(self, old: Argument, literal: str) -> "Chain":
        """The same, with another value for one setting."""

        def changed(call: RecordedCall) -> RecordedCall:
            if any(each is old for each in call.defaults):
                return call.passing(old, literal)
            passed = (replace(old, literal=literal) if a is old else a for a in call.arguments)
            return replace(call, arguments=tuple(passed))

        return replace(self, calls=[changed(call) for call in self.calls])
