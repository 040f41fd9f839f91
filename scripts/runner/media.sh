# shellcheck shell=bash disable=SC2154 # the variables are those of ovmf-run.sh
# How the image and its options reach the firmware, and how files come back.

# Prints the value of each use of an hvprobe option.
option_values() {
    local i
    for i in "${!options[@]}"; do
        case ${options[i],,} in
        "--$1") printf '%s\n' "${options[i + 1]:-}" ;;
        "--$1="*) printf '%s\n' "${options[i]#*=}" ;;
        esac
    done
}

has_option() {
    [[ -n $(option_values "$1") ]]
}

is_loadable_directly() {
    [[ -n $efi ]] || return 0
    [[ $security == plain ]] || return 1 # only for a disk does the firmware say that it refused
    [[ $arch != aa64 ]] || return 0
    # QEMU reads an x86 image as a Linux kernel, and refuses one whose "setup sectors" do not fit.
    local sectors
    sectors=$(od -An -tu1 -j497 -N1 "$efi" 2>/dev/null) || return 1
    (((${sectors:-0} ? sectors + 1 : 5) * 512 <= $(size_of "$efi")))
}

# An image that QEMU loads directly has no disk to read from or write to.
choose_medium() {
    medium=$boot
    if [[ $boot == direct ]]; then
        if [[ -n $share ]] || has_option config || has_option chain || ! is_loadable_directly; then
            medium=fat
        fi
    fi
    if [[ -z $share ]] && { has_option output || has_option capture; }; then
        [[ $medium != direct ]] || medium=fat
        echo "$program: the files that hvprobe writes are lost without --share DIR" >&2
    fi
}

quoted() {
    if [[ $1 == *\"* ]]; then printf "'%s'" "$1"; else printf '"%s"' "$1"; fi
}

# The runner's own options go after any words that stand for firmware junk, and before the user's.
command_line() {
    local word added=''
    for word in "${options[@]}"; do
        if [[ -z $added && $word == -* ]]; then
            added=yes
            printf '%s ' --mark --then shutdown
        fi
        if [[ -z $word || $word == *[[:space:]\"\']* ]]; then quoted "$word"; else printf %s "$word"; fi
        printf ' '
    done
    [[ -n $added ]] || printf '%s ' --mark --then shutdown
}

# The user's own file may be called hvprobe.conf too, so it gets a folder of its own.
setting() {
    local name=$1 value=$2
    [[ ${name,,} != --config || -z $(host_file "$value") ]] || value=user/${value##*/}
    echo "$name=$(quoted "$value")"
}

# Only a loader's arguments may start with dashes, and even they do not swallow a gate.
takes_value() {
    [[ $2 != --* || ($1 == --chain-args && $2 != --exp* && $2 != --check*) ]]
}

# A stray word gets a line of its own, in quotes, and so stays the mistake that it is.
config_file() {
    local i word
    for ((i = 0; i < ${#options[@]}; i++)); do
        word=${options[i]}
        if [[ $word == --*=* ]]; then
            setting "${word%%=*}" "${word#*=}"
        elif [[ $word != --* ]]; then
            quoted "$word" && echo
        elif ((i + 1 < ${#options[@]})) && takes_value "$word" "${options[i + 1]}"; then
            i=$((i + 1))
            setting "$word" "${options[i]}"
        else
            echo "$word"
        fi
    done
    echo mark
    has_option 'then' || echo 'then shutdown'
}

# Prints the file here that stands for one of the guest's, if there is one.
host_file() {
    local source
    for source in ${share:+"$share/$1"} "$1"; do
        [[ ! -f $source ]] || { printf %s "$source" && return; }
    done
}

# The values of --chain, and of the "chain" lines in the user's file.
loader_names() {
    option_values chain
    [[ ! -d $work/tree/user ]] || cat "$work/tree/user"/* | tr -d '\0\r\357\273\277\376\377' |
        sed -nE 's/^\s*(--)?chain[ =\t]+"?([^"#]*[^"# ]).*/\2/Ip'
}

stage_named_files() {
    local name source
    name=$(option_values config | tail -n 1)
    source=$(host_file "$name")
    [[ -z $source ]] || install -D -m 644 -- "$source" "$work/tree/user/${name##*/}"
    while IFS= read -r name; do
        name=${name//\\//}
        source=$(host_file "$name")
        [[ -n $source ]] || continue
        [[ /$name/ != */../* && ! -e $work/tree/$name ]] ||
            fail "the loader $name needs another name, or a path without \"..\""
        install -D -m 644 -- "$source" "$work/tree/$name"
    done < <(loader_names | sort -u)
}

stage_tree() {
    mkdir -p "$work/tree/$1"
    cp -- "$efi" "$work/tree/$1/$2"
    config_file >"$work/tree/$1/hvprobe.conf"
    stage_named_files
}

add_disk() {
    stage_tree EFI/BOOT "BOOT${arch^^}.EFI"
    "$scripts/make-image.sh" "$medium" "$work/tree" "$work/disk" || fail "could not make the disk"
    local drive
    drive="if=none,id=hvprobe,format=raw,file=$(escaped "$work/disk")"
    case $medium/$arch in
    fat/*) qemu+=(-drive "$drive" -device 'virtio-blk-pci,drive=hvprobe,bootindex=0') ;;
    usb/*) qemu+=(-drive "$drive" -device qemu-xhci -device 'usb-storage,drive=hvprobe,bootindex=0') ;;
    iso/aa64) qemu+=(-drive "$drive,media=cdrom" -device virtio-scsi-pci
        -device 'scsi-cd,drive=hvprobe,bootindex=0') ;;
    iso/*) qemu+=(-drive "$drive,media=cdrom" -device 'ide-cd,drive=hvprobe,bootindex=0') ;;
    esac
}

add_medium() {
    case $medium in
    direct) qemu+=(-kernel "$efi" -append "$(command_line)") ;;
    pxe)
        stage_tree . hvprobe.efi
        # Current edk2 loads no network stack without a source of random numbers.
        qemu+=(-netdev "user,id=pxe,restrict=on,tftp=$(escaped "$work/tree"),bootfile=hvprobe.efi"
            -device 'virtio-net-pci,netdev=pxe,bootindex=0,romfile=' -device virtio-rng-pci)
        ;;
    *) add_disk ;;
    esac
}

collect_shared_files() {
    local disk=disk path
    [[ $medium == fat || $medium == usb ]] || return 0
    [[ $medium == fat ]] || disk=disk@@1M
    mkdir "$work/after"
    (cd "$work" && LC_ALL=C.UTF-8 MTOOLS_SKIP_CHECK=1 mcopy -s -n -i "$disk" '::/*' after/) ||
        fail "could not read the disk back"
    # An earlier capture's files would mix two machines in one folder.
    while IFS= read -rd '' path; do
        rm -f -- "$share/${path%machine.txt}"{cpuid.txt,smbios.bin,acpi.txt,pci.txt,devicetree.dtb}
    done < <(find "$work/after" -name machine.txt -printf '%P\0')
    while IFS= read -rd '' path; do
        cmp -s "$work/after/$path" "$work/tree/$path" || [[ $path == NvVars ]] ||
            install -D -m 644 -- "$work/after/$path" "$share/$path" || fail "cannot write to $share"
    done < <(find "$work/after" -type f -printf '%P\0')
}
