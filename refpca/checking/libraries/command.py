"""A PCA in any language: a command that reads a matrix and writes JSON."""

from collections.abc import Sequence

from refpca.checking.libraries.adapter import OUTPUTS, Adapter

# Source, and not a function of ours, so that a bug report's script runs without refpca.
_RUN = """\
import json, re, subprocess

class Refusal(ValueError):
    pass

def message(stderr):
    # The line that names the error, and not the stack before or after it.
    lines = re.sub(r"(?m)^(Error.*:) *\\n +", r"\\1 ", stderr).splitlines()
    said = [line for line in lines if re.match(r"(?i)(?=\\S).*(error|exception).*:.*\\w", line)]
    chained = "Traceback (most recent call last)" in stderr
    return said[-1 if chained else 0] if said else stderr.strip()

def run(X, k):
    rows = "".join(",".join(map(repr, row)) + "\\n" for row in X.astype(float).tolist())
    done = subprocess.run([*{words!r}, str(k)], input=rows, text=True, capture_output=True)
    if done.returncode:
        raise ChildProcessError(f"exit status {{done.returncode}}: {{message(done.stderr)}}")
    answer = json.loads(done.stdout)
    if "refused" in answer:
        raise Refusal(answer["refused"])
    return answer
"""
#: What the source above raises for a command that declares that it does not take an input.
REFUSAL = "Refusal"
#: What it raises for a command that has failed.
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
            if role != "count" and not role.startswith("new_") and "likelihood" not in role
        },
    )
