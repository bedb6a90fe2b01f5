"""The `ms` that `read --profile --expect` prints, beside the baseline's: `python -m benchmarks.read_command`.

Each throw awaits other dice, so each gets a process of its own, and every reading is a first one.
The baseline is timed right after it, on the same core, and warm.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.reader import SHARED, load_baseline, trays

# isort: split
import cv2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED, help="the folder with trays/ and examples/")
    shared = parser.parse_args().shared
    baseline = load_baseline(shared / "examples" / "blob_baseline.py")
    if baseline is None or not (shared / "trays").is_dir():
        print(f"skipped: {shared} lacks the trays or the baseline")
        return
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder) / "profile.json"
        for case in trays(shared / "trays"):
            if case.trouble or case.reader.profile is None:
                continue
            case.reader.profile.save(profile)
            command = [sys.executable, "-m", "companion", "read", str(shared / "trays" / case.name), "--json"]
            command += ["--profile", str(profile), "--expect", ",".join(str(name) for name, _ in case.dice)]
            ours.append(json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["ms"])
            baseline(case.picture)
            start = time.perf_counter()
            baseline(case.picture)
            theirs.append(1000 * (time.perf_counter() - start))
    print(f"median of {len(ours)} throws: {median(ours):.1f} ms; the baseline: {median(theirs):.1f} ms")
    print(f"our time is {median(ours) / median(theirs):.2f}× that")


if __name__ == "__main__":
    main()
