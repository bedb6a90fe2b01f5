#!/usr/bin/env bash
# Boots the box without a Pi: the real installer and the real unit on Debian's kernel, under qemu.
set -euo pipefail

usage() {
    cat <<EOF
Usage: sudo deploy/boot.sh [--full] DIR

Builds a Debian system in DIR unless it is there already, installs this checkout in it, and boots it with no
network. It checks the picture before any input (DIR/first.png), and starts a game by touch (DIR/touched.png).

  --full   also play a throw through a webcam and a GPIO button, pull the plug, and try the watchdog,
           an unplugged webcam and Switch off

It needs an x86-64 Debian or Ubuntu and 7 GB in DIR, and installs the packages that it lacks.
EOF
}

# shellcheck source-path=SCRIPTDIR source=guest.sh
source "$(dirname "$0")/guest.sh"
# shellcheck source-path=SCRIPTDIR source=packages.sh
source "$CHECKOUT/deploy/packages.sh"

add_test_units() {
    local units=$root/etc/systemd/system
    echo "/dev/vda / ext4 defaults,noatime 0 1" >"$root/etc/fstab"
    install -m 644 "$CHECKOUT/tests/boot/guest/boot-test.service" "$units/"
    # Emulation on a busy machine is far slower than any Pi.
    mkdir -p "$units/clever-companion.service.d"
    printf '[Service]\nTimeoutStartSec=600\n' >"$units/clever-companion.service.d/emulated.conf"
    inside "$root" systemctl --quiet enable boot-test.service
}

# The compilers go into a copy, so that they cannot make up for a package that the installer forgot.
add_pi_parts() {
    if [[ ! -d $dir/tools ]]; then
        rm -rf "$dir/tools.new"
        cp -a "$root" "$dir/tools.new"
        mv "$dir/tools.new" "$dir/tools"
    fi
    rm -rf "$dir/tools/srv/parts"
    cp -r "$CHECKOUT/tests/boot/parts" "$dir/tools/srv/parts"
    inside "$dir/tools" /srv/parts/build.sh /srv/built
    cp -r "$dir/tools/srv/built" "$root/opt/pi-parts"
}

full=false
while [[ ${1:-} == -* ]]; do
    case $1 in
    --full) full=true ;;
    -h | --help) usage && exit ;;
    *) fail "unknown option $1 (see --help)" ;;
    esac
    shift
done
(($# == 1)) || fail "name one folder for the system and its pictures (see --help)"
((EUID == 0)) || fail "run this with sudo"
[[ $(uname -m) == x86_64 ]] || fail "this needs an x86-64 computer"
umask 022
dir=$(realpath -m "$1")
root=$dir/root
[[ $dir/ != "$CHECKOUT"/* ]] || git -C "$CHECKOUT" check-ignore -q "$dir/" ||
    fail "the checkout is copied into $dir, so choose a folder outside it, or in its build/"
mkdir -p "$dir" || fail "$dir cannot be made"

install_missing "${BOOT_PACKAGES[@]}"
export CLEVER_VENV=${CLEVER_VENV:-$dir/venv}
"$CHECKOUT/deploy/try.sh" --version
build_system "$root" trixie amd64 systemd,systemd-sysv,udev,dbus,kmod,linux-image-amd64,e2fsprogs
rm -rf "$root/opt/pi-parts" "$dir/disk.img" "$dir"/*.png
install_checkout "$root" --any-cpu
add_test_units
options=()
if $full; then
    add_pi_parts
    options=(--full)
fi
mke2fs -q -t ext4 -d "$root" "$dir/disk.img" 4G
cd "$CHECKOUT"
exec "$CLEVER_VENV/bin/python" -m tests.boot "${options[@]}" "$dir"
