"""Send Python objects to a library's process."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import cloudpickle

from refpca.core.errors import InputError


def pickled(objects: Mapping[str, object]) -> bytes:
    try:
        with _sending_whole([getattr(each, "__module__", "") for each in objects.values()]):
            return bytes(cloudpickle.dumps(dict(objects)))
    except Exception as error:
        raise InputError(f"the subject cannot be sent to a process of its own: {error}") from None


@contextmanager
def _sending_whole(names: Sequence[str]) -> Iterator[None]:
    """Pickle a module's code, and not its name, when another process could not import it."""
    modules = [
        sys.modules[name]
        for name in set(names) & sys.modules.keys()
        if name != "__main__" and not is_importable(name)
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def is_importable(module: str) -> bool:
    """From the path, which a test module that pytest loaded by its file name may not be."""
    package = module.partition(".")[0]
    finders = [finder for finder in sys.meta_path if "pytest" not in type(finder).__module__]
    return module != "__main__" and any(finder.find_spec(package, None) for finder in finders)
