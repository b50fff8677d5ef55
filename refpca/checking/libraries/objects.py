"""A target for a Python object: an adapter, an estimator or its class, or a function."""

import ast
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from refpca.checking.libraries import probes
from refpca.checking.libraries.adapter import Adapter, call_of
from refpca.checking.libraries.estimators import PICKLE, constructor, estimator_adapter
from refpca.checking.libraries.known import CLASSES, known_adapter
from refpca.checking.libraries.members import is_among, offered
from refpca.checking.libraries.outline import Outline, is_count
from refpca.checking.libraries.reference import Code, Reference
from refpca.checking.libraries.subject import LibrarySubject, LoadError
from refpca.checking.libraries.target import AN_ADAPTER, Target
from refpca.checking.libraries.undeclared import adapter_from, read_callable, read_estimator
from refpca.checking.sequences.calls import assigned
from refpca.core.errors import InputError
from refpca.engine.decide import Doubt
from refpca.engine.reading import Reading
from refpca.engine.replies import Crash

Options = Mapping[str, Any]
#: Each method, and the outputs and other methods that need it.
_METHODS = {
    "transform": ("scores", "new_scores", "reconstruction", "new_reconstruction", "fit_transform"),
    "inverse_transform": ("reconstruction", "new_reconstruction", "inverse"),
    "get_covariance": ("model_covariance",),
    "get_precision": ("precision",),
    "score_samples": ("log_likelihood", "mean_log_likelihood"),
    "score": ("mean_log_likelihood",),
    "fit_transform": ("fit_transform",),
    "partial_fit": ("partial_fit",),
}
# It saves and restores a model's state as pickle does, and needs no importable class.
_COPY = "import copy\nmodel = copy.deepcopy(model)"


def target_of_adapter(adapter: Adapter, options: Options, subject: LibrarySubject) -> Target:
    if options:
        raise InputError("an adapter takes no options; write them into its fit")
    subject.adopt(adapter)
    return Target(adapter, subject)


def target_of_object(
    reference: Reference, options: Options, subject: LibrarySubject, cls: Reference | None = None
) -> Target:
    """`cls` is an instance's class, where that has a reference of its own."""
    found = _outline(reference, subject)
    if found["kind"] == "adapter":
        adapter = Adapter(**found["fields"])
        imports = reference.path + adapter.imports
        return target_of_adapter(replace(adapter, imports=imports), options, subject)
    if found["kind"] == "other":
        raise InputError(f"{found['name']} is not a function, an estimator or an adapter")
    outline = Outline.of(found)
    if found["kind"] == "instance":
        options = _settings_of(reference, outline, subject) | dict(options)
        imports = f"{reference.imports}\n{outline.name} = type({reference.name})"
        has_literals = not any(isinstance(value, Code) for value in options.values())
        by_instance = replace(reference, name=outline.name, imports=imports)
        reference = cls if cls and has_literals else by_instance
    for depth, base in enumerate(outline.bases):
        if base in CLASSES and (not depth or outline.takes("n_components")):
            adapter = known_adapter(CLASSES[base], options, subject)
            if not depth:
                return target_of_adapter(adapter, {}, subject)
            inherited = offered(Target(adapter, subject), "model")[0]
            target = target_of_adapter(
                _subclassed(adapter, reference, outline, base[1]), {}, subject
            )
            return replace(target, variables=("model",), inherited=tuple(inherited))
    if outline.bases and "fit" in outline.members:
        return _of_estimator(reference, outline, options, subject)
    return _of_function(reference, outline, options, subject)


def _outline(reference: Reference, subject: LibrarySubject) -> Any:
    try:
        subject.load(reference.place, reference.imports)
    except LoadError as error:
        if error.crash.kind == "ModuleNotFoundError":
            is_itself = repr(reference.place.partition(".")[0]) in error.crash.message
            by_file = ", or name its file, as in src/mylib/pca.py:PCA" * is_itself
            raise InputError(f"{error}; install it first{by_file}") from None
        absent = f"cannot import name {reference.name!r} from {reference.place!r}"
        unset = f"'types.SimpleNamespace' object has no attribute {reference.name!r}"
        if error.crash.message.startswith((absent, unset)):
            raise InputError(f"{reference.place} has nothing called {reference.name}") from None
        raise
    if isinstance(found := subject.ask("outline", reference.name), Crash):
        raise InputError(f"{reference.name} cannot be inspected: {found}")
    return found


