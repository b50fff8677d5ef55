"""From whatever a user names as the subject to a target."""

import inspect
import shlex
import shutil
from collections.abc import Callable, Mapping
from functools import partial

from refpca.checking.libraries import probes
from refpca.checking.libraries.adapter import DECLARABLE, Adapter
from refpca.checking.libraries.command import command_adapter
from refpca.checking.libraries.known import LIBRARIES, known_adapter
from refpca.checking.libraries.objects import Options, target_of_adapter, target_of_object
from refpca.checking.libraries.reference import reference_by_name, reference_to
from refpca.checking.libraries.subject import LibrarySubject, Runner
from refpca.checking.libraries.target import Target
from refpca.core.errors import InputError, require_one_of
from refpca.engine.replies import Crash

#: The objects to send to the subject's process, and what makes the target once that has them.
_Plan = tuple[Mapping[str, object], Callable[[LibrarySubject], Target]]


def open_target(
    subject: object, options: Options, conventions: Options, runner: Runner, *, core: bool
) -> Target:
    """The caller closes the target's subject. With `core`, only a plain fit will be made."""
    for name in conventions:
        require_one_of(name, DECLARABLE, "a convention")
    if chosen := {"n_components", "ncomp", "n_comps", "k"} & options.keys():
        raise InputError(f"leave out the option {chosen.pop()}: each case has its own")
    objects, make = _plan(subject, options)
    process = LibrarySubject(runner, objects)
    try:
        target = make(process)
        _require_accepted(target, options)
        name = subject if isinstance(subject, str) else target.adapter.name
        name = " ".join([name, *(f"{key}={value}" for key, value in options.items())])
        refused = target.adapter.refuses
        target = target.changed(name=name, **conventions)
        target = target.changed(refuses=list(dict.fromkeys([*refused, *target.adapter.refuses])))
        if core or target.obstacle:
            return target
        target = probes.with_containers_at_hand(target)
        return target if target.declared else probes.with_containers_found(target)
    except BaseException:
        process.close()
        raise


def _require_accepted(target: Target, options: Options) -> None:
    """A misspelt option is a wrong call, and not a broken library."""
    crash = target.obstacle or (probes.probe(target).crash if options else None)
    for name, value in options.items():
        if isinstance(crash, Crash) and (name in crash.message or repr(value) in crash.message):
            raise InputError(f"the option {name}={value!r} is not accepted: {crash}")


def _plan(subject: object, options: Options) -> _Plan:
    cls = None
    if isinstance(subject, Adapter):
        return {}, partial(target_of_adapter, subject, options)
    if not isinstance(subject, str):
        reference = reference_to(subject)
        if hasattr(subject, "fit") and not inspect.isclass(subject):
            cls = reference_to(type(subject))
    elif subject.startswith("exec:"):
        return {}, partial(_of_command, _words(subject.removeprefix("exec:"), options))
    elif ":" in subject:
        place, _, name = subject.rpartition(":")
        reference = reference_by_name(place, name)
    elif subject.endswith(".py"):
        raise InputError(f"name the function, class or adapter too: {subject}:name")
    else:
        require_one_of(subject, LIBRARIES, "a known library, module:name or file.py:name")
        return {}, lambda process: Target(known_adapter(subject, options, process), process)
    reference, spelt = reference.with_options(options)
    objects = {**reference.objects, **(cls.objects if cls else {})}
    return objects, partial(target_of_object, reference, spelt, cls=cls)


def _words(line: str, options: Options) -> list[str]:
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise InputError(f"the command {line!r} cannot be read: {error}") from None
    if not words or not shutil.which(words[0]):
        raise InputError(f"the command {line!r} names no program that is installed")
    if options:
        raise InputError("a command takes no options; write its arguments into the command")
    return words


def _of_command(words: list[str], subject: LibrarySubject) -> Target:
    target = target_of_adapter(command_adapter(words), {}, subject)
    return target.changed(outputs=probes.present_outputs(target) or target.adapter.outputs)
