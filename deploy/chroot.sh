#!/usr/bin/env bash
# Tries the Pi's installer without a Pi, in an emulated 64-bit Arm Debian.
set -euo pipefail

usage() {
    cat <<EOF
Usage: sudo deploy/chroot.sh [--suite bookworm|trixie] [--no-demo] DIR [PHOTO...]

Builds an arm64 Debian in DIR unless it is there already, installs or upgrades to this checkout in it,
reads the photos and plays the demo. Needs the Debian packages mmdebstrap, qemu-user-static and arch-test.
EOF
}

fail() {
    echo "chroot.sh: $*" >&2
    exit 2
}

# Without systemd, as in a container, nothing has told the kernel about the emulator.
enable_emulation() {
    arch-test arm64 >/dev/null && return
    local table=/proc/sys/fs/binfmt_misc
    [[ -e $table/register ]] || mount -t binfmt_misc binfmt_misc "$table"
    cat /usr/lib/binfmt.d/qemu-aarch64.conf >"$table/register"
}

build() {
    [[ -z $(ls -A "$root" 2>/dev/null) ]] || fail "$root is neither empty nor a chroot made by this script"
    mmdebstrap --arch=arm64 --variant=apt --include=systemd,udev,ca-certificates \
        --dpkgopt=force-unsafe-io "$suite" "$root"
    touch "$root/.clever-chroot"
}

# The mounts live in a namespace that ends with the command, so DIR can be deleted safely afterwards.
inside() {
    # shellcheck disable=SC2016
    unshare --mount --propagation private sh -ec '
        mount -t proc proc "$0/proc"
        exec chroot "$0" env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 \
            PIP_CERT=/etc/host-certificates.crt "$@"' "$root" "$@"
}

copy_in() {
    cp -L /etc/hosts /etc/resolv.conf "$root/etc/"
    cp -L /etc/ssl/certs/ca-certificates.crt "$root/etc/host-certificates.crt"
    rm -rf "$root/srv/checkout" "$root/srv/photos"
    mkdir -p "$root/srv/checkout" "$root/srv/photos"
    git -C "$checkout" ls-files -z --cached --others --exclude-standard |
        tar -C "$checkout" --null --ignore-failed-read -cT - | tar -C "$root/srv/checkout" -x
    for photo in "$@"; do install -m 644 "$photo" "$root/srv/photos/"; done
}

as_player() {
    echo "== clever-companion $*"
    inside runuser -u clever -- env -C /tmp clever-companion "$@"
}

suite=bookworm demo=true
while [[ ${1:-} == -* ]]; do
    case $1 in
    --suite) suite=${2:?--suite needs a name} && shift ;;
    --no-demo) demo=false ;;
    -h | --help) usage && exit ;;
    *) fail "unknown option $1 (see --help)" ;;
    esac
    shift
done
(($#)) || fail "name a folder for the chroot (see --help)"
root=$(realpath -m "$1")
shift
checkout=$(realpath "$(dirname "$0")/..")
for photo in "$@"; do [[ -f $photo ]] || fail "$photo: no such file"; done
((EUID == 0)) || fail "run this with sudo"
for tool in mmdebstrap arch-test; do command -v $tool >/dev/null || fail "$tool is not installed (see --help)"; done

enable_emulation
[[ -e $root/.clever-chroot ]] || build
copy_in "$@"
inside /srv/checkout/deploy/install.sh
inside systemd-analyze verify clever-companion.service
for photo in "$@"; do as_player read "/srv/photos/$(basename "$photo")"; done
if $demo; then as_player demo --players 1 --seed 1; fi
