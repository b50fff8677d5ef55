"""The students' pages, named so that Canvas's or Moodle's bulk upload hands each to its owner."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from refpca.grading.classroom.submission import Submission


def upload_name(submission: Submission) -> str | None:
    """None if the platform takes no feedback file for this submission."""
    student = submission.student
    if not (student and student.id):
        return None
    if student.platform == "moodle":
        # It splits the name at underscores, into name, id, the plugin's two words and the file.
        name = student.name.replace("_", " ").lstrip(".~")
        return f"{name}_{student.id}_assignsubmission_file_feedback.html"
    # Canvas takes the first two all-digit pieces for the student and a file that they uploaded.
    uploads = [(each.is_code, each.upload) for each in submission.members if each.upload]
    if student.platform != "canvas" or not uploads:
        return None
    name = re.sub(r"^(?=[0-9]+$)", "s", student.name.replace("_", ""))
    return f"{name}_{student.id}_{max(uploads)[1]}_feedback.html"


def feedback_zip(pages: Mapping[str, Path]) -> bytes:
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for name, page in pages.items():
            entry = zipfile.ZipInfo(name)  # undated, so that the same pages give the same zip
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, page.read_bytes(), zipfile.ZIP_DEFLATED)
    return zipped.getvalue()
