"""`python -m companion` is the `clever-companion` command."""

import sys

from companion.cli import main

sys.exit(main())
