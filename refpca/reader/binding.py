"""Ways to fill in a function's parameters, the likeliest first."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from refpca.engine.decide import Doubt
from refpca.engine.reading import Request
from refpca.reader.entries import Entry, Parameter
from refpca.reader.source.facts import last_name, walk

#: Stands for "leave it at its default".
DEFAULT = ""
_LABELS = "np.arange(len(X)) % 2"
_MAX_COMBINATIONS = 4000
_VARIABLES = {"X", "Y", "k", "Xc", "S", "W", "L", "R", "Z", "mu", "sd", "FILE"}


@dataclass(frozen=True)
class Binding:
    """`guesses` counts the arguments that are not a parameter's first choice."""

    parameters: tuple[Parameter, ...]
    arguments: tuple[str, ...]
    guesses: int

    @property
    def pairs(self) -> list[tuple[Parameter, str]]:
        return list(zip(self.parameters, self.arguments, strict=True))

    def text(self, **spelling: str) -> str:
        """The arguments as source, with some variables spelt otherwise."""
        return ", ".join(
            (f"{parameter.name}=" if parameter.default or parameter.keyword_only else "")
            + spelling.get(argument, argument)
            for parameter, argument in self.pairs
            if argument != DEFAULT
        )

    def without_optional_k(self) -> "Binding":
        arguments = (DEFAULT if a == "k" and p.default else a for p, a in self.pairs)
        return replace(self, arguments=tuple(arguments))

    def taking(self, argument: str) -> Parameter | None:
        return next((p for p, a in self.pairs if a == argument), None)

    @property
    def assumed(self) -> tuple[Doubt, ...]:
        """A doubt for each argument that refpca made up, unless the code never reads it."""
        return tuple(
            Doubt(f"the code fails with {p.name}={a}, but refpca only guessed that", "reading.call")
            for p, a in self.pairs
            if "read" in p.uses and not isinstance(a, _Own)
            if a == "Y" or a not in (DEFAULT, *_VARIABLES)
        )

    @property
    def certain(self) -> bool:
        return not (self.guesses or self.assumed)


class _Own(str):
    """An argument that the submission's own call passes."""


def bindings(
    parameters: Sequence[Parameter], choices: Callable[[Parameter], list[str]]
) -> list[Binding]:
    """Each variable is passed at most once."""
    options = [list(enumerate(dict.fromkeys(choices(parameter)))) for parameter in parameters]
    found = []
    for chosen in islice(product(*options), _MAX_COMBINATIONS):
        arguments = tuple(argument for _, argument in chosen)
        variables = [argument for argument in arguments if argument in _VARIABLES]
        if len(variables) == len(set(variables)):
            found.append(Binding(tuple(parameters), arguments, sum(rank for rank, _ in chosen)))
    found.sort(key=lambda binding: binding.guesses)
    least = found[0].guesses if found else 0
    return [Binding(b.parameters, b.arguments, b.guesses - least) for b in found]


def data_bindings(entry: Entry | None, parameters: Sequence[Parameter]) -> list[Binding]:
    """Ways to pass the data and k, and something for whatever else is required."""
    data = next((p for p in parameters if p.meaning in ("data", "centered")), None)
    if not (data or any(p.meaning == "file" for p in parameters)):
        data = next((p for p in parameters if p.is_array), None)
    has_data = data or any(p.meaning == "file" for p in parameters)
    ranked = [p for meaning in ("count", "fraction") for p in parameters if p.meaning == meaning]
    ranked += [p for p in parameters if p.may_count and "slice" in p.uses and not p.default]
    count = next(iter(ranked), None)

    def choices(parameter: Parameter) -> list[str]:
        meaning, first = parameter.meaning, not has_data and parameter is parameters[0]
        if parameter is count:
            return ["k"]
        if parameter is data:
            return ["X", "FILE", "k"]
        if meaning == "file" and not (data and parameter.default):
            return ["FILE"]
        if parameter.default:
            return ["k", DEFAULT] if not count and _may_be_k(parameter) else [DEFAULT]
        if meaning in ("data", "centered"):
            return ["Y", "k"]
        settings = setting_choices(entry, parameter)
        if meaning in ("flag", "labels", "iterations", "tolerance", "other"):
            return [*settings, *["X"] * first, "k"]
        if parameter.is_array or (count and not parameter.may_count):  # such as rows to project
            return [*settings, "X", "X.copy()", "k", "None", _LABELS, "False"]
        sizes = ["len(X)", "len(X[0])"] if parameter.may_count else []
        order = ["X", "k"] if first and not parameter.may_count else ["k", "X"]
        return [*order, *settings, *sizes, "None", _LABELS, "False"]

    return bindings(parameters, choices)


