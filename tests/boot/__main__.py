"""The boot test. deploy/boot.sh builds its disk, and then runs `python -m tests.boot [--full] DIR`."""

import argparse
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from companion.gallery.stage import Stage
from tests.boot import first_start, main_job


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--full", action="store_true")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    folder, began, passed = arguments.folder.resolve(), time.monotonic(), 0
    with tempfile.TemporaryDirectory() as data, closing(Stage(Path(data))) as twin:
        try:
            for part in (first_start, main_job) if arguments.full else (first_start,):
                for proven in part.checks(folder, twin):
                    passed += 1
                    print(f"ok  {time.monotonic() - began:4.0f} s  {proven}", flush=True)
        except (AssertionError, OSError) as error:
            print(f"FAILED: {error}\nSee failed.png, expected.png and the logs in {folder}")
            print(f"boot: {passed} passed, 1 failed")
            return 1
    print(f"boot: {passed} passed, 0 failed")
    return 0


sys.exit(main())
