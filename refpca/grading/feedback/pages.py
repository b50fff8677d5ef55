"""A student's page, and the class's."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from refpca.grading.classroom.run import Graded
from refpca.grading.classroom.submission import Submission
from refpca.grading.course.compare import STATEMENTS
from refpca.grading.feedback import wording
from refpca.grading.feedback.evidence import patterns
from refpca.grading.feedback.notes import Listing
from refpca.grading.feedback.review import review_of
from refpca.grading.policy import POLICIES
from refpca.grading.result import Result
from refpca.grading.rules import Rules
from refpca.reports.pages import template
from refpca.spec.laws.checks import LAWS
from refpca.spec.mistakes.catalogue import MISTAKES

_BINS = 10
_STATEMENTS = {
    **{name: law.statement for name, law in LAWS.items()},
    **{name: policy.__doc__ for name, policy in POLICIES.items()},
    **STATEMENTS,
}


def student_page(result: Result, rules: Rules) -> str:
    shown = wording.for_student(result, rules)
    failed = Counter(check.law for check in shown.checks if check.status in ("fail", "error"))
    run = Counter(check.law for check in shown.checks)
    laws = [(law, run[law], failed[law]) for law in run]
    return template(__package__, "student.html").render(
        result=shown, title=rules.title, words=wording, laws=laws, statements=_STATEMENTS
    )


def class_page(
    graded: Graded,
    submissions: Sequence[Submission],
    links: Sequence[str],
    rules: Rules,
    notes: Sequence[Listing],
) -> str:
    results = graded.results
    students = list(zip(results, links, strict=True))
    scores = sorted(result.score for result in results if result.score is not None)
    # Full marks get a bar of their own.
    counts = Counter(min(int(_BINS * score / rules.points), _BINS) for score in scores)
    makers: dict[str, list[tuple[Result, str]]] = {}
    for result, link in students:
        for mistake in result.mistakes:
            makers.setdefault(mistake.id, []).append((result, link))
    return template(__package__, "class.html").render(
        title=rules.title,
        words=wording,
        points=rules.points,
        students=students,
        verdicts=wording.verdict_counts(results),
        median=median(scores) if scores else None,
        bars=[(rules.points * i / _BINS, counts[i]) for i in range(_BINS + 1)],
        mistakes=[
            (MISTAKES[name], who)
            for name, who in sorted(makers.items(), key=lambda pair: -len(pair[1]))
        ],
        unnamed=[pair for pair in students if pair[0].problems],
        queue=[
            (result, link, review_of(result, submission, rules))
            for result, link, submission in zip(results, links, submissions, strict=True)
            if result.score is None
        ],
        patterns=patterns(results, rules),
        by_source={result.source: (result, link) for result, link in students},
        warning=graded.report.isolation.warning,
        notes=notes,
        ignored=graded.report.ignored,
    )
