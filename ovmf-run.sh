#!/usr/bin/env bash
# Boots hvprobe.efi under QEMU with real UEFI firmware, and passes on its output and status.
set -euo pipefail

usage() {
    cat <<USAGE
Usage: $program [OPTION]... [-- HVPROBE-OPTION...]
Boots hvprobe.efi under QEMU. Only hvprobe's own report goes to standard output.

  --arch x64|ia32|aa64       the firmware and image to use (x64)
  --boot direct|usb|iso|pxe  how the firmware finds the image (direct)
  --secure-boot              enforce Secure Boot, with Debian's public test key
  --qemu 'ARGS'              further QEMU arguments, quoted as in a shell
  --timeout SECONDS          give up after this long (120)
  --efi FILE                 boot this image, as it is
  --code FILE                your own firmware build
  --vars FILE                a variable store that is kept; made if it is missing
  --log FILE                 keep the whole serial log
  --share DIR                receives the files that hvprobe writes

Status: 0 done; 1 a check or expectation was not met; 2 bad usage or input, or a
delivery failed; 3 the firmware did not finish in time.
USAGE
}

fail() {
    echo "$program: $*" >&2
    exit 2
}

# Splits as a shell would, without running anything.
add_qemu_arguments() {
    local word
    xargs true <<<"$1" 2>/dev/null || fail "--qemu has a quote that is not closed: $1"
    while IFS= read -rd '' word; do
        user_qemu+=("$word")
    done < <(xargs -r printf '%s\0' <<<"$1")
}

reject_argument() {
    local known
    for known in arch boot secure-boot qemu timeout efi code vars log share; do
        [[ ${1#"${1%%[a-z]*}"} == "${known:0:3}"* ]] &&
            fail "unknown option \"$1\"; did you mean \"--$known\"?"
    done
    fail "unknown option \"$1\"; hvprobe's own options go after \"--\" (see --help)"
}

parse_arguments() {
    while (($#)); do
        case $1 in
        --) options=("${@:2}") && return ;;
        -h | --help) usage && exit ;;
        --secure-boot) security=secure && shift && continue ;;
        --arch=* | --boot=* | --qemu=* | --timeout=* | --efi=* | --code=* | --vars=* | --log=* | \
            --share=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
        --arch | --boot | --qemu | --timeout | --efi | --code | --vars | --log | --share) ;;
        *) reject_argument "$1" ;;
        esac
        [[ $# -gt 1 && $2 != -- && (-n $2 || $1 == --qemu) ]] || fail "$1 needs a value"
        if [[ $1 == --qemu ]]; then add_qemu_arguments "$2"; else printf -v "${1#--}" %s "$2"; fi
        shift 2
    done
}

check_arguments() {
    local file
    [[ $arch =~ ^(x64|ia32|aa64)$ ]] || fail "--arch must be x64, ia32 or aa64, not \"$arch\""
    [[ $boot =~ ^(direct|usb|iso|pxe)$ ]] ||
        fail "--boot must be direct, usb, iso or pxe, not \"$boot\""
    [[ $timeout =~ ^[0-9]*\.?[0-9]+$ && $timeout =~ [1-9] ]] ||
        fail "--timeout needs a number of seconds, not \"$timeout\""
    (($(printf '%s ' "${options[@]}" | wc -c) < 16000)) || fail "the options are too long (limit 16 KiB)"
    for file in "$efi" "$code"; do
        [[ -z $file || (-f $file && -r $file) ]] || fail "cannot read $file"
    done
    [[ -z $share ]] || mkdir -p -- "$share" || fail "cannot make the folder $share"
    [[ -z $log ]] || : >"$log" || fail "cannot write $log"
}

install_tools() {
    local groups=("run-$arch")
    [[ -n $efi || -z $checkout ]] || groups+=(efi)
    [[ $medium == direct || $medium == pxe ]] || groups+=(disk "$medium")
    [[ $security == plain ]] || groups+=(sign)
    # With the user's own firmware, the distribution's is not needed.
    [[ -z $code ]] || ! command -v "$(qemu_program)" >/dev/null || groups=("${groups[@]:1}")
    "$scripts/setup.sh" "${groups[@]}"
}

find_image() {
    [[ -z $efi ]] || return 0
    if [[ -n $checkout ]]; then
        # One at a time, so that runs which start together do not link over each other.
        MAKEFLAGS='' MAKELEVEL=0 flock "$checkout/Makefile" make -s -C "$checkout" efi \
            ARCH="$arch" BUILD=build >&2 ||
            fail "the build failed"
        efi=$checkout/build/$arch/hvprobe.efi
    else
        efi=$home/../lib/hvprobe/$arch/hvprobe.efi
        [[ -r $efi ]] || fail "cannot read $efi"
    fi
    if [[ $security == secure ]]; then
        sign_with_test_key "$efi" "$work/signed.efi" "$work" || fail "could not sign $efi"
        efi=$work/signed.efi
    fi
}

# shellcheck disable=SC2317 # the trap calls it
clean_up() {
    stop_qemu
    [[ -z $log || ! -f $work/serial ]] || cat "$work/serial" >"$log"
    rm -rf "$work"
}

program=${0##*/}
home=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
checkout=$home scripts=$home/scripts
[[ -f $scripts/runner/qemu.sh ]] || checkout='' scripts=$home/../share/hvprobe/scripts
# shellcheck source=scripts/runner/firmware.sh
source "$scripts/runner/firmware.sh"
# shellcheck source=scripts/runner/media.sh
source "$scripts/runner/media.sh"
# shellcheck source=scripts/runner/qemu.sh
source "$scripts/runner/qemu.sh"

arch=x64 boot=direct security=plain timeout=120 efi='' code='' vars='' log='' share=''
options=() user_qemu=() qemu=() qemu_pid=''
parse_arguments "$@"
check_arguments
choose_medium
install_tools

work=$(mktemp -d "${TMPDIR:-/tmp}/hvprobe.XXXXXX") || fail "cannot make a temporary folder"
trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 141' PIPE
trap 'exit 143' TERM
find_image
add_machine
add_medium
run_qemu
[[ -z $share ]] || collect_shared_files
pass_on_output
