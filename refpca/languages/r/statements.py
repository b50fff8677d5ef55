"""Sketch an R file's statements and functions."""

import ast
import re
from collections.abc import Collection

from refpca.languages.language import Definition, Outline
from refpca.languages.r.expressions import Expressions
from refpca.languages.r.tokens import code_in_markdown, tokens_of
from refpca.languages.sketch import Token, python_name, statement_at, with_defaults

#: Functions that only draw, show, save or wait.
SILENT = re.compile(
    r"(bi|bar|box|mat|scree|q|gg|corr|auto|s\.?)?plot(\.new|3d|_ly)?|scatterplot3d|points|lines|abline"
    r"|text|mtext|arrows|segments|legend|axis|title|par|layout|grid(\.arrange)?|pairs|image|heatmap"
    r"|polygon|symbols|curve|persp|contour|png|pdf|jpeg|dev\.\w+|[xX]11|windows|quartz|View|cat|message"
    r"|writeLines|write\.\w+|save(RDS)?|kable|install\.packages|setwd|source|Sys\.sleep|browser"
    r"|(geom|stat|theme|coord|facet|fviz)_\w+|scale_(x|y|fill|colou?r|shape|size)_\w+|theme|aes|labs"
    r"|[xy](lab|lim)|gg(title|save|arrange)|annotate|guides"
)
_ASSIGNS = ("<-", "=", "<<-")
# On a matrix these go entry by entry, or fail, so the data is meant to be a data frame.
_BY_COLUMN = (
    r"\b([slv]apply|map\w*|names|is\.data\.frame)\(\s*{0}\s*[,)]|(?<![\w.$]){0}(\$|\[\[|\s*%>%)"
)
_AS_FLAG = r"\b(is\.logical|isTRUE|isFALSE)\({0}\)|(?<![\w.$]){0}\s*[=!]=\s*(TRUE|FALSE|T|F)\b"


def outline(file: str, text: str, functions: Collection[str]) -> Outline:
    code = code_in_markdown(text) if file.lower().endswith((".rmd", ".qmd")) else text
    return _Statements(code, functions).outline()


