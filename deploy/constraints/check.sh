#!/usr/bin/env bash
# Fails if the installed app holds a library, or a version of one, that its constraints don't name.
set -euo pipefail

release=/opt/clever-companion/current
# shellcheck source=/dev/null
suite=$(source /etc/os-release && echo "$VERSION_CODENAME")

normalised() { tr '[:upper:]_' '[:lower:]-'; }

installed=$("$release/bin/python" -m pip freeze --local --exclude clever-companion | normalised)
if grep -vxFf <(normalised <"$release/deploy/constraints/$suite.txt") <<<"$installed"; then
    echo "check.sh: these are not pinned in deploy/constraints/$suite.txt" >&2
    exit 1
fi
