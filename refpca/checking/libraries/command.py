"""A PCA in any language: a command that reads a matrix and writes JSON."""

from collections.abc import Sequence

from refpca.checking.libraries.adapter import OUTPUTS, Adapter

# Source, and not a function of ours, so that a bug report's script runs without refpca.
_RUN = """\
import json, subprocess

def run(X, k):
    rows = "".join(",".join(map(repr, row)) + "\\n" for row in X.astype(float).tolist())
    done = subprocess.run([*{words!r}, str(k)], input=rows, text=True, capture_output=True)
    if done.returncode:
        raise ChildProcessError(f"exit status {{done.returncode}}: {{done.stderr[-300:]}}")
    answer = json.loads(done.stdout)
    if "refused" in answer:
        raise ValueError(answer["refused"])
    return answer
"""
#: Errors that the source above raises for a command that has failed, and not refused.
ERRORS = ("ChildProcessError", "JSONDecodeError")


def command_adapter(words: Sequence[str]) -> Adapter:
    """With every output that a command may give. A probe shows which this one does."""
    return Adapter(
        name=" ".join(words),
        imports=_RUN.format(words=list(words)),
        fit="answer = run(X, k)",
        outputs={
            role: f"np.array(answer[{role!r}], dtype=float)"
            for role in OUTPUTS
            if role not in ("new_scores", "count")
        },
    )
