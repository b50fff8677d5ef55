"""The parts of a class, as far as its source shows them."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from refpca.reader import names
from refpca.reader.binding import likeliest_binding
from refpca.reader.entries import Entry, Parameter, Source
from refpca.reader.source.facts import last_name, root_name, walk
from refpca.reader.source.program import Statement


def _named(pattern: str) -> Callable[[Entry], bool]:
    return lambda method: bool(re.fullmatch(f" {pattern} ", names.words(method.name)))


is_fit = _named("(fit|train|learn|ajustar|entrenar)( data| model| pca)?")
is_fit_transform = _named("fit (and )?(transform|project|predict)")
is_transform = _named("(transform|project|encode)( data)?")
is_inverse_transform = _named("(inverse transform|reconstruct|decode)")
_INHERITED_FIT = ast.parse("def fit(self, X): ...").body[0]


def fit_methods(methods: Mapping[str, Entry]) -> list[Entry | None]:
    """The methods that start a PCA, or None when the constructor does."""
    public = list(filter(_is_public, methods.values()))
    if fit := next(filter(is_fit, public), None):
        return [fit]
    if "__init__" in methods and methods["__init__"].work.decomposes:
        return [None]
    working = [m for m in public if m.work.decomposes or m.work.ready_made]
    working = working or [m for m in public if m.work.iterates]
    # A method that fits again and goes on to reconstruct is a user of the PCA inside it.
    named = [method for method in working if names.says_pca(method.name)]
    return [*_outermost(named or working)[:3]] or [None]


class Layout:
    """A class, with one of its ways to fit. `starters` are the methods that fitting runs."""

    def __init__(self, source: Source, statement: Statement, fit: Entry | None) -> None:
        assert isinstance(statement.node, ast.ClassDef)
        assert isinstance(_INHERITED_FIT, ast.FunctionDef)
        self.source, self.statement, self.node = source, statement, statement.node
        self.name, self.methods = self.node.name, source.methods(statement)
        self.constructor = self.methods.get("__init__")
        if not (fit or self.constructor):  # it has both from a library's class
            fit = Entry(source, statement, _INHERITED_FIT, "fitted.fit")
        self.fit = fit
        self.starters = [method for method in (fit, self.constructor) if method]
        self.label = f"{self.name}.{fit.name}" if fit and not is_fit(fit) else self.name
        self.fit_transform = next(filter(is_fit_transform, self.methods.values()), None)
        self.others = [
            method
            for method in filter(_is_public, self.methods.values())
            if method not in (fit, self.fit_transform)
        ]

    @property
    def constructor_parameters(self) -> list[Parameter]:
        if self.constructor:
            return self.constructor.parameters
        if not self.node.decorator_list:
            return [Parameter("k")] * (not self.methods)
        fields = [field for field in self.node.body if isinstance(field, ast.AnnAssign)]
        fields = [field for field in fields if "init=False" not in ast.unparse(field)]
        return [Parameter(last_name(field.target), field.value) for field in fields]

    @cached_property
    def steps(self) -> list[Entry]:
        """Methods that store something and that nothing calls: the user must call them in turn."""
        if self.fit is None or is_fit(self.fit):
            return []
        callers = [m for m in (*self.others, *self.starters) if not m.reaches(self.fit)]
        return [
            method
            for method in filter(_stores, self.others)
            if not (method.work.decomposes or re.search("load|read|reset|clear", method.name))
            and not any(caller.reaches(method) for caller in callers)
            and likeliest_binding(method).certain
        ]

    @cached_property
    def uses(self) -> list[Entry]:
        """The methods that a user would call after fitting, as opposed to helpers or other fits."""
        return [method for method in self.others if method.returns and self._is_use(method)]

    def _is_use(self, method: Entry) -> bool:
        meaning = names.meaning_of(method.name)
        takes = {parameter.meaning for parameter in method.parameters}
        if meaning in ("scores", "reconstruction") or {"data", "fraction"} <= takes:
            return True
        if ("error" in method.name.lower() or meaning == "ratios") and takes <= {"data", "count"}:
            return True
        if meaning == "other" or (takes & {None, "data"} and meaning not in (None, "components")):
            return False
        is_helper = method.parameters and any(start.reaches(method) for start in self.starters)
        fits_again = method.work.decomposes and any(s.work.decomposes for s in self.starters)
        return not (is_helper or fits_again)


def _is_public(method: Entry) -> bool:
    hidden = method.name.startswith("_") and method.name != "__call__"
    hidden |= method.decorated("property")  # it is read as an attribute
    return not (hidden or names.says_driver(method.name) or names.says_other_method(method.name))


def _outermost(methods: Sequence[Entry]) -> list[Entry]:
    return [method for method in methods if not any(other.reaches(method) for other in methods)]


def _stores(method: Entry) -> bool:
    targets = (n for n in walk(method.node) if isinstance(n, (ast.Attribute, ast.Subscript)))
    return any(isinstance(node.ctx, ast.Store) and root_name(node) == "self" for node in targets)
