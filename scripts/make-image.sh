#!/usr/bin/env bash
# Usage: scripts/make-image.sh fat|usb|iso FOLDER IMAGE [LEGACY-BOOT-CODE]
# Packs a folder into a bare FAT disk, a GPT disk of IMAGE_MIB (64), or a hybrid ISO, without root.
# A legacy BIOS runs LEGACY-BOOT-CODE from the last two.
#
# The same files always give the same image: its ids are derived from them, and every date in it is
# SOURCE_DATE_EPOCH.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
umask 022
export MTOOLS_SKIP_CHECK=1 TZ=UTC LC_ALL=C.UTF-8
export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-946684800} # 2000-01-01

kind=$1 folder=$2 image=$3 legacy_code=${4:-}
# mtools and xorriso read meaning into some file names, so they work on fixed ones.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints the paths under tree/, folders before their content; each ends with a NUL.
list_tree() {
    find tree -mindepth 1 "$@" -print0 | sort -z
}

# Prints a GUID that depends only on the files and on PURPOSE.
guid_for() {
    sha256sum <<<"$1 $digest" | sed -E 's/(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/\1-\2-4\3-8\4-\5/'
}

# make_fat FILE MIB [MFORMAT-OPTION...]
make_fat() {
    local path parent
    mformat -C -i "$1" -t "$2" -h 64 -s 32 -v HVPROBE -N "${digest:0:8}" "${@:3}" ::
    # One by one, since `mcopy -s` takes them in whatever order the file system lists them.
    while IFS= read -rd '' path; do
        parent=${path%/*}
        if [[ -d $path ]]; then
            mmd -i "$1" "::${path#tree}"
        else
            mcopy -m -i "$1" "$path" "::${parent#tree}/"
        fi
    done < <(list_tree)
}

make_usb() {
    local mib=${IMAGE_MIB:-64}
    ((mib >= content_mib + 40)) || mib=$((content_mib + 40)) # FAT32 needs 33 MiB
    truncate -s "${mib}M" image
    # A data partition, not an ESP: firmware boots either, but Windows hides an ESP.
    sgdisk --new "1:1M:+$((mib - 2))M" --typecode 1:0700 --change-name 1:hvprobe \
        --disk-guid "$(guid_for disk)" --partition-guid "1:$(guid_for partition)" image >/dev/null
    make_fat partition $((mib - 2)) -F -H 2048
    dd if=partition of=image bs=1M seek=1 conv=notrunc,sparse status=none
    [[ ! -f legacy.bin ]] || dd if=legacy.bin of=image conv=notrunc status=none
}

# GRUB reads this file when it loop-mounts the ISO. The firmware cannot see into GRUB's loop device,
# so hvprobe finds no hvprobe.conf there, and gets its pause as an option.
add_loopback_menu() {
    mkdir -p tree/boot/grub
    cat >tree/boot/grub/loopback.cfg <<'MENU'
set hvprobe_arch="$grub_cpu"
if [ "$grub_cpu" = x86_64 ]; then set hvprobe_arch=X64; fi
if [ "$grub_cpu" = i386 ]; then set hvprobe_arch=IA32; fi
if [ "$grub_cpu" = arm64 ]; then set hvprobe_arch=AA64; fi
if [ "$grub_cpu" = riscv64 ]; then set hvprobe_arch=RISCV64; fi
export hvprobe_arch
menuentry hvprobe {
    # chainloader needs a root that the firmware knows, and the loop device is not one.
    set hvprobe_root="$root"
    search --set=root --file "$iso_path"
    chainloader "($hvprobe_root)/EFI/BOOT/BOOT$hvprobe_arch.EFI" --pause 60
}
MENU
}

make_iso() {
    local legacy=()
    make_fat esp $((content_mib + 1))
    add_loopback_menu
    # A BIOS boots an ISO by its first El Torito entry from a CD, and by its MBR from a stick.
    if [[ -f legacy.bin ]]; then
        dd if=legacy.bin of=tree/boot/legacy.bin bs=2048 conv=sync status=none
        legacy=(-G legacy.bin -b boot/legacy.bin -no-emul-boot -boot-load-size 4 -eltorito-alt-boot)
    fi
    xorriso -report_about sorry -as mkisofs -quiet -o image -V HVPROBE -J -r \
        --set_all_file_dates "@$SOURCE_DATE_EPOCH" --gpt_disk_guid "$(guid_for iso)" \
        -append_partition 2 0xef esp -appended_part_as_gpt -partition_offset 16 "${legacy[@]}" \
        -e --interval:appended_partition_2:all:: -no-emul-boot tree 2>log || {
        cat log >&2
        return 1
    }
}

pack() {
    find tree -exec touch -d "@$SOURCE_DATE_EPOCH" {} +
    # Not by `du`, whose answer depends on the file system.
    content_mib=$(find tree -type f -printf '%s\n' |
        awk '{ bytes += $1 + 32768 } END { print int(bytes / 2 ^ 20) + 1 }')
    digest=$(list_tree -type f | xargs -0r sha256sum | sha256sum)
    case $kind in
    fat) make_fat image $((content_mib + 32)) ;;
    usb) make_usb ;;
    iso) make_iso ;;
    *)
        echo "make-image.sh: the kind must be fat, usb or iso, not \"$kind\"" >&2
        return 2
        ;;
    esac
}

cp -RL --no-preserve=mode -- "$folder" "$work/tree"
[[ -z $legacy_code ]] || cp -- "$legacy_code" "$work/legacy.bin"
(
    cd "$work"
    pack
)
cp --sparse=always "$work/image" "$image.part"
mv -- "$image.part" "$image"
