"""The languages, and which of them a submission is in."""

import re
from collections.abc import Mapping

from refpca.languages.octave import OCTAVE
from refpca.languages.program import ForeignProgram
from refpca.languages.r import R
from refpca.reader.source import cells
from refpca.reader.source.program import Program

LANGUAGES = (OCTAVE, R)
#: Of the files that hold code, in lower case.
SUFFIXES = (*cells.SUFFIXES, *(suffix for each in LANGUAGES for suffix in each.suffixes))
KINDS_OF_FILE = ".py, .ipynb, .m, .R or .Rmd"
_MENTIONS_PCA = re.compile(rb"\b(eig\w*|svds?)\s*\(|(def|class)\s+\w*(pca|PCA)")


def program_of(files: Mapping[str, bytes]) -> Program:
    """Of several languages, the first whose files mention a PCA is graded, and Python is first."""
    groups = [
        (each, {name: text for name, text in files.items() if name.lower().endswith(each.suffixes)})
        for each in LANGUAGES
    ]
    python = {name: text for name, text in files.items() if not any(name in g for _, g in groups)}
    present = [each for each in [(None, python), *groups] if each[1]] or [(None, python)]
    language, own = max(present, key=lambda each: any(map(_MENTIONS_PCA.search, each[1].values())))
    return ForeignProgram(language, own) if language else Program(own)


def without_suffix(name: str) -> str:
    """The name of a file of code or of a zip without its suffix, which may be a student's name."""
    return name.rpartition(".")[0] if name.lower().endswith((*SUFFIXES, ".zip")) else name
