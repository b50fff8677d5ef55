"""Changes, made in the student's own text. Comments, quotes and layout stay as they were."""

import ast
import re
from collections.abc import Sequence

from refpca.grading.fixes.change import Change, Edit, edits_by_site
from refpca.grading.fixes.sites import HOLE, Site, Sites, column_in, is_expanded, span_of

# These stand for brackets that are kept only where the meaning needs them.
_OPEN, _CLOSE = "\x02", "\x03"


def stands_alone(site: Site) -> bool:
    """Whether a statement has its lines to itself, so that others can be put beside it."""
    start, end = _extent(site)
    before, after = (
        site.cell.text[:start].rpartition("\n")[2],
        site.cell.text[end:].partition("\n")[0],
    )
    return site.written and not before.strip() and not after.partition("#")[0].strip("; \t")


class Patch:
    def __init__(self, sites: Sites, changes: Sequence[Change]) -> None:
        self._sites, self._edits = sites, edits_by_site(changes)
        self._cells = {site.cell_index: site.cell for site in self._edits}
        #: The new text of each changed cell, by its index.
        self.texts = {index: self._text_of(index) for index in sorted(self._cells)}

    def _text_of(self, index: int) -> str:
        text = self._cells[index].text
        sites = [site for site in self._edits if site.cell_index == index]
        units = {_unit(site) for site in sites if not isinstance(site.node, ast.stmt)}
        units = {unit for unit in units if not self._is_replaced(unit.statement)}
        spans = [
            (*_extent(unit), _with_needed_brackets(self._source(unit), "({})")) for unit in units
        ]
        for site in sites:
            if isinstance(site.node, ast.stmt):
                # As in `Compiler`, what is put before a statement last comes first.
                edits = self._edits[site]
                ordered = [e for e in edits[::-1] if e.where == "before"]
                ordered += [e for e in edits if e.where != "before"]
                spans += (self._beside(edit, text) for edit in ordered)
        return _spliced(text, sorted(spans, key=lambda span: span[:2]))

    def _is_replaced(self, site: Site) -> bool:
        return any(edit.where == "instead" for edit in self._edits.get(site, ()))

    def _beside(self, edit: Edit, text: str) -> tuple[int, int, str]:
        """The span that an edit of a statement takes, and its new text."""
        start, end = _extent(edit.site)
        line_start, line_end = text.rfind("\n", 0, start) + 1, f"{text}\n".find("\n", end)
        indent = text[line_start:start]
        lines = (self._filled(line, edit.site, "") for line in edit.text.split("\n"))
        new = f"\n{indent}".join(_with_needed_brackets(line, "{}") for line in lines)
        if edit.where == "before":
            return line_start, line_start, f"{indent}{new}\n"
        if edit.where == "after":
            return line_end, line_end, f"\n{indent}{new}"
        if not new and _is_only_statement(edit.site):
            new = "pass"
        return (start, end, new) if new else (line_start, line_end + 1, "")

    def _source(self, site: Site) -> str:
        start, end = _extent(site)
        inner = [s for s in self._edits if site in s.ancestors]
        outermost = (s for s in inner if not set(s.ancestors) & set(inner))
        spans = sorted((*_extent(each), self._source(each)) for each in outermost)
        text = _spliced(site.cell.text[start:end], [(a - start, b - start, t) for a, b, t in spans])
        for edit in self._edits.get(site, ()):
            text = f"{_OPEN}{self._filled(edit.text, site, text)}{_CLOSE}"
        return text

    def _filled(self, template: str, site: Site, own: str) -> str:
        def fill(hole: re.Match[str]) -> str:
            other = self._sites.all[int(hole[1])]
            text = own if other is site else self._source(other)
            return text if isinstance(other.node, ast.Slice) else f"{_OPEN}{text}{_CLOSE}"

        return HOLE.sub(fill, template)


def _is_only_statement(site: Site) -> bool:
    blocks = (getattr(site.parent and site.parent.node, name, None) for name in ("body", "orelse"))
    return [site.node] in blocks


def _unit(site: Site) -> Site:
    """The largest expression around it that is the student's own."""
    around = [each for each in site.ancestors if each.statement is site.statement]
    own = [s for s in around if s.written and isinstance(s.node, ast.expr)]
    return next((s for s in reversed(own) if not isinstance(s.node, ast.Starred)), site)


def _extent(site: Site) -> tuple[int, int]:
    first, start, last, end = span_of(site.node)
    lines = site.cell.text.split("\n")
    named = next((s for s in (site, *site.ancestors) if any(e.variable for e in s.walk())), site)
    expanded = is_expanded(named.node, site.cell)

    def index(line: int, offset: int) -> int:
        above = sum(len(each) + 1 for each in lines[: line - 1])
        return above + column_in(lines[line - 1], offset, expanded=expanded)

    return index(first, start), index(last, end)


def _spliced(text: str, spans: Sequence[tuple[int, int, str]]) -> str:
    for start, end, new in reversed(spans):
        text = text[:start] + new + text[end:]
    return text


def _with_needed_brackets(text: str, frame: str) -> str:
    def meaning(marked: str) -> str | None:
        try:
            return ast.dump(
                ast.parse(frame.format(marked.replace(_OPEN, "(").replace(_CLOSE, ")")))
            )
        except SyntaxError:
            return None

    while pair := re.search(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}", text):
        bare, bracketed = (
            f"{text[: pair.start()]}{a}{pair[1]}{b}{text[pair.end() :]}"
            for a, b in (("", ""), "()")
        )
        text = bare if meaning(bare) == meaning(bracketed) else bracketed
    return text
