"""Sketch an Octave file's statements and functions."""

import ast
import re
from collections.abc import Collection

from refpca.languages.language import Definition, Outline, blanked
from refpca.languages.octave.expressions import Expressions
from refpca.languages.octave.optional import defaults_in
from refpca.languages.octave.tokens import CLOSERS, MIDDLES, OPENERS, tokens_of
from refpca.languages.sketch import Unfollowed, python_name, statement_at, with_defaults

#: Functions that only draw, show, save or wait.
SILENT = re.compile(
    r"figure|sub(plot|image)|hold|close|cl[acf]|shg|drawnow|pause|keyboard|format|more|axis|axes|grid|box"
    r"|view|(g|ez|f|bi|box)?plot(3|matrix|yy)?|g?scatter3?|im(show|agesc|age|write)|montage|bar[h3]?"
    r"|hist(ogram)?|stem3?|stairs|quiver3?|surf|mesh|contourf?|semilog[xy]|loglog|pareto|line|patch"
    r"|[xyz](label|lim|ticks|ticklabels)|(sg|sub|sup)?title|legend|text|annotation|color(map|bar)"
    r"|[gs]et|gc[af]|tiledlayout|nexttile|heatmap|waitbar|save(as|fig)?|print|csvwrite|dlmwrite"
    r"|disp(lay)?|f?printf|fdisp|puts|fflush|warning|addpath"
)


def outline(file: str, text: str, functions: Collection[str]) -> Outline:
    """The outline's code has blanks for plots, prints and a script's own statements."""
    return _Statements(text, functions).outline()


