"""A library's check as a page."""

from collections import Counter

from refpca.checking.checked import Checked
from refpca.checking.feedback import wording
from refpca.checking.phrases import statement_of
from refpca.reports.pages import template
from refpca.spec.cases.library import FAMILIES


def check_page(result: Checked) -> str:
    laws: dict[str, Counter[str]] = {}
    for check in result.checks:
        laws.setdefault(check.law, Counter())[check.status] += 1
    return template(__package__, "check.html").render(
        result=result, families=FAMILIES, statement_of=statement_of, laws=laws, words=wording
    )