def _may_be_k(optional: Parameter) -> bool:
    if optional.meaning in ("iterations", "flag", "labels") or optional.is_array:
        return False
    if optional.value is None or "slice" in optional.uses:
        return optional.may_count
    return type(optional.value) is int and optional.value != 0 and optional.meaning != "other"


def likeliest_binding(entry: Entry) -> Binding:
    """The first of `data_bindings`, or one that is not certain if there is none."""
    return next(iter(data_bindings(entry, entry.parameters)), Binding((), (), guesses=1))


def setting_choices(entry: Entry | None, parameter: Parameter) -> list[str]:
    """Arguments for a required parameter that is neither data nor k. Its own call's come first."""
    made_up = {
        "labels": [_LABELS, "None"],
        "iterations": ["2000"],
        "tolerance": ["1e-10"],
        "flag": ["True", "False"] if "cent" in parameter.name.lower() else ["False", "True"],
        "other": ["0", "None"],
    }.get(parameter.meaning or "", [])
    asks = entry and "read" in parameter.uses and not (parameter.is_array or parameter.may_count)
    own = entry.source.passed_to(entry).get(parameter.name) if entry and asks else None
    return [*map(_Own, filter(None, [own])), *literals_for(entry, parameter), *made_up]


def requests(parameter: Parameter | None) -> list[Request]:
    """What the parameter that gets k may hold."""
    if parameter is None:
        return ["own"]
    if parameter.meaning == "count":
        return ["count"]
    if parameter.meaning != "fraction":
        return ["count", "fraction"]
    default = parameter.value if isinstance(parameter.value, (int, float)) else None
    if default is not None and default < 0.5:
        return ["each"]
    if default is not None and default > 1:
        return ["percent", "count"]
    return ["fraction", "percent", "each", "count"]


def literals_for(entry: Entry | None, parameter: Parameter) -> Iterator[str]:
    """The strings that the code compares the parameter with."""
    for node in walk(entry.statement.node) if entry else ():
        match node:
            case ast.Compare(left, _, [right]) if last_name(left).strip("_") == parameter.name:
                texts = (getattr(each, "value", None) for each in getattr(right, "elts", [right]))
                yield from (_Own(repr(text)) for text in texts if isinstance(text, str))


def file_arguments(entry: Entry, data: str = "X") -> list[str]:
    """Expressions that save the data in the kinds of file that this function might read."""
    calls = entry.work.calls
    if "load" in calls:
        return [f"saved({data}, 'data.npy')"]
    if not calls & {"read_csv", "read_table", "loadtxt", "genfromtxt", "open"}:
        return []
    headers = (True, False) if calls & {"read_csv", "read_table"} else (False, True)
    nodes = (node for root in (entry.node, *entry.work.functions) for node in walk(root))
    written = {node.value for node in nodes if isinstance(node, ast.Constant)}
    delimiters = [each for each in "\t ,;" if each in written]
    layouts = product(headers, delimiters or ["," if "read_csv" in calls else "\t"])
    return [f"saved({data}, 'data.csv', {each!r}, {header})" for header, each in layouts]
