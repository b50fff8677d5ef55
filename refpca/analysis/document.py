"""`solve --json`, a stored format: keys may be added, and none may change its meaning."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from refpca.analysis.compare import Accuracy
from refpca.analysis.figures import written_rows
from refpca.analysis.solution import Solution

FORMAT = 1


def to_json(solution: Solution, accuracies: Sequence[Accuracy]) -> str:
    table, proved = solution.table, solution.proved
    document: dict[str, object] = {
        "format": FORMAT,
        "n_samples": len(table.values),
        "features": table.features,
        "solver": solution.solver,
        "standardized": solution.standardized,
        **vars(solution.figures),
        "components": [row.split(",") for row in written_rows(solution.figures.components)],
    }
    if solution.residual is not None:
        document["residual"] = repr(solution.residual)
    if proved:
        document |= {"digits": proved.digits, **vars(proved.radii)}
        document |= {"rank": proved.rank, "clusters": proved.clusters}
    if accuracies:
        document["comparison"] = list(map(asdict, accuracies))
    document |= {
        "label": table.label.name if table.label else None,
        "columns_left_out": [{"name": each.name, "reason": each.reason} for each in table.left_out],
        "lines_left_out": [
            {"line": line, "reason": reason}
            for line, reason in sorted(
                [*table.skipped, *((line, "incomplete") for line in table.dropped)]
            )
        ],
        "notes": table.notes,
        "warnings": solution.warnings,
    }
    fields = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    return "{" + ",\n".join(fields)[1:] + "}"
