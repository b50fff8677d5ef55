"""A failure of the search for a fix changes no grade, but it must be seen."""

import logging
import os
from dataclasses import replace

from refpca.grading.result import Result

SEARCH_FAILED = "The search for a fix stopped on an error of refpca's own"
#: Where this environment variable is set, as in refpca's own tests, the error is raised.
DEBUG = "REFPCA_DEBUG"


def after_failed_search(result: Result, error: Exception) -> Result:
    """The result has the remark too, since a process in a class's pool has no log of its own."""
    if os.environ.get(DEBUG):
        raise error
    remark = f"{SEARCH_FAILED} ({type(error).__name__}). The grade is not affected."
    logging.getLogger("refpca").warning("%r: %s", result.source, remark)
    return replace(result, remarks=[*result.remarks, remark])
