"""The functions and classes that might be the PCA, or steps of it, and what their source says."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from refpca.reader import names
from refpca.reader.source.facts import (
    DECOMPOSITIONS,
    Function,
    last_name,
    own_nodes,
    returned,
    root_name,
)
from refpca.reader.source.flow import Flow, body_of, opened
from refpca.reader.source.program import Program, Statement
from refpca.reader.source.usage import Use, uses_of
from refpca.reader.source.work import CallGraph, Work
from refpca.reader.subject import ProgramSubject

_ARRAYS = (
    "data", "centered", "covariance", "components", "variances", "singular", "ratios", "scores",
    "reconstruction", "mean", "scale",
)  # fmt: skip
_KEEP_THE_MEANING = {
    "array", "asarray", "real", "round", "around", "diag", "flip", "fliplr", "tolist", "copy",
    "astype", "transpose", "DataFrame", "squeeze", "list", "mat", "matrix",
}  # fmt: skip


@dataclass(frozen=True)
class Parameter:
    name: str
    default: ast.expr | None = None
    keyword_only: bool = False
    annotation: str = ""
    uses: frozenset[Use] = frozenset({"read"})

    @cached_property
    def value(self) -> object:
        """Its default, where that is a plain constant."""
        return self.default.value if isinstance(self.default, ast.Constant) else None

    @property
    def is_array(self) -> bool:
        is_setting = isinstance(self.value, (int, float, str))
        return bool(self.uses & {"array", "matrix", "samples"}) and not is_setting

    @property
    def may_count(self) -> bool:
        hinted = "slice" in self.uses or names.may_be_count(self.name)
        return hinted and not self.is_array

    @cached_property
    def meaning(self) -> names.Meaning | None:
        """What its name says, unless the code uses it as something else."""
        named = names.parameter_meaning(self.name)
        if named == "flag" and isinstance(self.value, str):  # as in `use="covariance"`
            return "other"
        tested_only = self.uses == {"read", "flag"} and self.default is None
        if isinstance(self.value, bool) or self.annotation == "bool" or tested_only:
            return "flag"
        if isinstance(self.value, float) and 0.5 <= self.value < 1 and named != "other":
            return "fraction"
        if "file" in self.uses:
            return named if self.is_array else "file"
        if "square" in self.uses:
            return "covariance"
        if "samples" in self.uses and named != "centered":
            return "data"
        if self.is_array:
            is_labels = named == "labels" and "matrix" not in self.uses
            return named if named in _ARRAYS or is_labels else None
        if "slice" in self.uses:
            return named if named == "count" else None
        is_number = "range" in self.uses or isinstance(self.value, (int, float))
        return None if is_number and named in (*_ARRAYS, "labels", "file") else named


@dataclass(frozen=True, eq=False)
class Entry:
    """A function, or a method of the class that `statement` defines."""

    source: "Source"
    statement: Statement
    node: Function
    callee: str

    @property
    def work(self) -> Work:
        return self.source.graph.work_of(self.node)

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def called_as(self) -> set[str]:
        """The name by which a call reaches it, which for a constructor is its class's."""
        if self.name == "__init__":
            return self.statement.facts.binds
        return {self.callee.rpartition(".")[2]}

    @cached_property
    def parameters(self) -> list[Parameter]:
        arguments = self.node.args
        positional = [*arguments.posonlyargs, *arguments.args]
        defaults = [None] * (len(positional) - len(arguments.defaults)) + list(arguments.defaults)
        pairs = [
            *zip(positional, defaults, strict=True),
            *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
        ]
        found = []
        for arg, default in pairs:
            annotation = ast.unparse(arg.annotation) if arg.annotation else ""
            uses = frozenset(
                uses_of(arg.arg, self.node, self.statement.node, self.source.graph.own)
            )
            found.append(Parameter(arg.arg, default, arg in arguments.kwonlyargs, annotation, uses))
        takes_self = self.node is not self.statement.node and not self.decorated("staticmethod")
        return found[takes_self:]

    @cached_property
    def returns(self) -> list[ast.expr]:
        values = (value for value in returned(self.node) if not isinstance(value, ast.Constant))
        return [value for value in values if last_name(value) != "self"]

    @cached_property
    def yields(self) -> bool:
        return any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in own_nodes(self.node))

    def decorated(self, name: str) -> bool:
        """`cached_property` counts as `property`."""
        return any(last_name(each).endswith(name) for each in self.node.decorator_list)

    def reaches(self, other: "Entry") -> bool:
        return other.node in self.work.functions


