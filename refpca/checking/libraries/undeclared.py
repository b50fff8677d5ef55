"""An adapter for a function or class that declares nothing, found by the grader's reader."""

import ast
import inspect
from collections.abc import Mapping
from dataclasses import replace

from refpca.checking.libraries.adapter import OUTPUTS, Adapter
from refpca.checking.libraries.outline import Outline
from refpca.checking.libraries.target import AN_ADAPTER
from refpca.checking.outputs import DENSITY
from refpca.engine.decide import Doubt, Ledger
from refpca.engine.reading import MAIN_ROLES, Call, Output, Reading, renamed
from refpca.engine.replies import Crash
from refpca.engine.subject import Subject
from refpca.reader.behaviour import Root
from refpca.reader.declared import as_declared, roots_for
from refpca.reader.entries import Source
from refpca.reader.finding import Unanswered
from refpca.reader.functions import read_function
from refpca.reader.search import Reader
from refpca.reader.settings import ReadingSettings
from refpca.reader.source.program import Program
from refpca.spec.laws.answer import Role


def _reader(source: str, subject: Subject) -> Reader:
    """The source is only read, for its names. What runs is the object itself."""
    return Reader(Source(Program({"subject.py": source.encode()})), subject, ReadingSettings(), 0)


def read_callable(name: str, function: Outline, subject: Subject) -> Reading | Crash | None:
    reader = _reader(_source_of(name, function), subject)
    outcome = read_function(reader, reader.source.functions[0])
    return outcome.crash if isinstance(outcome, Unanswered) else outcome.reading


def read_estimator(fit: str, named: Mapping[Role, str], subject: Subject) -> Reading | Crash:
    """What has one of scikit-learn's names is judged as that, whatever it looks like."""
    reader = _reader("pass", subject)
    readable = (*MAIN_ROLES, "new_scores", "variances", "ratios", "mean")
    roots = roots_for({role: text for role, text in named.items() if role in readable})
    if "components" not in named:
        roots.append(Root("model", False))
    outcome = reader.attempt(Call("", fit, "count"), roots, reader.context("model", ""), named)
    if isinstance(outcome, Crash):
        return outcome
    found, texts = outcome.reading.outputs, named.values()
    outputs = [_as_named(output) for output in as_declared(outcome.reading, named)]
    outputs += [o for o in found if o.role not in named and o.expression not in texts]
    reading = replace(outcome.reading, ledger=Ledger())
    if reading.standardization.scaling != "none":
        # Nothing says whether its density is of the data or of the standardized data.
        outputs = [output for output in outputs if output.role not in DENSITY]
    return replace(reading, outputs=tuple(outputs))


def _as_named(output: Output) -> Output:
    """Its layout and divisor are its own choice. But a running sum is not the ratios, and
    `transform` must give k columns, so further ones are not cut off."""
    kind = output.kind if output.kind == "whitened" else "plain"
    full = output.full and output.role not in ("scores", "new_scores")
    return replace(output, kind=kind, full=full, cumulative=False, diagonal=False)


def adapter_from(reading: Reading, base: Adapter) -> Adapter | Doubt:
    """The reading as an adapter, or a doubt if no adapter can express its conventions."""
    call, scaling = reading.call, reading.standardization
    outputs = [output for output in reading.outputs if output.role in OUTPUTS]
    unusual = [f"its {o.role} are {o.kind}" for o in outputs if o.kind in ("loadings", "whitened")]
    unusual += [f"it takes its data as {call.form}"] * (call.form != "array")
    unusual += ["it scales by each feature's range"] * (scaling.scaling == "range")
    unusual += ["it is written for one size of data"] * bool(call.domain.d or call.domain.n)
    if scaling.scaling == "sd" and any(o.kind == "centered" for o in outputs):
        unusual.append("its reconstruction is of the standardized data")
    sized = any(o.role in MAIN_ROLES and not o.full for o in outputs)
    if call.request != "count" and (call.request != "own" or sized):
        unusual.append("it takes no count of components")
    if unusual or not outputs:
        return Doubt(next(iter(unusual), "none of its outputs is a PCA's"), AN_ADAPTER)

    def oriented(source: str) -> str:
        return renamed(source, X="X.T", Y="Y.T") if call.columns else source

    # Where every output ignores k, cutting them to k would hide that.
    cut = sized or call.request == "own"
    variances = reading.output("variances")
    return replace(
        base,
        fit=oriented(call.setup),
        outputs=dict(
            as_adapter_output(replace(o, expression=oriented(o.expression)), cut=cut)
            for o in outputs
        ),
        divisor=variances.divisor if variances and not _is_singular(variances) else "n-1",
        standardize=scaling.divisor if scaling.scaling == "sd" else None,
    )


def _is_singular(output: Output) -> bool:
    return output.kind == "roots" and output.divisor == "1"


def as_adapter_output(output: Output, *, cut: bool) -> tuple[Role, str]:
    """Its role, and an expression in an adapter's layout. `cut` keeps k of all components."""
    assert output.role != "scale"
    role, text = output.role, output.expression
    if output.diagonal:
        text = f"np.diag({text})"
    if output.cumulative:
        text = f"np.diff({text}, prepend=0)"
    if output.transposed:
        text = f"np.transpose({text})"
    if output.full and cut and role in ("components", "scores", "new_scores"):
        text = f"np.asarray({text})" + ("[:k]" if role == "components" else "[:, :k]")
    if _is_singular(output):
        return "singular_values", text
    changes = {
        "roots": "np.square({})",
        "percent": "np.divide({}, 100)",
        "centered": "{} + X.mean(axis=0)",
    }
    return role, changes.get(output.kind, "{}").format(text)


def _source_of(name: str, function: Outline) -> str:
    """Its definition under `name`, or else one with the same parameters that returns something."""
    try:
        node = ast.parse(function.source or "pass").body[0]
    except SyntaxError:
        node = ast.Pass()
    if isinstance(node, ast.FunctionDef) and node.name == function.name:
        node.name, node.decorator_list = name, []
        return ast.unparse(node)
    listed = [
        p.replace(default=p.empty if p.default is p.empty else None)
        for p in function.parameters.values()
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]
    signature = inspect.Signature(listed) if listed else "(X, k)"
    # The product says that it computes, so that its result is not taken for a stored answer.
    return f"def {name}{signature}:\n    return np.dot(_, _)"
