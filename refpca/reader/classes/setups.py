"""Ways to construct a class and fit it, the likeliest first."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from refpca.reader.binding import Binding, data_bindings, likeliest_binding
from refpca.reader.classes.layout import Layout
from refpca.reader.functions import spelled
from refpca.reader.source.facts import last_name, returned, walk

_MOST_EACH = 8


def setups(layout: Layout) -> Iterator[tuple[str, list[Binding]]]:
    """Statements that leave the object in `fitted`, and the bindings that they use."""
    fit, constructor = layout.fit, layout.constructor
    if fit and fit.decorated("classmethod"):  # it is the constructor
        for binding in data_bindings(fit, fit.parameters)[:_MOST_EACH]:
            yield f"fitted = result = {layout.name}.{fit.name}({binding.text()})", [binding]
        return
    making = data_bindings(constructor, layout.constructor_parameters)[:_MOST_EACH]
    fitting = data_bindings(fit, fit.parameters)[:_MOST_EACH] if fit else [Binding((), (), 0)]
    pairs = [_one_sense_of_k(*pair) for pair in product(making, fitting) if _gets_data(*pair)]
    pairs.sort(key=lambda pair: pair[0].guesses + pair[1].guesses)
    for made, fitted in pairs:
        again = made.taking("X") and fitted.taking("X")
        unlikely = made.guesses + fitted.guesses > pairs[0][0].guesses + pairs[0][1].guesses
        guesses = int(unlikely or bool(again and not again.meaning))
        bound = [replace(made, guesses=guesses), replace(fitted, guesses=guesses)]
        for arguments in spelled(made, constructor) if constructor else [made.text()]:
            creation = f"fitted = {layout.name}({arguments})"
            if fit is None:
                yield creation, bound
                continue
            for line in (f"result = {fit.callee}({text})" for text in spelled(fitted, fit)):
                both = layout.fit_transform
                if both and both is not fit and not (both.reaches(fit) or both.work.decomposes):
                    # It goes on from the fit, instead of fitting.
                    after = f"result = {both.callee}({likeliest_binding(both).text()})"
                    yield f"{creation}\n{line}\n{after}", [*bound, likeliest_binding(both)]
                if layout.steps:
                    lines = {m: f"{m.callee}({likeliest_binding(m).text()})" for m in layout.steps}
                    in_turn = sorted((lines | {fit: line}).items(), key=lambda p: p[0].node.lineno)
                    setup = "\n".join([creation, *(text for _, text in in_turn)])
                    yield setup, [*bound, *map(likeliest_binding, layout.steps)]
                yield f"{creation}\n{'fitted = ' * _returns_another(layout)}{line}", bound


def _returns_another(layout: Layout) -> bool:
    """Whether fitting makes a new object of the class, and leaves this one as it was."""
    fit = layout.fit
    if fit is None or not returned(fit.node):
        return False
    copies = any(
        isinstance(node, ast.Call)
        and last_name(node.func) in ("copy", "deepcopy", "replace", "type")
        and [last_name(each) for each in node.args[:1]] == ["self"]
        for node in walk(fit.node)
    )
    return copies or any(last_name(getattr(v, "func", v)) == layout.name for v in fit.returns)


def _gets_data(made: Binding, fitted: Binding) -> bool:
    return bool({"X", "FILE"} & {*made.arguments, *fitted.arguments})


def _one_sense_of_k(made: Binding, fitted: Binding) -> tuple[Binding, Binding]:
    """When one takes a count and the other a fraction, the count is passed."""
    first, second = made.taking("k"), fitted.taking("k")
    if not (first and second) or (first.meaning == "fraction") == (second.meaning == "fraction"):
        return made, fitted
    if first.meaning == "fraction":
        return made.without_optional_k(), fitted
    return made, fitted.without_optional_k()
