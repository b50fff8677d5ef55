"""Lines of assignment.toml for the instructor to copy."""

import json

from refpca.grading.result import Result
from refpca.grading.rules import Rules


def toml_value(value: object) -> str:
    """TOML writes strings, numbers, truth values and lists as JSON does."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)


def setting_lines(setting: str, value: object, source: str | None = None) -> str:
    """With a `source`, a reading is set for that student alone."""
    table, _, key = setting.rpartition(".")
    if source is not None and table == "reading":
        table = f"students.{toml_value(source)}"
    # TOML refuses a second heading of the same name, and `refpca init` writes most of them.
    if not table:
        return f"{key} = {toml_value(value)}  # above the first heading"
    remark = "" if table.startswith("students.") else "  # if the file has this heading, use that"
    return f"[{table}]{remark}\n{key} = {toml_value(value)}"


def settling(result: Result, rules: Rules, *, for_all: bool = False) -> str | None:
    """The setting that decides a review, with the likeliest value or else an example."""
    reading = next(iter(result.readings), None)
    call = reading.call if reading and "=" in reading.call else "scores, W, values = pca(X, k)"
    values: dict[str, object] = {
        "reading.entry": reading.label if reading and reading.label.isidentifier() else "pca",
        "reading.call": call,
        "reading.input_centered": True,
        "reading.whitened": True,
        "reading.features": 4,
        "limits.seconds": min(3 * rules.seconds, 3600),
        "limits.memory_mb": 2 * rules.memory_mb,
    }
    if rules.course:
        values |= {"size_is_fixed": True, "helpers": []}
    source = None if for_all else result.source
    if result.setting == "reading.outputs":
        first = call.splitlines()[-1].partition("=")[0].split(",")[0].strip()
        if reading and call == reading.call and "scores" in reading.outputs:
            first = reading.outputs["scores"].partition(" (")[0]
        outputs = f"outputs = {{ scores = {toml_value(first)} }}  # or components, variances, ..."
        return f"{setting_lines('reading.call', call, source)}\n{outputs}"
    if result.setting is None or result.setting not in values:
        return None
    return setting_lines(result.setting, values[result.setting], source)