class _Statements(Expressions):
    def __init__(self, text: str, functions: Collection[str]) -> None:
        super().__init__(text, tokens_of(text), functions)
        self._left_out: list[range] = []
        keywords = [each.text for each in self.tokens if each.kind == "keyword"]
        opened = sum(each in OPENERS or each == "function" for each in keywords)
        # Only where each function has its `end` can one stand inside another.
        self._nests = sum(each in CLOSERS for each in keywords) >= opened
        self._switch = "None"

    def outline(self) -> Outline:
        found = Outline("")
        self.skip_breaks()
        is_script = not self.sees("function")
        while self.next.kind != "end":
            start = self.next.span.start
            if self.sees("function"):
                found.definitions += self._definition()
            elif not self.accept(*CLOSERS, *MIDDLES):  # a stray one is left for Octave to report
                found.script += self.leniently(self._statement)
                if is_script:
                    self._left_out.append(range(start, self.next.span.start))
            self.skip_breaks()
        found.code = blanked(self.text, self._left_out)
        return found

    def _definition(self) -> list[Definition]:
        first, header = self.take(), []
        while self.next.kind not in ("break", "end") and self.last.text != ")":
            header.append(self.take())
        words = [each.text for each in header if each.kind == "name" or each.text in "=~"]
        equals = next((i for i, t in enumerate(header) if t.text == "=" and not t.depth), -1)
        results = [each.text for each in header[: max(equals, 0)] if each.kind == "name"]
        name, *named = [each for each in words if each != "="][len(results) :] or [""]
        parameters = [
            f"unused{i}" if n == "~" else n for i, n in enumerate(named) if n != "varargin"
        ]
        parameters = list(dict.fromkeys(parameters))
        outside, self.variables = self.variables, {*named, *results}
        body = self._block()
        self.accept(*CLOSERS)
        signature = with_defaults(parameters, defaults_in(body, parameters))
        body.append(statement_at(self.last.line, f"return {', '.join(map(python_name, results))}"))
        sketch = self.function(first, name or "_", signature, body)
        self.variables = outside
        span = range(first.span.start, self.last.span.stop)
        definition = Definition(name, tuple(parameters), tuple(results), sketch, span)
        return [definition] if name.isidentifier() else []

    def _block(self) -> list[ast.stmt]:
        found: list[ast.stmt] = []
        self.skip_breaks()
        while self.next.kind != "end" and not self.sees(*CLOSERS, *MIDDLES):
            if not self.sees("function"):
                found += self.leniently(self._statement)
            elif self._nests:
                found += [each.sketch for each in self._definition()]
            else:
                break
            self.skip_breaks()
        return found

    def _statement(self) -> list[ast.stmt]:
        first = self.next
        if first.kind != "keyword":
            return self._simple()
        if self.take().text in ("return", "break", "continue"):
            return []
        if first.text == "arguments":
            return self._declarations()
        branches = [(first.line, self._heading(first.text), self._block())]
        while self.sees(*MIDDLES):
            middle = self.take()
            branches.append((middle.line, self._heading(middle.text), []))
            if middle.text == "until":
                break
            branches[-1][2].extend(self._block())
        else:
            self.accept(*CLOSERS)
        node: list[ast.stmt] = []
        for line, heading, body in reversed(branches):
            node = (
                [statement_at(line, f"{heading}: pass", body=body, orelse=node)]
                if heading
                else body + node
            )
        return node

    def _heading(self, word: str) -> str:
        """The heading of the Python block, such as `if x`, or "" where none is needed."""
        if word in ("else", "otherwise", "try", "catch") or word.startswith("unwind"):
            return ""
        if word == "do":
            return "while True"
        loops = word.endswith("for")
        [node] = self.leniently(self._loop_range if loops else self._condition)
        if isinstance(node, ast.Assign):
            return f"for {ast.unparse(node.targets[0])} in {ast.unparse(node.value)}"
        if word == "switch":
            self._switch = ast.unparse(node)
        test = f"({self._switch}) == ({ast.unparse(node)})" if word == "case" else ast.unparse(node)
        return "" if word == "switch" else f"{'while' if word == 'while' or loops else 'if'} {test}"

    def _condition(self) -> list[ast.stmt]:
        return [statement_at(self.next.line, self.expression())]

    def _loop_range(self) -> list[ast.stmt]:
        bracketed, name = self.accept("("), self.take()
        self.variables.add(name.text)
        self.expect("=")
        node = statement_at(name.line, f"{python_name(name.text)} = {self.expression()}")
        if bracketed:
            self.expect(")")
        return [node]

    def _declarations(self) -> list[ast.stmt]:
        """MATLAB's `arguments` block, which Octave ignores. Its defaults become the stand-in's."""
        start, name, found = self.last.span.start, "_", []
        while self.next.kind != "end" and not (
            self.next.kind == "keyword" and self.accept(*CLOSERS)
        ):
            if self.last.kind == "break":
                name = python_name(self.next.text)
            if self.take().text == "=" and not self.last.depth:
                default = f"if not np.exist({name!r}): {name} = {self.expression()}"
                found.append(statement_at(self.last.line, default))
        self._left_out.append(range(start, self.last.span.stop))
        return found

    def _simple(self) -> list[ast.stmt]:
        first, start = self.next, self.at
        while self.next.kind not in ("break", "keyword", "end") and not self._assigns():
            self.take()
        assigns, before_sign, self.at = self._assigns(), self.tokens[start : self.at], start
        if not assigns:
            is_library = first.text not in self.variables and first.text not in self.functions
            if is_library and SILENT.fullmatch(first.text) and not before_sign[-1].depth:
                self.at += len(before_sign)
                self._left_out.append(range(first.span.start, self.last.span.stop))
                return []
            prefix = "raise " if first.text == "error" else ""
            return [statement_at(first.line, prefix + self.expression())]
        depth = int(first.text == "[")
        self.variables |= {t.text for t in before_sign if t.kind == "name" and t.depth == depth}
        target = self.operand().replace("(not ", "(")
        target = f"({target[1:-1]})" if depth else target
        if not self._assigns():
            raise Unfollowed
        return self.assignment(first.line, f"{target} {self.take().text} {self.expression()}")

    def _assigns(self) -> bool:
        return not self.next.depth and self.sees("=", "+=", "-=", "*=", "/=")
