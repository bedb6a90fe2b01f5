"""`doctor`: checks the box, and says how to mend what fails."""

import argparse
import json
from dataclasses import asdict

from companion.commands.options import add_data_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add_data_option(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")


def run(arguments: argparse.Namespace) -> int:
    """Print the checks, and return 1 if any fails."""
    from companion.services.doctor import checks

    results = checks(arguments.data)
    if arguments.json:
        print(json.dumps({"checks": [asdict(check) for check in results]}))
    else:
        for check in results:
            detail = "".join(c if c.isprintable() else " " for c in check.detail)
            print(f"{'ok' if check.ok else 'FAIL':4}  {check.name:8}  {detail}")
    return 0 if all(check.ok for check in results) else 1
