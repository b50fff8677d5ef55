"""The mutants, declared as a library would be."""

from dataclasses import replace

from refpca.checking.libraries.estimators import constructor, estimator_adapter


def adapter_of(name, **changes):
    imports = f"from tests.checking.mutants import {name}"
    adapter = estimator_adapter(name, imports, constructor(name, {}), lacks=["singular_values"])
    return replace(adapter, **{"accepts": ("frame", "sparse"), "signs": "largest"} | changes)
