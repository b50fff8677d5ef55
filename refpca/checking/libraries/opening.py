"""From whatever a user names as the subject to a target."""

import inspect
import re
import shlex
import shutil
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from importlib.machinery import PathFinder

from refpca.checking.libraries import probes
from refpca.checking.libraries.accounting import with_members_accounted
from refpca.checking.libraries.adapter import CONVENTIONS, OUTPUTS, Adapter, listed
from refpca.checking.libraries.command import command_adapter
from refpca.checking.libraries.known import LIBRARIES, known_adapter
from refpca.checking.libraries.objects import Options, target_of_adapter, target_of_object
from refpca.checking.libraries.reference import options_to_send, reference_by_name, reference_to
from refpca.checking.libraries.subject import LibrarySubject, Runner
from refpca.checking.libraries.target import Target
from refpca.core.errors import InputError, require_one_of
from refpca.engine.replies import Crash

#: The objects to send to the subject's process, and what makes the target once that has them.
_Plan = tuple[Mapping[str, object], Callable[[LibrarySubject], Target]]


def open_target(
    subject: object, options: Options, declared: Options, runner: Runner, *, core: bool
) -> Target:
    """The caller closes the target's subject. With `core`, only a plain fit will be made."""
    for name in declared:
        require_one_of(name, [*CONVENTIONS, "refuses", "ignore", *OUTPUTS], "a convention")
    if chosen := {"n_components", "ncomp", "n_comps", "k"} & options.keys():
        raise InputError(f"leave out the option {chosen.pop()}: each case has its own")
    objects, make = _plan(subject, options)
    with ExitStack() as on_error:
        target = make(on_error.enter_context(closing(LibrarySubject(runner, objects))))
        _require_accepted(target, options)
        name = subject if isinstance(subject, str) else target.adapter.name
        name = " ".join([name, *(f"{key}={value}" for key, value in options.items())])
        target = _as_declared(target.changed(name=name), declared)
        if not target.obstacle:
            target = _probed(target, declared, core=core)
        on_error.pop_all()
    return target


def _as_declared(target: Target, declared: Options) -> Target:
    adapter = target.adapter
    refuses = [*adapter.refuses, *listed(declared.get("refuses", ()), "refuses")]
    return target.changed(
        **{name: declared[name] for name in CONVENTIONS if name in declared},
        outputs={**adapter.outputs, **{r: declared[r] for r in OUTPUTS if r in declared}},
        refuses=list(dict.fromkeys(refuses)),
    )


def _probed(target: Target, declared: Options, *, core: bool) -> Target:
    ignored = listed(declared.get("ignore", ()), "ignore")
    # The name `spread` stands for `model.spread`.
    paths = [*ignored, *(f"{v}.{name}" for v in target.variables for name in ignored)]
    finds_divisor = not target.declared and "divisor" not in declared
    target = with_members_accounted(target, paths, finds_divisor=finds_divisor)
    if core:
        return target
    target = probes.with_installed_containers(target)
    return target if target.declared else probes.with_containers_detected(target)


def _require_accepted(target: Target, options: Options) -> None:
    """A misspelt option is a wrong call, and not a broken library."""
    crash = target.obstacle or (probes.probe(target).crash if options else None)
    for name, value in options.items():
        mention = rf"(?<![\w.])({re.escape(name)}|{re.escape(repr(value))})(?!\.?\w)"
        if isinstance(crash, Crash) and re.search(mention, crash.message):
            raise InputError(f"the option {name}={value!r} is not accepted: {crash}")


def _plan(subject: object, options: Options) -> _Plan:
    cls, (sent, spelt) = None, options_to_send(options)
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
    elif subject not in LIBRARIES and subject.isidentifier() and PathFinder.find_spec(subject):
        raise InputError(
            f"{subject} is a module; name its function, class or adapter too, as in {subject}:PCA. "
            f"The known libraries are {', '.join(LIBRARIES)}"
        )
    else:
        require_one_of(subject, LIBRARIES, "a known library, module:name or file.py:name")
        return sent, lambda process: Target(known_adapter(subject, spelt, process), process)
    objects = {**sent, **reference.objects, **(cls.objects if cls else {})}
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
    target = replace(target_of_adapter(command_adapter(words), {}, subject), variables=("answer",))
    return target.changed(outputs=probes.present_outputs(target) or target.adapter.outputs)
