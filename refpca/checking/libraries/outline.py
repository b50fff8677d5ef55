"""What a class or a function looks like, as its own process describes it."""

import ast
from dataclasses import dataclass
from inspect import Parameter
from typing import Any

from refpca.core.errors import InputError
from refpca.reader import names


@dataclass(frozen=True)
class Outline:
    """`bases` are by package and name, itself first. A default with no literal is `...`."""

    name: str
    bases: list[tuple[str, str]]
    members: list[str]
    parameters: dict[str, Parameter]
    source: str

    @classmethod
    def of(cls, found: dict[str, Any]) -> "Outline":
        parameters = {
            p["name"]: Parameter(
                p["name"],
                p["kind"],
                default=ast.literal_eval(p["default"]) if p["default"] else Parameter.empty,
            )
            for p in found["parameters"]
        }
        bases = [(package, name) for package, name in found["bases"]]
        return cls(found["name"], bases, found["members"], parameters, found["source"])

    def takes(self, name: str) -> bool:
        kinds = {parameter.kind for parameter in self.parameters.values()}
        return name in self.parameters or Parameter.VAR_KEYWORD in kinds

    @property
    def counts(self) -> list[str]:
        """The parameters that may be the number of components, the likeliest first."""
        named = [name for name in self.parameters if names.parameter_meaning(name) == "count"]
        return [*named, *filter(is_count, self.parameters)]

    def count_parameter(self) -> str:
        if counts := self.counts + ["n_components"] * self.takes("n_components"):
            return counts[0]
        raise InputError(
            f"no argument of {self.name} is named as a number of components; declare an Adapter"
        )

    @property
    def default_count(self) -> object:
        """`Parameter.empty` if k must be given."""
        return self.parameters[self.counts[0]].default if self.counts else Parameter.empty


def is_count(name: str) -> bool:
    return names.parameter_meaning(name) == "count" or names.may_be_count(name)
