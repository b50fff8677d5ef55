"""With `feedback.reveal` set, no text that a submission made while it ran is shown."""

import pytest

from refpca.engine.report import to_json
from refpca.grading.feedback.reveal import revealed
from refpca.grading.result import Result
from refpca.grading.rules import Conventions
from tests.support import pca_with

MADE = "'SEC' + 'RET'"


def assert_hidden(result):
    assert "SECRET" in to_json(revealed(result, "all"))
    for reveal in ("mistakes", "score"):
        assert "SECRET" not in to_json(revealed(result, reveal))


@pytest.mark.parametrize("when", ["True", "len(X) == 120"])
@pytest.mark.parametrize(
    "fault",
    [
        f"raise Exception({MADE})",
        f"raise ValueError('two\\nlines ' + {MADE})",
        f"raise type({MADE}, (Exception,), {{}})()",
        f"raise type({MADE} + 'Error', (Exception,), {{}})('x')",
        f"raise type('two words, ' + {MADE}, (Exception,), {{}})({MADE})",
        f"raise PermissionError({MADE})",
        f"__import__({MADE})",
        f"{{}}[{MADE}]",
        f"(_ for _ in ()).throw(type({MADE}, (Exception,), {{}})())",
    ],
)
def test_an_exceptions_name_and_message_are_hidden(grade, when, fault):
    assert_hidden(grade(pca_with(before=f"if {when}:\n    {fault}")))


def test_the_keys_of_its_result_are_hidden(grade):
    variances = pca_with(after=f"return {{'scores': T, 'variances ' + {MADE}: w}}")
    assert_hidden(grade(variances, conventions=Conventions(divisor="n")))
    assert_hidden(grade(pca_with(after=f"return {{{MADE}: T / np.sqrt(w)}}")))


def test_a_standard_exceptions_name_and_the_students_line_are_still_shown(grade):
    shown = revealed(grade(pca_with(before="X = 1 / 0")), "mistakes")
    assert (shown.reason, shown.place.text) == ("ZeroDivisionError", "X = 1 / 0")


def test_an_error_that_is_quoted_without_its_kind_is_hidden():
    reason = "pca needs something that is not here (pca.R, line 2): no package called SECRET."
    shown = revealed(Result("pca.R", "review", None, 100, reason=reason), "mistakes")
    assert shown.reason == "pca needs something that is not here."
