# shellcheck shell=bash disable=SC2154 # the variables are those of ovmf-run.sh
# The virtual machine and its firmware, as QEMU's arguments.

# In a QEMU option, a comma in a path is written twice.
escaped() {
    printf %s "${1//,/,,}"
}

size_of() {
    stat -Lc %s -- "$1"
}

# The template of the user's own build is usually beside it.
template_for() {
    local name=${code##*/} guess
    for guess in "${name/CODE/VARS}" "${name/QEMU_EFI/QEMU_VARS}"; do
        [[ $guess != "$name" && -r ${code%"$name"}$guess ]] && echo "${code%"$name"}$guess" && return
    done
}

# Arm and RISC-V machines have flash of a fixed size, however small the build is. On x86 it is 0.
flash_size() {
    case $arch in
    aa64) echo $((64 << 20)) ;;
    riscv64) echo $((32 << 20)) ;;
    *) echo 0 ;;
    esac
}

copy_flash() {
    install -m 644 -- "$1" "$2" || fail "cannot write $2"
    truncate -s ">$(flash_size)" -- "$2"
}

# Without a platform key the firmware enforces nothing, and any image would pass.
require_keys() {
    [[ $security == plain ]] || head -c 4M -- "$1" | LC_ALL=C grep -caP 'P\x00K\x00\x00\x00' >/dev/null ||
        fail "--secure-boot needs a variable store with enrolled keys, and $2 has none"
}

# Sets `code` and `template`, from the user's options or else from the distribution's files.
choose_firmware() {
    local found=()
    mapfile -t found < <(find_firmware "$arch" "$security")
    template=''
    if [[ -z $code ]]; then
        ((${#found[@]})) || fail "found no $security $arch firmware; name yours with --code and --vars"
        code=${found[0]} template=${found[1]:-}
    elif ! template=$(template_for) && ((${#found[@]} == 2)); then
        # The distribution's store suits only a build with the same flash layout.
        if (($(flash_size) || $(size_of "$code") == $(size_of "${found[0]}"))); then
            template=${found[1]}
        fi
    fi
    firmware=edk2
    [[ $arch != riscv64 ]] || ! grep -qaE 'U-Boot 20[0-9]{2}\.' -- "$code" || firmware=u-boot
}

add_u_boot() {
    [[ -z $vars && $security == plain ]] ||
        fail "--vars and --secure-boot need edk2 firmware, and $code is U-Boot"
    qemu+=(-kernel "$code")
}

# A whole x86 image such as OVMF.fd has its variable store in front.
has_own_store() {
    (($(flash_size) == 0)) && [[ $(od -An -tx4 -j16 -N4 -- "$code") == *fff12b8d ]]
}

add_flash() {
    local image=$code store=${vars:-$work/vars}
    if [[ -z $vars ]] && has_own_store; then
        require_keys "$code" "$code"
        copy_flash "$code" "$work/firmware"
        qemu+=(-drive "if=pflash,format=raw,file=$(escaped "$work/firmware")")
        return
    fi
    if (($(size_of "$code") < $(flash_size))); then
        copy_flash "$code" "$work/firmware"
        image=$work/firmware
    fi
    if [[ ! -s $store ]]; then
        [[ -n $template ]] || fail "found no variable store for $code; name one with --vars"
        copy_flash "$template" "$store"
    fi
    require_keys "$store" "${vars:-$template}"
    qemu+=(-drive "if=pflash,format=raw,readonly=on,file=$(escaped "$(readlink -f -- "$image")")"
        -drive "if=pflash,format=raw,file=$(escaped "$(readlink -f -- "$store")")")
}

add_machine() {
    read -ra qemu < <(qemu_command_for "$arch")
    qemu+=(-m 256 -nodefaults -nic none -display none -no-reboot
        -chardev "file,id=hvprobe-log,path=$(escaped "$work/serial")" -serial chardev:hvprobe-log)
    [[ " ${user_qemu[*]} " =~ \ -?-(accel|enable-kvm)\ |accel= ]] || qemu+=(-accel tcg)
    choose_firmware
    if [[ $firmware == u-boot ]]; then add_u_boot; else add_flash; fi
    # x86 firmware that can enforce Secure Boot guards its variables with SMM.
    if [[ ${qemu[0]} == *x86_64 && ($security == secure || $code == *secboot*) ]]; then
        qemu+=(-M smm=on -global 'driver=cfi.pflash01,property=secure,value=on')
    fi
}
