"""Ways to fill in a function's parameters, the likeliest first."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from refpca.engine.reading import Request
from refpca.reader import names
from refpca.reader.entries import Entry, Parameter
from refpca.reader.source.facts import walk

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

    def text(self, **spelling: str) -> str:
        """The arguments as source, with some variables spelt otherwise."""
        return ", ".join(
            (f"{parameter.name}=" if parameter.default or parameter.keyword_only else "")
            + spelling.get(argument, argument)
            for parameter, argument in zip(self.parameters, self.arguments, strict=True)
            if argument != DEFAULT
        )

    def without_optional_k(self) -> "Binding":
        pairs = zip(self.parameters, self.arguments, strict=True)
        return replace(
            self, arguments=tuple(DEFAULT if a == "k" and p.default else a for p, a in pairs)
        )

    def taking(self, argument: str) -> Parameter | None:
        return next(
            (p for p, a in zip(self.parameters, self.arguments, strict=True) if a == argument), None
        )

    @property
    def certain(self) -> bool:
        """Whether each argument is the data, k, or what its name asks for."""
        pairs = zip(self.parameters, self.arguments, strict=True)
        return not self.guesses and all(
            a in (DEFAULT, "X", "k")
            or p.meaning
            in (
                "labels",
                "iterations",
                "tolerance",
                "flag",
                "mean",
                "scale",
                "components",
                "variances",
                "scores",
                "centered",
                "covariance",
            )
            for p, a in pairs
        )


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
    """Ways to pass the data and k, and something harmless for whatever else is required."""
    counts = [p for p in parameters if p.meaning == "count"] or [
        p for p in parameters if p.meaning == "fraction"
    ]
    has_data = any(p.meaning in ("data", "centered", "file") for p in parameters)

    def choices(parameter: Parameter) -> list[str]:
        meaning, optional = parameter.meaning, parameter.default is not None
        if parameter in counts[:1]:
            return ["k"]
        if meaning == "file":
            return (
                [DEFAULT, "FILE"]
                if optional and any(p.meaning == "data" for p in parameters)
                else ["FILE"]
            )
        if meaning in ("data", "centered") and not isinstance(parameter.value, (int, float)):
            first = not any(
                p.meaning in ("data", "centered") for p in parameters[: parameters.index(parameter)]
            )
            return ["X", "FILE", "k"] if first else [DEFAULT] if optional else ["Y", "k"]
        if meaning in ("mean", "scale") and not optional and parameter not in counts and has_data:
            return ["np.mean(X, axis=0)" if meaning == "mean" else "np.std(X, axis=0)"]
        if optional:
            whole = (
                type(parameter.value) is int
                and parameter.value != 0
                and meaning not in ("iterations", "other", "flag")
            )
            may_count = whole or (
                parameter.value is None
                and names.may_be_count(parameter.name)
                and meaning != "labels"
            )
            if may_count and not counts:
                return ["k", DEFAULT]
            return (
                [DEFAULT]
                if has_data or parameter is not parameters[0] or parameter.value is not None
                else [DEFAULT, "X"]
            )
        settings = setting_choices(entry, parameter)
        if settings:
            return settings
        sizes = ["len(X)", "len(X[0])"] if names.may_be_count(parameter.name) else []
        first_unknown = not has_data and parameter is parameters[0]
        rival = any(
            p is not parameter and (p in counts or names.may_be_count(p.name)) for p in parameters
        )
        order = (
            ["X", "k"]
            if first_unknown and (rival or not sizes or len(parameters) == 1)
            else ["k", "X"]
        )
        if rival and not (first_unknown or sizes):  # more data, such as the rows to project
            order = ["X", "X.copy()", "k"]
        return [*order, *sizes, *_literals(entry, parameter), "None", _LABELS, "False"]

    return bindings(parameters, choices)


def likeliest_binding(entry: Entry) -> Binding:
    """The first of `data_bindings`, or one that is not certain if there is none."""
    return next(iter(data_bindings(entry, entry.parameters)), Binding((), (), guesses=1))


def setting_choices(entry: Entry | None, parameter: Parameter) -> list[str]:
    """Arguments for a required parameter that is neither data nor k."""
    match parameter.meaning:
        case "labels":
            return [_LABELS, "None"]
        case "iterations":
            return ["2000"]
        case "tolerance":
            return ["1e-10"]
        case "flag":
            return ["True", "False"] if "cent" in parameter.name.lower() else ["False", "True"]
        case "other":
            return [*_literals(entry, parameter), "0", "None"]
    return []


def requests(parameter: Parameter | None, text: str) -> list[Request]:
    """What the parameter that gets k may hold. `text` is the source that it is passed to."""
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
    return (
        ["fraction", "percent", "each", "count"] if "100" in text else ["fraction", "each", "count"]
    )


def _literals(entry: Entry | None, parameter: Parameter) -> Iterator[str]:
    """The strings that the code compares the parameter with."""
    for node in walk(entry.statement.node) if entry else ():
        match node:
            case ast.Compare(
                ast.Name(name) | ast.Attribute(_, name), _, [ast.Constant(str(text))]
            ) if name == parameter.name:
                yield repr(text)


def file_arguments(entry: Entry, data: str = "X") -> list[str]:
    """Expressions that save the data in the kinds of file that this function might read."""
    calls = entry.work.calls
    if "load" in calls:
        return [f"saved({data}, 'data.npy')"]
    if not calls & {"read_csv", "read_table", "loadtxt", "genfromtxt", "open"}:
        return []
    headers = (True, False) if calls & {"read_csv", "read_table"} else (False, True)
    nodes = (node for root in (entry.node, *entry.work.functions) for node in walk(root))
    written = {node.value for node in nodes if isinstance(node, ast.Constant)} & {
        ",",
        ";",
        "\t",
        " ",
    }
    delimiters = sorted(map(str, written)) or ["," if "read_csv" in calls else "\t"]
    return [
        f"saved({data}, 'data.csv', {each!r}, {header})"
        for header in headers
        for each in delimiters
    ]
