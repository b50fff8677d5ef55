"""Whatever an archive or an assignment holds, it is read or it is clearly refused."""

import io
import json
import re
import warnings
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given

from refpca import InputError
from refpca.grading.classroom.archives import MAX_FILE_BYTES
from refpca.grading.classroom.assignment import rules_from
from refpca.grading.classroom.intake import submissions_in
from refpca.spec.cases.classroom import Domain, suite
from tests.fuzzing import NUMBERS, RANDOMS, TEXTS, spoiled_bytes
from tests.support import ROOT

PIECES = [
    "ana", "Ana Li_7_assignsubmission_file_", "_assignsubmission_onlinetext", "ana_12_34_", "_LATE",
    "anon_a1_", "_5_text.html", "/", "/", "\\", "..", ".py", ".py", ".ipynb", ".zip", " (1)", "-1",
    "__MACOSX", "class", "\n", "李", "٣", "\0", "9" * 5000, "-1" * 30000, "_1" * 30000,
]  # fmt: skip
FIELDS = [
    "file_size", "compress_size", "header_offset", "CRC", "flag_bits", "compress_type",
    "extract_version",
]  # fmt: skip


def archive(rng, depth=0):
    buffer = io.BytesIO()
    with warnings.catch_warnings(), zipfile.ZipFile(buffer, "w") as written:
        warnings.simplefilter("ignore")  # of a name that is used twice
        for _ in range(rng.randint(0, 4)):
            pieces = PIECES if rng.randint(0, 9) == 0 else PIECES[:-3]
            name = "".join(rng.choice(pieces) for _ in range(rng.randint(1, 3)))[:60000]
            name += rng.choice(["", "/", ".py", ".py", ".zip"])
            inner = (
                archive(rng, depth + 1) if name.endswith(".zip") and depth < 3 else b"x = 1\n" * 9
            )
            info = zipfile.ZipInfo(f"{rng.choice(['', '', 'class/'])}{name}".lstrip("\0") or "a")
            written.writestr(info, inner, rng.choice([0, 8, 8, 8, 12]), compresslevel=1)
            if rng.randint(0, 5) == 0:
                field = rng.choice(FIELDS)
                large = [2**26, 2**32, 2**63, 2**64 - 1] * (field in FIELDS[:3])
                setattr(info, field, rng.choice([0, 1, 8, 32, 64, 99, *large]))
    return spoiled_bytes(rng, buffer.getvalue()) if rng.randint(0, 2) == 0 else buffer.getvalue()


def fuzz_archive(rng, folder):
    (folder / "class.zip").write_bytes(archive(rng))
    with suppress(InputError):
        for each in submissions_in([folder / "class.zip"], single=rng.randint(0, 3) == 0):
            assert each.source.encode()
            with suppress(InputError):
                assert sum(map(len, each.code_files().values())) <= MAX_FILE_BYTES


TEMPLATE = (ROOT / "refpca/grading/classroom/templates/assignment.toml").read_text(encoding="utf-8")
LINES = re.findall(r"(?m)^(?:# )?(\w+ = [^#\n]*|\[.*\])", TEMPLATE)
LINES += ["header = 1", "first_line = 1", "last_line = 5", "separator = ','", "columns = []"]
MEASUREMENTS = "a,b,c\n1,2,3\n4,6,5\n9,7,8\n0,3,1\n"
WORDS = [*TEXTS, "a", "1-99999999999", "hex", "idna", "undefined", "/", "return", "x = 1", "'\\d'"]
WORDS += [
    "-" * 9000 + "1",
    "1" + "+1" * 9000,
    "(" * 300,
    "1 is 1",
    "assignment.toml",
    "a.npy",
    "a.xlsx",
]
VALUES = [*map(str, NUMBERS), "9" * 5000, "0x" + "f" * 5000, "true", "1979-05-27", "[" * 2000]
VALUES += [json.dumps(word) for word in WORDS]


def fuzz_assignment(rng, folder):
    lines = list(LINES)
    for _ in range(rng.randint(1, 3)):
        at, value = rng.randrange(len(lines)), rng.choice(VALUES)
        key, other = lines[at].partition(" = ")[0], rng.choice(LINES)
        forms = [value] * 4 + [f"[{value}]", f"{{scores = {value}}}", f"{{{value} = 1}}"]
        lines[at] = rng.choice([*(f"{key} = {form}" for form in forms), "", other, f"{value} = 1"])
    text = "\n".join(lines).encode()
    (folder / "assignment.toml").write_bytes(
        spoiled_bytes(rng, text) if rng.randint(0, 7) == 0 else text
    )
    (folder / "measurements.csv").write_text(MEASUREMENTS)
    with suppress(InputError):
        rules = rules_from(folder / "assignment.toml")
        assert rules.points * sum(rules.weights.values()) < float("inf")
        assert rules.seed == 0 or suite(rules.seed, Domain()).ordinary
        for expression in rules.reading.outputs.values():
            compile(expression, "", "eval")


def test_the_assignment_is_read_until_it_is_spoiled(tmp_path):
    (tmp_path / "assignment.toml").write_text("\n".join(LINES), encoding="utf-8")
    (tmp_path / "measurements.csv").write_text(MEASUREMENTS)
    assert rules_from(tmp_path / "assignment.toml").own_cases[0].X.shape == (4, 3)


@pytest.mark.parametrize("fuzz", [fuzz_archive, fuzz_assignment])
@given(rng=RANDOMS)
def test_a_spoiled_file_is_read_or_is_refused(fuzz, tmp_path_factory, rng):
    fuzz(rng, tmp_path_factory.mktemp("fuzzed"))
