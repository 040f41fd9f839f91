#!/bin/bash
# Unpack the distribution's Linux kernel, and on request Xen, into build/lab/ for the boot tests.
# Needs apt's package lists, but no root, and installs nothing.
# What is already there is kept: remove build/lab to get newer versions.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C PATH=$PATH:/usr/sbin:/sbin

lab=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/build/lab

die() {
    echo "fetch-lab.sh: $*" >&2
    exit 2
}

# first_known PACKAGE...: the first that apt can download. Debian and Ubuntu differ in names.
first_known() {
    local package
    for package; do
        if [[ $(apt-cache policy "$package") =~ Candidate:\ [0-9] ]]; then
            echo "$package"
            return
        fi
    done
    die "apt has no package $*; run 'apt-get update' on an amd64 Debian or Ubuntu"
}

# dependencies PATTERN PACKAGE...: the direct dependencies whose names match.
dependencies() {
    apt-cache depends --important "${@:2}" |
        awk -v pattern="$1" '$1 ~ /Depends:$/ && $2 ~ pattern { print $2 }'
}

# libraries PACKAGE...: every library that these need. The empty status file makes apt list the
# installed ones too. The C library is left out because it has to match this machine's loader.
libraries() {
    apt-get install --simulate --no-install-recommends -o Dir::State::status=/dev/null \
        -o Dir::Cache::pkgcache= "$@" |
        awk '$1 == "Inst" && $2 ~ /^z?lib/ && $2 != "libc6" { print $2 }'
}

# unpack FOLDER PACKAGE...
unpack() {
    local folder=$1 archive
    shift
    mkdir "$folder/archives"
    (cd "$folder/archives" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$@") ||
        die "the download failed; if apt's lists are old, run 'apt-get update'"
    for archive in "$folder"/archives/*.deb; do
        dpkg -x "$archive" "$folder"
    done
    rm -r "$folder/archives"
}

fetch_kernel() {
    local folder=$1 metapackage image modules
    metapackage=$(first_known linux-image-amd64 linux-image-generic)
    image=$(dependencies '^linux-image-[0-9]' "$metapackage")
    [[ $image ]] || die "$metapackage names no kernel"
    # Ubuntu ships the modules apart from the image.
    modules=$(dependencies '^linux-(modules|binary)-(extra-)?[0-9]' "$metapackage" "$image")
    # shellcheck disable=SC2086 # a list of package names
    unpack "$folder" "$image" $modules
    # depmod and modprobe look in lib/, but newer packages unpack into usr/lib/.
    [[ -e $folder/lib ]] || ln -s usr/lib "$folder/lib"
    depmod --basedir "$folder" "${image#linux-image-}"
}

fetch_xen() {
    local folder=$1 metapackage xen device_model direct needed
    metapackage=$(first_known xen-system-amd64)
    device_model=$(first_known qemu-system-xen qemu-system-x86-xen)
    xen=$(dependencies '^xen-(hypervisor|utils)-[0-9]' "$metapackage")
    # shellcheck disable=SC2086 # lists of package names
    {
        direct=$(dependencies '^lib' $xen)
        needed=$(libraries "$device_model" $direct)
        unpack "$folder" $xen "$device_model" $needed
    }
}

# provide PART: the folder gets its name only when it is complete, so a broken run leaves no trap.
provide() {
    local folder=$lab/$1
    [[ -d $folder ]] && return
    echo "fetch-lab.sh: fetching $1 into build/lab/$1" >&2
    rm -rf "$folder.partial"
    mkdir "$folder.partial"
    "fetch_$1" "$folder.partial"
    mv "$folder.partial" "$folder"
}

[[ $# -eq 0 || $* == xen ]] || die "usage: fetch-lab.sh [xen]"
for tool in apt-get dpkg depmod flock; do
    command -v "$tool" >/dev/null || die "$tool is missing; this needs Debian or Ubuntu, with kmod"
done

mkdir -p "$lab"
exec {lock}>"$lab/lock"
flock "$lock"
for part in kernel "$@"; do
    provide "$part"
done
