"""The interpreters, and where each is on this machine."""

import shutil
from functools import cache
from pathlib import Path

from refpca.worker.languages.interpreter import Installation
from refpca.worker.languages.octave import OCTAVE
from refpca.worker.languages.r import R

INTERPRETERS = {each.name: each for each in (OCTAVE, R)}
#: Their names among the libraries that a submission needs. No import can have such a name.
NEEDED_AS = {f"interpreter {name}": name for name in INTERPRETERS}


@cache
def installation_of(name: str) -> Installation:
    interpreter = INTERPRETERS[name]
    if not (program := shutil.which(interpreter.program)):
        raise FileNotFoundError(f"{interpreter.program} is not on the PATH")
    return interpreter.installation(Path(program).resolve())
