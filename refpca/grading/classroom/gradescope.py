"""Build a Gradescope autograder. On Gradescope, `main` grades the one submission."""

import io
import json
import re
import sys
import zipfile
from contextlib import closing
from dataclasses import replace
from importlib.metadata import requires
from pathlib import Path, PurePosixPath
from typing import Any

from refpca.core.errors import InputError
from refpca.core.outputs import Outputs, write_whole
from refpca.core.package import PACKAGE
from refpca.engine.decide import Doubt
from refpca.engine.launch import Launcher
from refpca.grading.classroom.assignment import read_assignment, rules_from
from refpca.grading.classroom.intake import submissions_in
from refpca.grading.classroom.run import grade_all
from refpca.grading.course.checkup import require_calls_run, require_solution_passes
from refpca.grading.course.files import code_files
from refpca.grading.feedback.reveal import revealed, shown_fix
from refpca.grading.feedback.terminal import as_text
from refpca.grading.result import Result
from refpca.grading.rules import Rules
from refpca.languages.known import LANGUAGES

# Gradescope's smallest machine has 768 MB, for the grader and the submission together.
_MOST_MEMORY_MB = 384
_SCRIPTS = ("setup.sh", "run_autograder")


def build(assignment: Path, out: Path, *, force: bool = False) -> Rules:
    """Returns the rules that the autograder will grade by."""
    if out.suffix.lower() != ".zip":
        raise InputError(f"--out must name a .zip file, not {out}")
    outputs = Outputs("gradescope", out.parent, [out.name], force=force, inputs=[assignment])
    rules = rules_from(assignment)  # a bad assignment is better found here than on Gradescope
    data = [each.path for each in read_assignment(assignment).data]
    for path in data:
        if PurePosixPath(path).is_absolute() or ".." in PurePosixPath(path).parts:
            raise InputError(f"{path} must be in the assignment's folder, to go in the zip with it")
    with closing(Launcher()) as launcher:
        require_calls_run(rules, launcher.start)
        if rules.course:
            require_solution_passes(rules, rules.course, launcher.start)
    is_needed = rules.course and any(called.needs_solution for called in rules.course.calls)
    solution = rules.course.solution if rules.course and is_needed else None
    needs = [line for line in requires("refpca") or () if not re.search(r"\bextra\s*==", line)]
    named = [*rules.course.files, *(rules.course.solution or ())] if rules.course else []
    used = [each for each in LANGUAGES if any(n.lower().endswith(each.suffixes) for n in named)]
    files = {
        **({"apt.txt": " ".join(each.package for each in used).encode()} if used else {}),
        "assignment/assignment.toml": assignment.read_bytes(),
        **{f"assignment/{path}": (assignment.parent / path).read_bytes() for path in data},
        **{f"solution/{name}": content for name, content in (solution or {}).items()},
        "requirements.txt": "".join(f"{line}\n" for line in needs).encode(),
        **{name: (Path(__file__).with_name("templates") / name).read_bytes() for name in _SCRIPTS},
        **{
            f"refpca/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
            for path in sorted(PACKAGE.rglob("*"))
            if path.is_file() and "__pycache__" not in path.parts
        },
    }
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, even on Windows, or unzip would ignore the mode
            entry.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    outputs.write({out.name: zipped.getvalue()})
    return rules


def results_json(result: Result, rules: Rules) -> dict[str, Any]:
    """Gradescope has no blank grade, so a review scores 0 and says that it is not final."""
    shown = revealed(result, rules.reveal, shown_fix(rules, may_hand_in_again=True))
    text = as_text(shown)
    if result.score is None:
        text = (
            f"NOT GRADED YET: this needs a person to look at it. The 0 is a placeholder.\n\n{text}"
        )
    tests = [
        {
            "name": part.part,
            "score": round(part.score, 2),
            "max_score": round(part.max_score, 2),
            "status": "passed" if part.score == part.max_score else "failed",
            "visibility": "visible",
        }
        for part in shown.parts
    ]
    if shown != result:
        tests.append(
            {
                "name": "For staff: the full feedback",
                "status": "passed" if result.verdict == "correct" else "failed",
                "output": as_text(result, details=True),
                "output_format": "text",
                "visibility": "hidden",
            }
        )
    return {
        "score": result.score or 0.0,
        "output": text,
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests,
        "extra_data": {
            "verdict": result.verdict,
            "mistakes": [each.id for each in result.mistakes],
        },
    }


def main(root: Path) -> None:
    with closing(Launcher()) as launcher:
        assignment = root / "source/assignment/assignment.toml"
        rules = rules_from(assignment)
        if "memory_mb" not in read_assignment(assignment).limits.model_fields_set:
            rules = replace(rules, memory_mb=_MOST_MEMORY_MB)
        if rules.course and (solution := root / "source/solution").is_dir():
            rules = replace(rules, course=replace(rules.course, solution=code_files(solution)))
        try:
            submissions = submissions_in([root / "submission"], single=True)
            (result,) = grade_all(submissions, rules, launcher).results
        except InputError as error:
            result = Result.unchecked("submission", Doubt(str(error)), rules.points)
        print(launcher.isolation.warning or "Isolation is complete.")
    write_whole(root / "results/results.json", json.dumps(results_json(result, rules)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
