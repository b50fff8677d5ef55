"""A target for a Python object: an adapter, an estimator or its class, or a function."""

import inspect
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from refpca.checking.libraries.adapter import Adapter, call_of
from refpca.checking.libraries.estimators import constructor, estimator_adapter
from refpca.checking.libraries.known import CLASSES, LIBRARIES
from refpca.checking.libraries.reference import Reference, reference_to
from refpca.checking.libraries.subject import LibrarySubject
from refpca.checking.libraries.target import Target
from refpca.checking.libraries.undeclared import adapter_from, read_callable, read_estimator
from refpca.core.errors import InputError
from refpca.engine.decide import Doubt
from refpca.engine.reading import Reading
from refpca.engine.replies import Crash
from refpca.reader import names

Options = Mapping[str, Any]
#: Each method, and the outputs and features that need it.
_METHODS = {
    "transform": ("scores", "new_scores", "reconstruction", "fit_transform"),
    "inverse_transform": ("reconstruction",),
    "get_covariance": ("model_covariance",),
    "fit_transform": ("fit_transform",),
    "partial_fit": ("batches",),
}


def target_of_object(reference: Reference, options: Options, seconds: float) -> Target:
    value = reference.value
    if isinstance(value, Adapter):
        if options:
            raise InputError("an adapter takes no options; write them into its fit")
        return Target(value, LibrarySubject(value, {}, seconds))
    if hasattr(value, "fit") and not inspect.isclass(value):
        cls, name = type(value), type(value).__name__
        options = _settings_of(value) | dict(options)
        reference = (
            reference_to(cls)
            if reference.objects
            else reference.then(f"{name} = type({reference.name})", name, cls)
        )
    reference, options = reference.with_options(options)
    if inspect.isclass(reference.value):
        for base in reference.value.__mro__:
            library = CLASSES.get((base.__module__.partition(".")[0], base.__name__))
            if library and (reference.value is base or _takes(reference.value, "n_components")):
                return _of_known_class(reference, base, LIBRARIES[library](**options), seconds)
        if hasattr(reference.value, "fit"):
            return _of_estimator(reference, options, seconds)
    if not callable(value):
        raise InputError(f"{type(value).__name__} is not a function, an estimator or an adapter")
    return _of_function(reference, options, seconds)


def _of_known_class(reference: Reference, base: type, adapter: Adapter, seconds: float) -> Target:
    if (cls := reference.value) is not base:
        # The subclass may have its base's name, which the adapter's own imports take.
        imports = f"{reference.imports}\nSubject = {reference.name}\n{adapter.imports}"
        seed = "" if _takes(cls, "random_state") else ", random_state=0"
        adapter = replace(
            adapter,
            name=reference.name,
            imports=f"{imports}\n{base.__name__} = Subject",
            fit=adapter.fit.replace(seed, ""),
            features={
                name: code.replace(seed, "")
                for name, code in adapter.features.items()
                if name != "whiten" or _takes(cls, "whiten")
            },
        )
    return Target(adapter, LibrarySubject(adapter, reference.objects, seconds))


def _of_estimator(reference: Reference, options: Options, seconds: float) -> Target:
    cls = reference.value
    whiten = inspect.signature(cls).parameters.get("whiten")
    lacks = [each for method, uses in _METHODS.items() if not hasattr(cls, method) for each in uses]
    make = constructor(reference.name, options, count=_count_parameter(cls))
    plain = "whiten=False" if whiten and whiten.default else ""
    adapter = estimator_adapter(
        reference.name,
        reference.imports,
        lambda more: make(more or plain),
        lacks=lacks if whiten else [*lacks, "whiten"],
    )
    adapter = replace(adapter, version=reference.version)
    target = Target(
        adapter, LibrarySubject(adapter, reference.objects, seconds)
    ).with_what_it_offers()
    return _as_read(target, read_estimator(adapter.fit, target.adapter.outputs, target.subject))


def _of_function(reference: Reference, options: Options, seconds: float) -> Target:
    name, function = reference.name, reference.value
    imports = reference.imports
    if options:
        imports += (
            f"\nfrom functools import partial\n{name} = {call_of('partial', name, **options)}"
        )
        function = partial(function, **options)
    blank = Adapter(
        name=name, imports=imports, fit="", outputs={"scores": "result"}, version=reference.version
    )
    subject = LibrarySubject(blank, reference.objects, seconds)
    return _as_read(Target(blank, subject), read_callable(name, function, subject))


def _as_read(target: Target, reading: Reading | Crash | None) -> Target:
    target = replace(target, declared=False)
    if isinstance(reading, Crash):
        return replace(target, obstacle=reading)
    if reading is None:
        nothing = "no way of calling it gave components, scores or a reconstruction"
        return replace(target, obstacle=Doubt(nothing, "an Adapter"))
    adapter = adapter_from(reading, target.adapter)
    if isinstance(adapter, Doubt):
        return replace(target, obstacle=adapter)
    doubt = next((replace(each, setting="an Adapter") for each in reading.ledger.left_out), None)
    return replace(
        target, adapter=adapter, doubt=doubt, unjudged=(*reading.unjudged, *target.unjudged)
    )


def _settings_of(instance: object) -> dict[str, object]:
    """The arguments, besides k and the defaults, that make another estimator like it."""
    cls, count = type(instance), _count_parameter(type(instance))
    settings = {
        name: value
        for name, parameter in inspect.signature(cls).parameters.items()
        if repr(value := getattr(instance, name, parameter.default)) != repr(parameter.default)
        and parameter.kind != parameter.VAR_KEYWORD
    }
    state = getattr(instance, "__dict__", {})
    try:
        twin = getattr(cls(**{count: 2} | settings), "__dict__", {})
    except Exception:
        twin = None
    if twin is None or not all(_alike(twin[name], state.get(name), name) for name in twin):
        raise InputError(
            f"this {cls.__name__}'s attributes do not show how it was made; pass the class, with "
            "its arguments as options"
        )
    return {name: value for name, value in settings.items() if name != count}


def _alike(new: object, own: object, name: str) -> bool:
    """Whether an attribute differs by no more than k, or a fit, can explain."""
    fitted = name.endswith("_") or isinstance(own, np.ndarray)
    is_count = type(new) is int and new == 2 and _is_count(name.strip("_"))
    new_text, own_text = (re.sub(r" at 0x\w+", "", repr(value)) for value in (new, own))
    return fitted or is_count or new_text == own_text


def _takes(cls: type, name: str) -> bool:
    parameters = inspect.signature(cls).parameters
    return name in parameters or any(p.kind == p.VAR_KEYWORD for p in parameters.values())


def _is_count(name: str) -> bool:
    return names.parameter_meaning(name) == "count" or names.may_be_count(name)


def _count_parameter(cls: type) -> str:
    listed = list(inspect.signature(cls).parameters)
    counts = [name for name in listed if names.parameter_meaning(name) == "count"]
    counts += [*filter(_is_count, listed), *["n_components"] * _takes(cls, "n_components")]
    if not counts:
        raise InputError(
            f"no argument of {cls.__name__} is named as a number of components; declare an Adapter"
        )
    return counts[0]
