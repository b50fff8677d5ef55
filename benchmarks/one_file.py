"""Time `refpca grade` on one file, beside `python -c "import numpy"`.

python benchmarks/one_file.py [FILE]
"""

import compileall
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
RUNS = 21


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, check=False)
    # Status 1 with a report is a wrong PCA. With none, Python itself failed.
    answered = done.returncode == 0 or (done.returncode == 1 and done.stdout)
    if not answered or b"Traceback" in done.stderr:
        sys.exit(done.stderr.decode())
    return time.perf_counter() - start


def main() -> None:
    file = sys.argv[1] if sys.argv[1:] else str(ROOT / "tests/submissions/survey/a05.py")
    compileall.compile_dir(ROOT / "refpca", quiet=1)
    # Interleaved, so that a busy spell falls on both alike.
    pairs = [
        (seconds("-c", "import numpy"), seconds("-m", "refpca", "grade", "--no-fixes", file))
        for _ in range(RUNS)
    ]
    numpy, refpca = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"import numpy {numpy:.3f} s, refpca grade {refpca:.3f} s: {refpca / numpy:.1f} times")


if __name__ == "__main__":
    main()
