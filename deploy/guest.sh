# shellcheck shell=bash
# What chroot.sh and boot.sh share: a Debian system in a folder, with this checkout in it.

CHECKOUT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

say() { echo "== $*"; }

fail() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# build_system ROOT SUITE ARCHITECTURE PACKAGES: makes a system, unless an earlier run has.
build_system() {
    [[ ! -e $1/.clever-chroot ]] || return 0
    [[ -z $(ls -A "$1" 2>/dev/null) ]] || fail "$1 is neither empty nor a system made by this script"
    if ! mmdebstrap --arch="$3" --variant=apt --include="ca-certificates,$4" --dpkgopt=force-unsafe-io "$2" "$1"; then
        fail "Debian could not be built. Delete $1 before you try again"
    fi
    touch "$1/.clever-chroot"
}

# inside ROOT COMMAND...: the mounts live in a namespace that ends with the command, so ROOT can be deleted safely.
inside() {
    cp -L /etc/hosts /etc/resolv.conf "$1/etc/"
    cp -L /etc/ssl/certs/ca-certificates.crt "$1/etc/host-certificates.crt"
    # shellcheck disable=SC2016
    unshare --mount --propagation private sh -ec '
        mount -t proc proc "$0/proc"
        exec chroot "$0" env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 \
            PIP_CERT=/etc/host-certificates.crt "$@"' "$@"
}

# install_checkout ROOT [OPTION...]: runs the real installer on the checkout as it is, committed or not.
install_checkout() {
    local root=$1
    shift
    rm -rf "$root/srv/checkout"
    mkdir -p "$root/srv/checkout"
    git -c safe.directory="$CHECKOUT" -C "$CHECKOUT" ls-files -z --cached --others --exclude-standard |
        tar -C "$CHECKOUT" --null --ignore-failed-read -cT - | tar -C "$root/srv/checkout" -x
    inside "$root" /srv/checkout/deploy/install.sh "$@"
    inside "$root" /srv/checkout/deploy/constraints/check.sh
}
