#!/usr/bin/env bash
# Usage: scripts/fetch-edk2.sh
# Unpacks the distribution's source package of edk2 into build/lab/edk2, and builds edk2's own
# tools there. It needs no root, and changes none of apt's settings.
set -euo pipefail

folder=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/build/lab/edk2
[[ ! -d $folder ]] || exit 0
work=$(mktemp -d)
trap 'rm -rf "$work" "$folder.partial"' EXIT
cd "$work"

# The machine's sources of binary packages, as sources of source packages.
mkdir -p parts lists/partial cache/archives/partial
for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ ! -f $list ]] || sed -e '/^deb-src /d' -e 's/^deb /deb-src /' -e 's/^Types:.*/Types: deb-src/' \
        "$list" >"parts/${list##*/}"
done
apt=(apt-get -qq -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache"
    -o Dir::Etc::SourceParts="$work/parts" -o Dir::Etc::SourceList=/dev/null
    -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3)
echo "fetch-edk2.sh: fetching edk2 into build/lab/edk2" >&2
# A source that has no source packages must not stop the others.
"${apt[@]}" update </dev/null 2>/dev/null || true
"${apt[@]}" source --download-only edk2 </dev/null

mkdir -p "${folder%/*}"
rm -rf "$folder.partial"
dpkg-source --no-copy --no-check -q -x edk2_*.dsc "$folder.partial" >/dev/null
# Of the tools that are written in C, an application needs only GenFw.
make -s -C "$folder.partial/BaseTools/Source/C" APPLICATIONS=GenFw >"$work/log" 2>&1 ||
    { cat "$work/log" >&2 && exit 2; }
mv "$folder.partial" "$folder"
