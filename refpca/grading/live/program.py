"""A live object and all that it uses, as one program.

The program has one namespace, and the objects may come from many: modules, closures, and cells
that were run again. Where two variables share a name, the second gets a number after it.
"""

import builtins
from collections.abc import Iterable
from itertools import count
from types import ModuleType
from typing import Any

from refpca.core.errors import InputError
from refpca.grading.live.definitions import UNDEFINED, Binding, Cell, Rewriter, Variable
from refpca.grading.live.objects import (
    definition_of,
    globals_of,
    name_of,
    refusal,
    undecorated,
)
from refpca.grading.live.values import expression_for, import_for, is_scalar


class Program:
    """`name` is the subject's. The callables beside it that `also` names keep their names."""

    def __init__(self, subject: object, also: Iterable[str]) -> None:
        self._variables: dict[str, Variable] = {}
        self._bindings: dict[str, Binding] = {}
        self._first_names: dict[int, str] = {}
        self._decorated: dict[str, tuple[object, str]] = {}
        definition = definition_of(undecorated(subject))
        assert definition
        scope = globals_of(definition)
        name = name_of(definition)
        if not name.isidentifier():
            named = (each for each, value in scope.items() if value is subject)
            name = min(named, key=lambda each: each.startswith("_"), default="pca")
        self.name = self._name_for(Variable(name, subject, id(subject)))
        for each in also:
            if callable(scope.get(each)):
                self._name_for(Variable(each, scope[each], id(scope)))
        for each, variable in list(self._variables.items()):
            self._decorate(each, variable.value)
        # Breadth first, so that the names nearest to the subject stay as they are.
        while pending := [each for each in self._variables if each not in self._bindings]:
            self._bindings[pending[0]] = self._bind(pending[0], self._variables[pending[0]])
        for each, (inner, wrapper) in self._decorated.items():
            self._add_decorator(each, inner, wrapper)

    def cells(self) -> list[Cell]:
        """The imports and the data in the first, and then each definition after what it needs."""
        done: dict[str, Binding] = {}

        def add(name: str, waiting: tuple[str, ...] = ()) -> None:
            if name in waiting:
                raise refusal(f"{name} holds a reference to itself. Remove that")
            binding = self._bindings[name]
            for each in () if name in done else binding.needs:
                add(each, (*waiting, name))
            if name not in done:
                done[name] = binding
                for each in binding.uses:
                    add(each)

        for name in self._bindings:
            add(name)
        imports = dict.fromkeys(line for each in done.values() for line in each.imports)
        cells = (cell for each in done.values() for cell in each.cells)
        return [Cell("the imports", "\n".join(imports)), *cells]

    def _name_for(self, variable: Variable) -> str:
        is_code = callable(variable.value) or isinstance(variable.value, ModuleType)
        for number in count(1):
            name = variable.name if number == 1 else f"{variable.name}_{number}"
            holder = self._variables.setdefault(name, variable)
            if holder.value is variable.value and (is_code or holder.home == variable.home):
                break
        return name

    def _bind(self, name: str, variable: Variable) -> Binding:
        value = variable.value
        if value is UNDEFINED or value is vars(builtins).get(name, UNDEFINED):
            return Binding()
        definition = definition_of(value)
        if not definition and (line := import_for(name, value)):
            return Binding(imports=[line])
        if id(value) in self._first_names and not is_scalar(value):
            return _alias(name, self._first_names[id(value)])
        if not definition:
            self._first_names[id(value)] = name
            return self._data(name, variable)
        if variable.name != (own := name_of(definition)) and own.isidentifier():
            name, alias = self._name_for(Variable(own, value, id(value))), name
            if name != alias:
                self._bindings[name] = self._define(name, value)
                return _alias(alias, name)
        return self._define(name, value)

    def _define(self, name: str, value: object, decorator: str = "") -> Binding:
        self._first_names[id(value)] = name
        definition = definition_of(value)
        assert definition
        try:
            return Rewriter(name, value, definition, self._name_for, decorator).binding
        except InputError:
            if getattr(value, "__bases__", None) != (tuple,) or not hasattr(value, "_fields"):
                raise
        return self._named_tuple(name, value)

    def _named_tuple(self, name: str, cls: Any) -> Binding:
        """A class that `namedtuple` made has no source."""
        defaults = self._name_for(Variable(f"{name}_defaults", cls.__new__.__defaults__, id(cls)))
        call = f"namedtuple({cls.__name__!r}, {cls._fields}, defaults={defaults})"
        line = f"{name} = __import__('collections').{call}"
        return Binding(cells=[Cell(name, line)], needs=[defaults])

    def _decorate(self, name: str, value: object) -> None:
        """Write a wrapped function as `@_decorator def pca`, since the reader looks for that def.

        The decorator stores the plain function where the wrapper looks for it, and returns the
        wrapper. That cannot be done for a lambda, for a function with attributes, or if the
        wrapper's own definition needs anything. The name is then set to the wrapper.
        """
        inner = undecorated(value)
        definition = definition_of(inner)
        if inner is value or id(inner) in self._first_names or not definition:
            return
        if name_of(definition) == "<lambda>" or any(n[:2] != "__" for n in vars(definition)):
            return
        wrapper = self._name_for(Variable(f"_{name}_wrapper", value, id(value)))
        self._bindings[wrapper] = self._define(wrapper, value)
        if not self._bindings[wrapper].needs:
            self._bindings[name] = self._define(name, inner, f"_{name}_decorator")
            self._decorated[name] = (inner, wrapper)

    def _add_decorator(self, name: str, inner: object, wrapper: str) -> None:
        holders = [each for each, variable in self._variables.items() if variable.value is inner]
        self._bindings |= {each: Binding(needs=[name]) for each in holders}
        body = [*(f"global {each}; {each} = _undecorated" for each in holders), f"return {wrapper}"]
        text = "\n    ".join([f"def _{name}_decorator(_undecorated):", *body])
        self._bindings[name].cells.insert(0, Cell(name, text))
        self._bindings[name].needs.append(wrapper)

    def _data(self, name: str, variable: Variable) -> Binding:
        needs = []

        def name_for(value: object) -> str:
            needs.append(self._name_for(Variable(f"{name}_item", value, id(value))))
            return needs[-1]

        line = f"{name} = {expression_for(variable.name, variable.value, name_for)}"
        return Binding(cells=[Cell(name, line)], needs=needs) if needs else Binding(imports=[line])


def _alias(name: str, other: str) -> Binding:
    return Binding(cells=[Cell(name, f"{name} = {other}")], needs=[other])
