"""A recorded call, with the earlier calls that it needs and the names of their results."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from refpca.grading.course.course import Name
from refpca.grading.solution.spelling import depends_on_signs, is_data, spellings
from refpca.reader.recording import Argument, RecordedCall

_MOST_EARLIER = 3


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
        return next(own, None) or self.data_before(self.target)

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
            return self.earlier_name(owner)
        owners = [a.object for n in self.numbers for a in self.objects_of(n) if not a.origin]
        place = list(dict.fromkeys(owners)).index(owner.object)
        return f"model_{place + 1}" if place else "model"

    def objects_of(self, number: int) -> list[Argument]:
        call = self.calls[number]
        return [each for each in (call.owner, *call.arguments) if each and each.object]

    def data_before(self, number: int) -> Argument | None:
        """The latest data set before that call. One that no function returned is preferred, since
        returned scores can look like data."""
        earlier = (a for call in reversed(self.calls[:number]) for a in call.arguments)
        data = [each for each in earlier if is_data(each)]
        return next((each for each in data if not each.origin), next(iter(data), None))

    def is_own(self, number: int, argument: Argument) -> bool:
        """Whether it must be the submission's own earlier result: there is no right value to give,
        or it must have the signs of the submission's object."""
        call, data = self.calls[number], self.data_before(number)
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
        yield from (a.origin[0] for a in call.arguments if a.origin and self.is_own(number, a))
        for each in self.objects_of(number):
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

    def earlier_name(self, argument: Argument) -> str:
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
