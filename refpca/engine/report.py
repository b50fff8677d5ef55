"""The report that `refpca.grade` and `refpca.check` return, and its JSON."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from functools import cached_property
from typing import Any

from refpca.engine.launch import Isolation

FORMAT = 1


class Record(dict[str, Any]):
    """A JSON object whose keys can be read as attributes too."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


@dataclass(frozen=True)
class Ignored:
    """A file or folder of a class that was not read."""

    path: str
    reason: str


@dataclass(frozen=True, repr=False)
class Report:
    """`results` holds just what the JSON does: `results[0]["score"]`, or `results[0].score`."""

    _results_as_json: tuple[str, ...]
    isolation: Isolation
    ignored: tuple[Ignored, ...] = ()
    #: Its product's account of it: as text, or given True as HTML.
    _display: Callable[[bool], str] | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        lines = (f"{each.source}: {each.verdict}" for each in self.results)
        return self._display(False) if self._display else "\n".join(lines)

    def _repr_html_(self) -> str | None:
        return self._display(True) if self._display else None

    @cached_property
    def results(self) -> list[Record]:
        return [json.loads(text, object_hook=Record) for text in self._results_as_json]

    def to_json(self) -> str:
        results = ",\n".join(self._results_as_json)
        head = to_json({"format": FORMAT, "isolation": self.isolation, "ignored": self.ignored})
        return f'{head.removesuffix("}")}, "results": [\n{results}]}}'


def amended(report: Report, changes: Sequence[Mapping[str, object]]) -> Report:
    """With new values for some keys of each result."""
    texts = (
        to_json({**json.loads(text), **change}) if change else text
        for text, change in zip(report._results_as_json, changes, strict=True)
    )
    return replace(report, _results_as_json=tuple(texts))


def to_json(value: object) -> str:
    return json.dumps(value, default=_fields, allow_nan=False)


def _fields(value: object) -> dict[str, Any]:
    if not is_dataclass(value):
        raise TypeError(f"{type(value).__name__} is not part of a report")
    return vars(value)
