"""The mutants, declared as a library would be."""

from contextlib import closing, contextmanager
from dataclasses import replace

from refpca.checking.examiner import Examiner
from refpca.checking.libraries.estimators import constructor, estimator_adapter
from refpca.checking.libraries.subject import LibrarySubject, Runner
from refpca.spec.laws.tolerance import LEVELS


def adapter_of(name, **changes):
    imports = f"from tests.checking.mutants import {name}"
    adapter = estimator_adapter(name, imports, constructor(name, {}), lacks=["singular_values"])
    outputs = {**adapter.outputs, "loadings": "model.loadings_.T"}
    return replace(
        adapter, **{"signs": "largest", "default_k": "all", "outputs": outputs} | changes
    )


@contextmanager
def examining(adapter, level="covariance"):
    with closing(LibrarySubject(Runner(60))) as subject:
        subject.adopt(adapter)
        yield Examiner(adapter, subject, LEVELS[level])
