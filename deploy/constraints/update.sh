#!/usr/bin/env bash
# Pins every library that the installer takes from PyPI to its newest version. Needs uv (pip install uv).
set -euo pipefail
cd "$(dirname "$0")"

# pin SUITE PYTHON GLIBC NUMPY: the last three are that system's own.
pin() {
    local pins
    pins=$(printf '%s\n' "numpy==$4" hatchling | uv pip compile ../../pyproject.toml - --quiet \
        --python-version "$2" --python-platform "aarch64-manylinux_$3" --only-binary :all: \
        --no-emit-package numpy --no-annotate --no-header)
    {
        echo "# The versions that the installer takes on ${1^}. Made by update.sh. numpy is the system's, $4."
        echo "$pins"
    } >"$1.txt"
}

pin bookworm 3.11 2_36 1.24.2
pin trixie 3.13 2_40 2.2.4
