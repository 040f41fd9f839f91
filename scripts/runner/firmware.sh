# shellcheck shell=bash
# Where Debian, Ubuntu, Fedora and Arch keep their UEFI firmware for QEMU.

firmware_root() {
    echo "${HVPROBE_FIRMWARE_ROOT:-/usr/share}"
}

# Usage: find_firmware ARCH KIND
# Prints the code and the variable template, a line each; U-Boot has no template. KIND is "plain",
# or "secure" for the build that trusts Debian's public test key. The first row that is there wins.
find_firmware() {
    local root arch kind code vars
    root=$(firmware_root)
    while read -r arch kind code vars; do
        if [[ $arch/$kind == "$1/$2" && -r $root/$code && -r $root/$vars ]]; then
            printf '%s\n' "$root/$code" ${vars:+"$root/$vars"}
            return
        fi
    done <<'TABLE'
x64  plain  OVMF/OVMF_CODE_4M.fd OVMF/OVMF_VARS_4M.fd
x64  plain  edk2/x64/OVMF_CODE.4m.fd edk2/x64/OVMF_VARS.4m.fd
x64  plain  edk2/ovmf/OVMF_CODE.fd edk2/ovmf/OVMF_VARS.fd
x64  plain  edk2/x64/OVMF_CODE.fd edk2/x64/OVMF_VARS.fd
x64  plain  OVMF/OVMF_CODE.fd OVMF/OVMF_VARS.fd
x64  secure OVMF/OVMF_CODE_4M.snakeoil.fd OVMF/OVMF_VARS_4M.snakeoil.fd
ia32 plain  OVMF/OVMF32_CODE_4M.fd OVMF/OVMF32_VARS_4M.fd
ia32 plain  OVMF/OVMF32_CODE_4M.secboot.fd OVMF/OVMF32_VARS_4M.fd
ia32 plain  edk2/ia32/OVMF_CODE.4m.fd edk2/ia32/OVMF_VARS.4m.fd
ia32 plain  edk2/ovmf-ia32/OVMF_CODE.fd edk2/ovmf-ia32/OVMF_VARS.fd
ia32 secure OVMF/OVMF32_CODE_4M.secboot.fd OVMF/OVMF_VARS_4M.snakeoil.fd
aa64 plain  AAVMF/AAVMF_CODE.no-secboot.fd AAVMF/AAVMF_VARS.fd
aa64 plain  AAVMF/AAVMF_CODE.fd AAVMF/AAVMF_VARS.fd
aa64 plain  edk2/aarch64/QEMU_EFI-pflash.raw edk2/aarch64/vars-template-pflash.raw
aa64 plain  edk2/aarch64/QEMU_CODE.fd edk2/aarch64/QEMU_VARS.fd
aa64 secure AAVMF/AAVMF_CODE.snakeoil.fd AAVMF/AAVMF_VARS.snakeoil.fd
riscv64 plain qemu-efi-riscv64/RISCV_VIRT_CODE.fd qemu-efi-riscv64/RISCV_VIRT_VARS.fd
riscv64 plain edk2/riscv/RISCV_VIRT_CODE.fd edk2/riscv/RISCV_VIRT_VARS.fd
riscv64 plain ../lib/u-boot/qemu-riscv64_smode/uboot.elf
TABLE
    return 1
}

# Prints the path of Debian's public test key, without ".key". Each firmware package has a copy.
find_test_key() {
    local key
    for key in "$(firmware_root)"/{ovmf,qemu-efi-aarch64}/PkKek-1-snakeoil; do
        [[ ! -r $key.key ]] || { echo "$key" && return; }
    done
    return 1
}

# Usage: sign_with_test_key IN OUT FOLDER
# Debian publishes the key's passphrase. The unlocked key is left in FOLDER.
sign_with_test_key() {
    local in=$1 out=$2 folder=$3 key
    key=$(find_test_key) &&
        openssl pkey -in "$key.key" -passin pass:snakeoil -out "$folder/test.key" &&
        sbsign --key "$folder/test.key" --cert "$key.pem" --output "$out" "$in" >/dev/null 2>&1
}
