#!/usr/bin/env bash
# Sets up this checkout on a desktop and starts the app, or its tests.
set -euo pipefail

usage() {
    cat <<EOF
Usage: deploy/try.sh [ARGUMENT...]        set up, then run clever-companion (with no screen: its demo)
       deploy/try.sh test [ARGUMENT...]   set up, then run pytest

Missing system libraries are installed with apt, and everything else goes into .venv.
PYTHON names the interpreter for a new .venv, and CLEVER_VENV another place for it.
EOF
}

CHECKOUT=$(cd "$(dirname "$0")/.." && pwd)
VENV=${CLEVER_VENV:-$CHECKOUT/.venv}
# shellcheck source-path=SCRIPTDIR source=packages.sh
source "$CHECKOUT/deploy/packages.sh"

say() { echo "== $*" >&2; }

fail() {
    echo "try.sh: $*" >&2
    exit 1
}

# Kivy has wheels for these versions, and building it from source needs far more than this script installs.
find_python() {
    local python
    for python in ${PYTHON:-python3 python3.13 python3.12 python3.11}; do
        if "$python" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    return 1
}

make_venv() {
    if "$VENV/bin/python" -c 'import pip' 2>/dev/null; then return; fi
    if "$VENV/bin/python" -m ensurepip >/dev/null 2>&1; then return; fi # uv makes venvs without pip
    local python
    command -v python3 >/dev/null || install_missing python3
    python=$(find_python) || fail "Python 3.11, 3.12 or 3.13 is needed. Install one, and name it in PYTHON"
    "$python" -c 'import ensurepip' 2>/dev/null || install_missing "${python##*/}-venv"
    "$python" -m venv --clear "$VENV"
}

# pip runs again only when pyproject.toml has changed, so that later starts need no network.
install_project() {
    local stamp=$VENV/installed$1.toml
    if cmp -s "$CHECKOUT/pyproject.toml" "$stamp"; then return; fi
    say "Installing the app into ${VENV#"$CHECKOUT/"}"
    (cd "$CHECKOUT" && "$VENV/bin/python" -m pip install --quiet --prefer-binary --editable ".${1:+[$1]}" >&2)
    cp "$CHECKOUT/pyproject.toml" "$stamp"
}

has_screen() {
    "$VENV/bin/python" -c 'import sys, hardware.screen; sys.exit(not hardware.screen.has_screen())'
}

case ${1:-} in
-h | --help) usage ;;
test)
    shift
    install_missing "${APP_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
    make_venv
    install_project test
    cd "$CHECKOUT"
    PATH=$VENV/bin:$PATH exec "$VENV/bin/python" -m pytest -n auto "$@"
    ;;
*)
    install_missing "${APP_PACKAGES[@]}"
    make_venv
    install_project ""
    if [[ ${1:--} == -* && ${1:-} != --version ]] && ! has_screen; then
        say "There is no screen, so the demo plays a whole game off-screen instead."
        set -- demo
    fi
    exec "$VENV/bin/clever-companion" "$@"
    ;;
esac
