"""From whatever a user names as the subject to a target."""

import shlex
import shutil
from dataclasses import replace

from refpca.checking.libraries.adapter import CONVENTIONS
from refpca.checking.libraries.command import command_adapter
from refpca.checking.libraries.known import LIBRARIES
from refpca.checking.libraries.objects import Options, target_of_object
from refpca.checking.libraries.reference import reference_by_name, reference_to
from refpca.checking.libraries.subject import LibrarySubject
from refpca.checking.libraries.target import Target
from refpca.core.errors import InputError, require_one_of
from refpca.engine.process import check_time_limit
from refpca.engine.replies import Crash


def open_target(subject: object, options: Options, conventions: Options, seconds: float) -> Target:
    """The caller closes the target's subject."""
    check_time_limit(seconds)
    for name in conventions:
        require_one_of(name, CONVENTIONS, "a convention")
    if chosen := {"n_components", "ncomp", "k"} & options.keys():
        raise InputError(f"leave out the option {chosen.pop()}: each case has its own")
    if isinstance(subject, str):
        target = _by_name(subject, options, seconds)
    else:
        target = target_of_object(reference_to(subject), options, seconds)
    name = subject if isinstance(subject, str) else target.adapter.name
    name = " ".join([name, *(f"{key}={value}" for key, value in options.items())])
    try:
        _require_accepted(target, options)
        return replace(target, adapter=replace(target.adapter, name=name, **conventions))
    except InputError:
        target.subject.close()
        raise


def _require_accepted(target: Target, options: Options) -> None:
    """A misspelt option is a wrong call, and not a broken library."""
    crash = target.obstacle or (target.probe(target.adapter.fit).crash if options else None)
    for name, value in options.items():
        if isinstance(crash, Crash) and (name in crash.message or repr(value) in crash.message):
            raise InputError(f"the option {name}={value!r} is not accepted: {crash}")


def _by_name(text: str, options: Options, seconds: float) -> Target:
    if text.startswith("exec:"):
        return _of_command(text.removeprefix("exec:"), options, seconds)
    place, colon, name = text.rpartition(":")
    if colon:
        return target_of_object(reference_by_name(place, name), options, seconds)
    if text.endswith(".py"):
        raise InputError(f"name the function, class or adapter too: {text}:name")
    require_one_of(text, LIBRARIES, "a known library, module:name or file.py:name")
    adapter = LIBRARIES[text](**options)
    return Target(adapter, LibrarySubject(adapter, {}, seconds))


def _of_command(line: str, options: Options, seconds: float) -> Target:
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise InputError(f"the command {line!r} cannot be read: {error}") from None
    if not words or not shutil.which(words[0]):
        raise InputError(f"the command {line!r} names no program that is installed")
    if options:
        raise InputError("a command takes no options; write its arguments into the command")
    adapter = command_adapter(words)
    return Target(adapter, LibrarySubject(adapter, {}, seconds)).with_what_it_offers()
