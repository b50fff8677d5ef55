"""What the instructor should know about a run, for the terminal and the class page alike."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from refpca.engine.report import Ignored
from refpca.grading.failed_search import SEARCH_FAILED
from refpca.grading.result import Result

_MOST_NAMED = 20


@dataclass(frozen=True)
class Listing:
    """A heading and whom it is about; or with no names, a sentence."""

    heading: str
    names: Sequence[str] = ()

    def line(self, most: int = _MOST_NAMED) -> str:
        if not self.names:
            return f"{self.heading}."
        more = f"; and {len(self.names) - most} more" if self.names[most:] else ""
        return f"{self.heading} ({len(self.names)}): {'; '.join(self.names[:most])}{more}"


def listings(names_by_heading: Mapping[str, Sequence[str]]) -> list[Listing]:
    return [Listing(heading, names) for heading, names in names_by_heading.items() if names]


def ignored_listings(ignored: Sequence[Ignored]) -> list[Listing]:
    paths: dict[str, list[str]] = {}
    for each in ignored:
        paths.setdefault(each.reason, []).append(each.path)
    return [Listing(f"Ignored, as {reason}", names) for reason, names in paths.items()]


def _points(score: float | None) -> str:
    return "review" if score is None else f"{score:g}"


def failed_search_listings(results: Sequence[Result]) -> list[Listing]:
    failed = [r.source for r in results if any(t.startswith(SEARCH_FAILED) for t in r.remarks)]
    return listings({f"{SEARCH_FAILED}, which changed no grade": failed})


def override_listings(results: Sequence[Result]) -> Iterator[Listing]:
    changes = [(r, each) for r in results for each in r.adjustments if each.cause != "late"]
    yield from listings(
        {
            "Overridden": [
                f"{r.source}: {_points(each.before)} → {_points(each.after)} of {r.max_score:g}"
                for r, each in changes
                if each.after is not None and each.after != each.before
            ],
            "In overrides.csv, but with no score yet to adjust; give them one": [
                r.source for r, each in changes if each.after is None
            ],
        }
    )
