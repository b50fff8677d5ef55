"""The submission in a sandbox of its own, where one change after another is made and run."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np

from refpca.core.arrays import Floats
from refpca.engine.process import Start
from refpca.engine.reading import Call, Reading, variables_in
from refpca.engine.replies import Crash, Reply
from refpca.engine.subject import Subject
from refpca.grading.fixes.change import Change, Compiler
from refpca.grading.fixes.sites import Sites
from refpca.reader.source.program import Program, Statement
from refpca.reader.source.script import script_of
from refpca.spec.cases.case import Case

_PACKED = "__trace__.packed()"
# A change can make a loop endless, so it gets only a few times what the code took without it.
_PATIENCE, _LEAST_SECONDS = 10, 0.5
# Only very slow code uses this many times the limit for one call before its candidates run out.
_TIME_LIMITS_IN_ALL = 3
_IMPORT_SECONDS = 60
# A field of the named tuple that `eig` returns. Once a change has sorted it, it is a plain tuple.
_EIG_FIELD = re.compile(r"([\w.]+)\.eigen(values|vectors)\b")


@dataclass(frozen=True, eq=False)
class _Changed:
    """A script with changes made."""

    chunks: list[tuple[bytes, dict[str, str]]]
    needs: frozenset[str]


class Bench(Subject):
    """Runs the submission with the changes that were last passed to `use`.

    Attributes:
        numpy: For each module that imports numpy, the prefix of its functions, such as "np.".
        packed: The trace of the last call, if one was asked for.
    """

    def __init__(
        self, program: Program, readings: Sequence[Reading], start: Start, seconds: float
    ) -> None:
        super().__init__(seconds)
        self.program, self._start = program, start
        self.numpy = {
            s.cell.module: p for s in program.statements if (p := _numpy_in(s)) is not None
        }
        scripts = [script for each in readings if (script := script_of(each.call))]
        names = {prefix.rstrip(".") for prefix in self.numpy.values()}
        for each in readings:
            spelt = variables_in(" ".join([each.call.setup, *each.expressions.values()]))
            names |= each.call.script.needs if each.call.script else spelt & program.defined
        self._needed, self._libraries = program.needed_for(names), program.libraries(names)
        self.sites = Sites([*self._needed, *(s for each in scripts for s in each.statements)])
        self._compilers = {traced: Compiler(self.sites, traced=traced) for traced in (False, True)}
        self.packed: Floats = np.zeros(1)
        self._limit = seconds
        self.use((), None)

    @property
    def given_up(self) -> str | None:
        slow = self._spent >= _TIME_LIMITS_IN_ALL * self.seconds
        return "the search had used up its time" if slow else None

    def use(self, changes: Sequence[Change], most_steps: float | None) -> None:
        """With `most_steps` the calls are traced, and stopped after so many expressions."""
        self._most_steps, self._compiler = most_steps, self._compilers[most_steps is not None]
        self._compiler.use(changes)
        self._is_loaded = False
        self._replies: dict[tuple[object, ...], tuple[Call, Reply]] = {}
        if changes and self._limit == self.seconds:
            self._limit = min(self.seconds, max(_LEAST_SECONDS, _PATIENCE * self.slowest))

    def run(self, call: Call, case: Case | None, expressions: Sequence[str], **_: Any) -> Reply:
        """Readings that differ only in their conventions share one call."""
        key = id(call), case, *expressions
        if key not in self._replies:  # the call is kept, so that no other gets its id
            reply = self._run(self._changed(call), case, _fetching(expressions))
            self._replies[key] = call, _fetched(reply, expressions)
        return self._replies[key][1]

    def run_each(
        self,
        call: Call,
        cases: Sequence[Case],
        expressions: Sequence[str],
        seconds: float | None = None,
    ) -> Iterator[Reply]:
        """These calls are never traced."""
        replies = super().run_each(self._changed(call), cases, _fetching(expressions), self._limit)
        return (_fetched(reply, expressions) for reply in replies)

    def _changed(self, call: Call) -> Call:
        if not (script := script_of(call)):
            return call
        codes = map(self._compiler.code, script.statements)
        chunks = list(zip(codes, script.captures, strict=True))
        return replace(call, script=_Changed(chunks, script.needs))

    def _run(self, call: Call, case: Case | None, expressions: Sequence[str]) -> Reply:
        if self._most_steps is None:
            return super().run(call, case, expressions, seconds=self._limit)
        steps = "1e999" if self._most_steps == inf else self._most_steps
        traced = replace(call, setup=f"__trace__.start({steps})\n{call.setup}")
        reply = noted = super().run(traced, case, [*expressions, _PACKED], seconds=self._limit)
        if reply.crash and self._running:
            noted = super().run(Call(call.module, ""), None, [_PACKED], seconds=self._limit)
        arrays = noted.values[-1].arrays if noted.values else {}
        self.packed = np.real(arrays.get(_PACKED, np.zeros(1)))
        return replace(reply, values=reply.values[:-1])

    def _load(self, call: Call, names: set[str]) -> Crash | None:
        if not self._running:
            self._process, self._is_loaded = self._start(self._libraries), False
            if crash := self._execute([s for s in self._needed if s.is_import], timed=False):
                return crash
        if not self._is_loaded and (crash := self._execute(self._needed, timed=True)):
            return crash
        self._is_loaded = True
        return None

    def _execute(self, statements: list[Statement], *, timed: bool) -> Crash | None:
        arguments: dict[str, object] = {
            "modules": self.program.modules,
            "chunks": [(each.cell.module, self._compiler.code(each)) for each in statements],
            "python2": self.program.python2,
        }
        seconds = self.seconds if timed else _IMPORT_SECONDS
        return self._request("load", arguments, seconds, timed=timed).crash


def _fetching(expressions: Sequence[str]) -> list[str]:
    def by_place_or_name(field: re.Match[str]) -> str:
        place = int(field[2] == "vectors")
        return f"({field[1]}[{place}] if type({field[1]}) is tuple else {field[0]})"

    return [_EIG_FIELD.sub(by_place_or_name, each) for each in expressions]


def _fetched(reply: Reply, expressions: Sequence[str]) -> Reply:
    """With each array under the expression that was asked for."""
    values = (
        replace(value, arrays=dict.fromkeys([expression], *value.arrays.values()))
        if len(value.arrays) == 1
        else value
        for expression, value in zip(expressions, reply.values, strict=False)
    )
    return replace(reply, values=tuple(values))


def _numpy_in(statement: Statement) -> str | None:
    """ "np." for `import numpy as np`, and "" for `from numpy import *`."""
    node: Any = statement.node
    if not statement.is_import:
        return None
    module, alias = getattr(node, "module", None), node.names[0]
    if module is None and alias.name == "numpy":
        return f"{alias.asname or 'numpy'}."
    return "" if (module, alias.name) == ("numpy", "*") else None
