#!/usr/bin/env bash
# Usage: scripts/setup.sh GROUP...
# Installs the missing packages of those groups of packages.txt. On a terminal it asks first, and
# without one it goes ahead. Where it cannot install, or with HVPROBE_NO_INSTALL=1, it names the
# packages and exits 2.
set -euo pipefail

here=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
# shellcheck source=scripts/runner/firmware.sh
source "$here/runner/firmware.sh"
PATH=$PATH:/usr/sbin:/sbin
exec >&2

is_present() {
    local probe=$1 pattern patterns
    case $probe in
    firmware:*) find_firmware "${probe#*:}" plain >/dev/null ;;
    python:*)
        "${PYTHON:-/usr/bin/python3}" -c 'import importlib.util as i, sys
sys.exit(not i.find_spec(sys.argv[1]))' "${probe#*:}" 2>/dev/null
        ;;
    /*)
        IFS='|' read -ra patterns <<<"$probe"
        for pattern in "${patterns[@]}"; do
            compgen -G "$pattern" >/dev/null && return
        done
        return 1
        ;;
    *) command -v "$probe" >/dev/null ;;
    esac
}

# Whether apt has the package. Before apt's lists are first fetched, it may have any.
is_offered() {
    local offers
    offers=$(apt-cache madison "$1" bash 2>/dev/null) || return 1
    [[ -z $offers ]] || grep -q "^ *$1 " <<<"$offers"
}

# has_group GROUPS WANTED...
has_group() {
    local wanted
    for wanted in "${@:2}"; do
        [[ ,$1, != *,"$wanted",* ]] || return 0
    done
    return 1
}

find_missing() {
    local package groups probe
    missing=()
    while read -r package groups probe; do
        [[ -z $package || $package == \#* ]] && continue
        if has_group "$groups" "$@"; then
            is_present "$probe" || missing+=("$package")
        elif has_group "$groups" "${@/%/?}" && [[ ${HVPROBE_NO_INSTALL:-0} == 0 ]]; then
            is_present "$probe" || ! is_offered "$package" || missing+=("$package")
        fi
    done <"$here/packages.txt"
}

stop() {
    echo "hvprobe: $1. Install these packages (Debian's names), then run the command again:"
    echo "    ${missing[*]}"
    exit 2
}

install_missing() {
    local as_root=() answer
    [[ ${HVPROBE_NO_INSTALL:-0} == 0 ]] || stop "HVPROBE_NO_INSTALL is set"
    command -v apt-get >/dev/null || stop "this is not Debian or Ubuntu"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || stop "installing needs root, and there is no sudo"
        as_root=(sudo)
    fi
    echo "hvprobe: will install with apt-get: ${missing[*]}"
    if [[ -t 0 && -t 2 ]]; then
        read -rp "Go ahead? [Y/n] " answer || answer=n
        [[ ${answer:-y} == [Yy]* ]] || stop "nothing was installed"
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
        -o DPkg::Lock::Timeout=300)
    # One broken source must not stop an install that the others can serve.
    "${apt[@]}" update </dev/null || true
    find_missing "$@" # the fresh lists may lack an optional package
    ((${#missing[@]})) || return 0
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >/dev/null ||
        stop "apt-get failed"
}

find_missing "$@"
((${#missing[@]})) || exit 0
# Runs that start together take turns, and the later ones find the work done.
exec 9<"$here/packages.txt"
flock 9
find_missing "$@"
((${#missing[@]} == 0)) || install_missing "$@"
