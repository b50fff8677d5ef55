"""The report that `refpca.grade` and `refpca.check` return, and its JSON."""

import json
from dataclasses import dataclass, is_dataclass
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


@dataclass(frozen=True, repr=False)
class Report:
    """`results` holds just what the JSON does: `results[0]["score"]`, or `results[0].score`."""

    _results_as_json: tuple[str, ...]
    isolation: Isolation

    @cached_property
    def results(self) -> list[Record]:
        return [json.loads(text, object_hook=Record) for text in self._results_as_json]

    def to_json(self) -> str:
        results = ",\n".join(self._results_as_json)
        head = to_json({"format": FORMAT, "isolation": self.isolation}).removesuffix("}")
        return f'{head}, "results": [\n{results}]}}'


def to_json(value: object) -> str:
    return json.dumps(value, default=_fields, allow_nan=False)


def _fields(value: object) -> dict[str, Any]:
    if not is_dataclass(value):
        raise TypeError(f"{type(value).__name__} is not part of a report")
    return vars(value)
