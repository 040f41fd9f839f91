#!/usr/bin/env bash
# Usage: scripts/make-dist.sh BUILD VERSION
# Run from the top of the source, with everything built. Fills BUILD/dist with a release.
set -euo pipefail
umask 022

# shellcheck source=scripts/runner/architectures.sh
source scripts/runner/architectures.sh

build=$1 version=$2
name=hvprobe-$version
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
out=$work/dist

fail() {
    echo "make dist: $*" >&2
    exit 2
}

# Only listed files ship, so a signing key that lies in the folder never does.
list_sources() {
    if [[ -e .git ]]; then
        [[ -z $(git status --porcelain) ]] ||
            echo "make dist: some changes are not committed; untracked files are left out" >&2
        git -c core.quotePath=false ls-files | grep -vxFf <(git ls-files --deleted && echo MANIFEST)
    else
        cat MANIFEST
    fi
}

source_date() {
    if [[ -e .git ]]; then git log -1 --format=%ct; else stat -c %Y MANIFEST; fi
}

# Makes FOLDER.tar.xz, with no trace of who packed it or when.
pack() {
    tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX \
        --mtime="@$SOURCE_DATE_EPOCH" -cJf "$out/$1.tar.xz" "$1"
}

add_source() {
    mkdir "$work/$name"
    list_sources >"$work/$name/MANIFEST"
    xargs -d '\n' cp -P --parents -t "$work/$name" -- <"$work/$name/MANIFEST"
    pack "$name"
}

add_binaries() {
    local arch tree
    tree=$name-linux-$(uname -m)
    DESTDIR=$work/root PREFIX=/usr/local scripts/install.sh install "$build" "$version" >/dev/null
    mv "$work/root/usr/local" "$work/$tree"
    pack "$tree"
    for arch in $(architectures); do
        install -m 644 "$build/$arch/hvprobe.efi" "$out/$name-$arch.efi"
    done
    install -m 755 -s "$build/static/host/hvprobe" "$out/$name-static-$(uname -m)"
    install -m 644 "$build/windows/hvprobe.exe" "$out/$name-x64.exe"
}

add_edk2_package() {
    scripts/stage-edk2.sh "$work/$name-edk2/HvprobePkg" >/dev/null
    pack "$name-edk2"
}

add_images() {
    xz -1 <"$build/hvprobe.img" >"$out/$name.img.xz"
    install -m 644 "$build/hvprobe.iso" "$out/$name.iso"
}

add_package() {
    if command -v dpkg-deb >/dev/null; then
        scripts/make-deb.sh "$build" "$version" "$out"
    else
        echo "make dist: there is no dpkg-deb here, so the Debian package is left out" >&2
    fi
}

[[ -e .git || -f MANIFEST ]] || fail "this is neither a git checkout nor an unpacked release"
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(source_date)}
export SOURCE_DATE_EPOCH
mkdir "$out"
add_source
add_binaries
add_edk2_package
add_images
add_package
(cd "$out" && sha256sum hvprobe* >SHA256SUMS)
rm -rf -- "$build/dist"
mv -- "$out" "$build/dist"
printf 'built %s\n' "$build"/dist/*