class Source:
    """A program, seen as things to call. With a `subject`, its own calls can be recorded."""

    def __init__(self, program: Program, subject: ProgramSubject | None = None) -> None:
        self.program, self.graph, self.subject = program, CallGraph(program), subject
        self._passed: dict[Entry, dict[str, str]] = {}
        defined = program.definitions
        self.functions = [
            Entry(self, s, s.node, s.node.name) for s in defined if isinstance(s.node, Function)
        ]
        self.classes = {s.node.name: s for s in defined if isinstance(s.node, ast.ClassDef)}

    def methods(self, statement: Statement) -> dict[str, Entry]:
        """A class's methods, with those of its bases in the submission."""
        node = statement.node
        assert isinstance(node, ast.ClassDef)
        found: dict[str, Entry] = {}
        earlier = self.program.statements[: self.program.statements.index(statement)]
        for base in (self.classes.get(last_name(base)) for base in reversed(node.bases)):
            found |= self.methods(base) if base and base in earlier else {}
        for member in (each for each in node.body if isinstance(each, Function)):
            if "setter" not in map(last_name, member.decorator_list):
                found[member.name] = Entry(self, statement, member, f"fitted.{member.name}")
        for each in self.program.binders_of(node.name):  # as in `PCA.transform = transform`
            match each.node:
                case ast.Assign([ast.Attribute(ast.Name(), name)], ast.Name(function)):
                    for entry in (entry for entry in self.functions if entry.name == function):
                        found[name] = Entry(self, statement, entry.node, f"fitted.{name}")
        return found

    @cached_property
    def entries(self) -> list[Entry]:
        methods = (m for each in self.classes.values() for m in self.methods(each).values())
        return [*self.functions, *methods]

    @cached_property
    def top_levels(self) -> list[Flow]:
        blocks: dict[str, list[Statement]] = {module: [] for module in self.program.modules}
        for statement in self.program.statements:
            if not statement.is_import:
                nodes = opened([statement.node])
                blocks[statement.cell.module] += (
                    [statement] if nodes == [statement.node] else map(statement.replaced_by, nodes)
                )
        return [Flow(block, self.graph) for block in blocks.values()]

    @cached_property
    def flows(self) -> list[Flow]:
        """Each file's top level, and each function's body."""
        bodies = (Flow(body_of(each.statement, each.node), self.graph) for each in self.functions)
        return [*self.top_levels, *bodies]

    @cached_property
    def has_own_work(self) -> bool:
        """Whether anything in it may find eigenvectors, other than a library's PCA."""
        works = [self.graph.work_of(s.node, s.facts) for s in self.program.statements]
        return any(work.decomposes or (work.iterates and work.multiplies) for work in works)

    @cached_property
    def decomposes_at_top_level(self) -> bool:
        own = (s.facts.calls for s in self.program.statements if not s.is_definition)
        return any(calls & DECOMPOSITIONS for calls in own)

    def passed_to(self, entry: Entry) -> dict[str, str]:
        """The settings that the submission's own first call passes, as source, by parameter."""
        if entry not in self._passed:
            self._passed[entry] = {}
            for flow, index, call in islice(self.calls_to(*entry.called_as), 1):
                for made in self.subject.record(flow, index, call) if self.subject else ():
                    if made.function.rpartition(".")[2] == entry.name:
                        pairs = zip(made.arguments, entry.parameters, strict=False)
                        given = {each.keyword or p.name: each.literal for each, p in pairs}
                        self._passed[entry] = {name: text for name, text in given.items() if text}
        return self._passed[entry]

    def sorts_outside(self, entry: Entry) -> bool:
        """Whether code other than this function, and what it calls, puts anything in order."""
        inside = {entry.node, *entry.work.functions}
        others = (each for each in self.program.statements if each.node not in inside)
        return any(re.search(r"sort|flip|argmax|revers|::\s*-1|\[:,\s*-", s.text) for s in others)

    def calls_to(self, *called: str) -> Iterator[tuple[Flow, int, ast.Call]]:
        return (each for each in self._calls if last_name(each[2].func) in called)

    @cached_property
    def _calls(self) -> list[tuple[Flow, int, ast.Call]]:
        return [
            (flow, index, node)
            for flow in self.flows
            for index, statement in enumerate(flow.statements)
            if not statement.is_definition
            for node in ast.walk(statement.node)
            if isinstance(node, ast.Call)
        ]

    def text_of(self, *entries: Entry) -> str:
        """The source of these, and of the definitions that they reach."""
        reached = {node for entry in entries for node in entry.work.functions}
        own = [entry.statement for entry in entries]
        return "\n".join(s.text for s in self.program.definitions if s in own or s.node in reached)

    def names_of_results(
        self, entry: Entry, *, own_name_first: bool = False
    ) -> dict[str, tuple[str, ...]]:
        """What its `return`, its own name and its callers call the result ("") and each item."""
        found: dict[str, list[str]] = {}
        for value in entry.returns:
            self._name_results(value, entry, found, depth=0)
        if own_name_first and "" in found:  # a step's name says more than its last variable's
            found[""].insert(0, entry.name)
        if "[0]" not in found:
            found.setdefault("", []).append(entry.name if names.meaning_of(entry.name) else "")
        for flow, index, call in self.calls_to(entry.name):
            match flow.statements[index].node:
                case ast.Assign([ast.Tuple(targets)], value) if value is call:
                    for i, target in enumerate(targets):
                        found.setdefault(f"[{i}]", []).append(last_name(target))
        return {place: tuple(name for name in called if name) for place, called in found.items()}

    def _name_results(
        self, value: ast.expr, entry: Entry, found: dict[str, list[str]], depth: int
    ) -> None:
        if isinstance(value, (ast.Tuple, ast.List)):
            for i, item in enumerate(value.elts):
                found.setdefault(f"[{i}]", []).append(_name_in(item))
            return
        callee = last_name(value.func) if isinstance(value, ast.Call) else None
        inner = next((each for each in self.functions if each.name == callee), None)
        if inner and inner is not entry and depth < 2:
            for each in inner.returns:
                self._name_results(each, inner, found, depth + 1)
        else:
            found.setdefault("", []).append(_name_in(value))


def _name_in(expression: ast.expr) -> str:
    """The variable that an expression is a slice, a copy or a rounding of."""
    match expression:
        case ast.Name(name) | ast.Attribute(ast.Name("self"), name):
            return name
        case ast.Subscript(inner) | ast.Attribute(inner, "T" | "real" | "values" | "A"):
            return _name_in(inner)
        case ast.Call(callee, arguments) if last_name(callee) in _KEEP_THE_MEANING:
            if isinstance(callee, ast.Attribute) and root_name(callee) not in ("np", "numpy", "pd"):
                return _name_in(callee.value)  # a method, as in `values.round(2)`
            return _name_in(arguments[0]) if arguments else ""
    return ""
