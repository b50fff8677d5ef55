"""A library's check as JUnit XML, with a test for each law on each case."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from refpca.checking.checked import Checked
from refpca.checking.feedback.wording import where_text
from refpca.checking.phrases import law_text
from refpca.reports.text import printable
from refpca.reports.wording import why

_TAGS = {"fail": "failure", "error": "error", "advice": "skipped", "unchecked": "skipped"}


def junit(result: Checked) -> bytes:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=_text(result.source))
    properties = SubElement(suite, "properties")
    for name, value in {"accuracy": result.accuracy, **result.versions}.items():
        SubElement(properties, "property", name=name, value=_text(value))
    scripts = {
        (law, case): failure.example.code
        for failure in result.failures
        for law in failure.laws
        for case in failure.cases
    }
    for check in result.checks:
        test = SubElement(suite, "testcase", classname=check.law, name=check.case)
        if tag := _TAGS.get(check.status):
            where = where_text(result, [check.case])
            message = f"{law_text(check.law)}, {where}: {why(check)}"
            outcome = SubElement(test, tag, message=_text(message))
            outcome.text = _text(scripts.get((check.law, check.case), ""))
    if result.reason:  # or a subject that could not be checked would look green
        test = SubElement(suite, "testcase", classname="verdict", name=result.verdict)
        SubElement(test, "error", message=_text(result.reason))

    counts = Counter(element.tag for element in suite.iter())
    totals = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    suite.attrib |= {name: str(counts[tag]) for name, tag in totals.items()}
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))


def _text(value: str) -> str:
    """XML 1.0 has no way to hold control characters, nor these two."""
    return printable(value).replace("\ufffe", "").replace("\uffff", "")