def _subclassed(adapter: Adapter, reference: Reference, outline: Outline, base: str) -> Adapter:
    # The subclass may have its base's name, which the adapter's own imports take.
    imports = f"{reference.imports}\nSubject = {reference.name}\n{adapter.imports}"
    seed = "" if outline.takes("random_state") else ", random_state=0"

    def calls(table: Mapping[str, str]) -> dict[str, str]:
        kept = (name for name in table if "whiten" not in name or outline.takes("whiten"))
        return {name: _saved(reference, table[name]).replace(seed, "") for name in kept}

    default = outline.default_count
    return replace(
        adapter,
        name=reference.name,
        imports=f"{imports}\n{base} = Subject",
        fit=adapter.fit.replace(seed, ""),
        features=calls(adapter.features),
        methods=calls(adapter.methods),
        default_k=adapter.default_k if default is None else probes.as_count(default),
    )


def _saved(reference: Reference, code: str) -> str:
    return _COPY if code == PICKLE and reference.objects else code


def _of_estimator(
    reference: Reference, outline: Outline, options: Options, subject: LibrarySubject
) -> Target:
    whiten = outline.parameters.get("whiten")
    lacks = [
        each for name, uses in _METHODS.items() if name not in outline.members for each in uses
    ]
    make = constructor(reference.name, options, count=outline.count_parameter())
    plain = "whiten=False" if whiten and whiten.default else ""
    adapter = estimator_adapter(
        reference.name,
        reference.imports,
        lambda more: make(more or plain),
        lacks=lacks if whiten else [*lacks, "new_whitened"],
    )
    methods = {name: _saved(reference, code) for name, code in adapter.methods.items()}
    adapter = replace(adapter, version=reference.version, methods=methods)
    target = target_of_adapter(adapter, {}, subject)
    reading = read_estimator(adapter.fit, probes.present_outputs(target), subject)
    return _as_read(target, reading, outline)


def _of_function(
    reference: Reference, outline: Outline, options: Options, subject: LibrarySubject
) -> Target:
    name, imports = reference.name, reference.imports
    if options:
        imports += (
            f"\nfrom functools import partial\n{name} = {call_of('partial', name, **options)}"
        )
        left = {key: each for key, each in outline.parameters.items() if key not in options}
        outline = replace(outline, parameters=left, source="")
    blank = Adapter(
        name=name,
        imports=imports,
        fit="",
        outputs={"scores": "result"},
        accepts=("frame", "sparse"),
        version=reference.version,
    )
    target = target_of_adapter(blank, {}, subject)
    return _as_read(target, read_callable(name, outline, subject), outline)


def _as_read(target: Target, reading: Reading | Crash | None, outline: Outline) -> Target:
    target = replace(target, declared=False)
    if isinstance(reading, Crash):
        return replace(target, obstacle=reading)
    if reading is None:
        nothing = "no way of calling it gave components, scores or a reconstruction"
        return replace(target, obstacle=Doubt(nothing, AN_ADAPTER))
    adapter = adapter_from(reading, target.adapter)
    if isinstance(adapter, Doubt):
        return replace(target, obstacle=adapter)
    # The results that the reader did not judge are accounted for later, with all other members.
    doubts = (
        replace(doubt, setting=AN_ADAPTER)
        for doubt in reading.ledger.left_out
        if not any(is_among(path, [doubt.reason]) for path in reading.unjudged)
    )
    target = replace(
        target,
        adapter=adapter,
        doubt=next(doubts, None),
        unjudged=reading.unjudged,
        variables=tuple(sorted(assigned(adapter.fit))),
    )
    return probes.with_behaviour_detected(target, outline.default_count)


def _settings_of(reference: Reference, outline: Outline, subject: LibrarySubject) -> dict[str, Any]:
    """The arguments, besides k and the defaults, that make another estimator like it."""
    found = subject.ask("settings", reference.name, outline.count_parameter())
    if isinstance(found, Crash) or not all(
        holds_k and is_count(name.strip("_")) for name, holds_k in found["differing"].items()
    ):
        raise InputError(
            f"this {outline.name}'s attributes do not show how it was made; pass the class, with "
            "its arguments as options"
        )
    return {
        name: ast.literal_eval(text) if text else Code(f"{reference.name}.{name}")
        for name, text in found["arguments"].items()
    }
