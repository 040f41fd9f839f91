#!/usr/bin/env bash
# Usage: scripts/make-image.sh fat|usb|iso FOLDER IMAGE
# Packs a folder into a bare FAT disk, a GPT disk of IMAGE_MIB (64), or a hybrid ISO. No root.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
export MTOOLS_SKIP_CHECK=1

kind=$1 folder=$2 image=$3
# mtools and xorriso read meaning into some file names, so they work on fixed ones.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -RL -- "$folder" "$work/tree"
content_mib=$(du -sm --apparent-size "$work/tree" | cut -f1)

# make_fat FILE MIB [MFORMAT-OPTION...]
make_fat() {
    mformat -C -i "$1" -t "$2" -h 64 -s 32 -v HVPROBE "${@:3}" ::
    mcopy -s -m -i "$1" tree/* ::/
}

pack() {
    case $kind in
    fat) make_fat image $((content_mib + 32)) ;;
    usb)
        local mib=${IMAGE_MIB:-64}
        ((mib >= content_mib + 40)) || mib=$((content_mib + 40)) # FAT32 needs 33 MiB
        truncate -s "${mib}M" image
        # A data partition, not an ESP: firmware boots either, but Windows hides an ESP.
        sgdisk --new "1:1M:+$((mib - 2))M" --typecode 1:0700 --change-name 1:hvprobe \
            image >/dev/null
        make_fat partition $((mib - 2)) -F -H 2048
        dd if=partition of=image bs=1M seek=1 conv=notrunc,sparse status=none
        ;;
    iso)
        make_fat esp $((content_mib + 1))
        xorriso -report_about sorry -as mkisofs -quiet -o image -V HVPROBE -J -r \
            -append_partition 2 0xef esp -appended_part_as_gpt -partition_offset 16 \
            -e --interval:appended_partition_2:all:: -no-emul-boot tree 2>log || {
            cat log >&2
            return 1
        }
        ;;
    *)
        echo "make-image.sh: the kind must be fat, usb or iso, not \"$kind\"" >&2
        return 2
        ;;
    esac
}

(
    cd "$work"
    pack
)
cp --sparse=always "$work/image" "$image.part"
mv -- "$image.part" "$image"
