"""The mutants declared as a library would be, and quick ways to check them."""

import warnings
from dataclasses import replace
from unittest.mock import patch

import refpca
from refpca.checking.libraries.adapter import ACCEPTS
from refpca.checking.libraries.estimators import constructor, estimator_adapter
from refpca.spec.cases.library import library_cases

#: One or two of each kind, for tests that are not about what some particular case shows.
FEW = ("tiny", "plain", "iris", "wide", "low-rank", "zeros", "plain-shifted-1e8")


def adapter_of(name, **changes):
    imports = f"from tests.checking.mutants import {name}"
    adapter = estimator_adapter(name, imports, constructor(name, {}), lacks=["singular_values"])
    outputs = {**adapter.outputs, "loadings": "model.loadings_.T"}
    declared = {"signs": "largest", "default_k": "all", "accepts": ACCEPTS, "outputs": outputs}
    return replace(adapter, **declared | changes)


def cases_named(names):
    return {name: library_cases()[name] for name in names}


def only_cases(names):
    """A patch that leaves `refpca.check` and the kit with just these of their cases."""
    return patch("refpca.checking.own_cases.library_cases", lambda: cases_named(names))


def quick_check(subject, on=FEW, **arguments):
    """The result of `refpca.check` on a few cases, and by default of a plain fit only."""
    with only_cases(on):
        return refpca.check(subject, **{"core": True} | arguments).results[0]


def error_of(script):
    """The name of the exception that a bug report's script stops with, if it does."""
    assert "refpca" not in script
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            exec(script, {})
    except SystemExit:
        return None
    except Exception as error:
        return type(error).__name__
    return None