class _Statements(Expressions):
    def __init__(self, text: str, functions: Collection[str]) -> None:
        super().__init__(text, tokens_of(text), functions)

    def outline(self) -> Outline:
        found = Outline(self.text)
        while self.next.kind != "end":
            if self._defines():
                found.definitions.append(self._definition())
            elif not self.accept("\n", ";"):
                found.script += self.leniently(self.statement)
        return found

    def _defines(self) -> bool:
        ahead = [each.text for each in self.tokens[self.at : self.at + 5] if each.kind != "break"]
        is_named = self.next.kind in ("name", "text") and len(ahead) > 2
        return is_named and ahead[1] in _ASSIGNS and ahead[2] in ("function", "\\")

    def _definition(self) -> Definition:
        first, _ = self.take(), self.take()
        self.skip_breaks()
        return self._function(first, first.text.strip("'\""))

    def _function(self, first: Token, name: str) -> Definition:
        self.take()
        outside, self.variables = self.variables, set(self.variables if first.depth else ())
        defaults = self._parameters()
        self.variables |= defaults.keys()
        self.skip_breaks()
        body = _returning(self.leniently(self.statement))
        span = range(first.span.start, self.last.span.stop)
        code = re.sub("#.*", "", self.text[span.start : span.stop])
        for each in re.findall(r"\bmissing\(([\w.]+)\)(?!\)[\s{]*stop)", code):
            defaults |= {each: "None"} if defaults.get(each) == "" else {}
        # R's required parameters may follow optional ones, and all are passed by name.
        names = sorted(defaults, key=lambda each: bool(defaults[each]))
        signature = with_defaults(names, {key: each for key, each in defaults.items() if each})
        body.insert(0, statement_at(first.line, "pd"))  # so that a data frame is tried as well
        sketch = self.function(first, name, signature, body)
        for each, parameter in zip(names[:1], sketch.args.args, strict=False):
            if re.search(_BY_COLUMN.format(re.escape(each)), code):
                parameter.annotation = ast.copy_location(ast.Constant("DataFrame"), parameter)
        for each, parameter in zip(names, sketch.args.args, strict=True):
            if re.search(_AS_FLAG.format(re.escape(each)), code):
                parameter.annotation = ast.copy_location(ast.Name("bool", ast.Load()), parameter)
        self.variables = outside
        return Definition(name, tuple(names), ("result",), sketch, span)

    def _parameters(self) -> dict[str, str]:
        """Each with its default: empty if it has none, and "None" unless it is a constant."""
        opener, groups = self.take(), [list[Token]()]
        while self.next.kind != "end" and self.take().depth > opener.depth:
            if self.last.text == "," and self.last.depth == opener.depth + 1:
                groups.append([])
            else:
                groups[-1].append(self.last)
        named = (
            each for each in groups if each and each[0].kind == "name" and each[0].text != "..."
        )
        return {name.text: self._constant(rest[1:]) if rest else "" for name, *rest in named}

    def _constant(self, tokens: list[Token]) -> str:
        if len(tokens) > 3:
            return "None"
        inner = _Statements(" ".join(each.text for each in tokens), ())
        [node] = inner.leniently(lambda: [statement_at(1, inner.expression())])
        return (
            ast.unparse(node) if isinstance(getattr(node, "value", None), ast.Constant) else "None"
        )

    def statement(self) -> list[ast.stmt]:
        first = self.next
        if self._defines():
            self.variables.add(first.text)
            return [self._definition().sketch]
        if self.sees("function", "\\"):
            return [self._function(first, "_").sketch]
        if self.accept("{"):
            found: list[ast.stmt] = []
            while self.next.kind != "end" and not self.accept("}"):
                found += [] if self.accept("\n", ";") else self.leniently(self.statement)
            return found
        return self._compound() if first.kind == "keyword" else self._simple()

    def _compound(self) -> list[ast.stmt]:
        first, heading = self.take(), "while True"
        if first.text != "repeat":
            self.expect("(")
            heading = first.text
            if first.text == "for":
                self.variables.add(self.next.text)
                heading += f" {python_name(self.take().text)} {self.take().text}"
            heading += f" {self.expression()}"
            self.expect(")")
        self.skip_breaks()
        body, after = self.leniently(self.statement), self.at
        self.skip_breaks()
        if first.text == "if" and self.accept("else"):
            self.skip_breaks()
            orelse = self.leniently(self.statement)
        else:
            orelse, self.at = [], after
        return [statement_at(first.line, f"{heading}: pass", body=body, orelse=orelse)]

    def _simple(self) -> list[ast.stmt]:
        first = self.next
        is_call = self.tokens[self.at + (first.kind != "end")].text == "("
        if first.kind == "name" and self.tokens[self.at + 1].text in _ASSIGNS:
            self.variables.add(first.text)
        source = self.expression()
        if self.accept("->", "->>"):
            self.variables.add(self.next.text)
            source = f"{self.operand()} = {source}"
        elif self.accept(*_ASSIGNS):
            self.skip_breaks()
            value = self.expression()
            while self.accept(*_ASSIGNS):
                value = self.expression()
            if is_call:  # as in names(x) <- labels, which changes none of its numbers
                return [statement_at(first.line, f"({source}, {value})")]
            source = f"{source} = {value}"
        elif is_call and first.text not in self.functions:
            if SILENT.fullmatch(first.text):
                return []
            source = re.sub(
                r"^np\.return_", "return ", re.sub(r"^(?=np\.stop\()", "raise ", source)
            )
        return self.assignment(first.line, source)


def _returning(body: list[ast.stmt]) -> list[ast.stmt]:
    """A function gives the value of its last statement."""
    match body[-1] if body else None:
        case ast.Expr(value) as last:
            body[-1] = ast.copy_location(ast.Return(value), last)
        case ast.Assign([target]) as last:
            body.append(statement_at(last.lineno, f"return {ast.unparse(target)}"))
        case ast.If() as last:
            last.body, last.orelse = _returning(last.body), _returning(last.orelse)
    return body
