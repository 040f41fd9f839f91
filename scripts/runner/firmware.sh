# shellcheck shell=bash
# Where Debian, Ubuntu, Fedora and Arch keep their UEFI firmware for QEMU.

# Prints the code and the variable template, a line each. KIND is "plain", or "secure" for the
# build that trusts Debian's public test key.
find_firmware() {
    local arch=$1 kind=$2 share=${HVPROBE_FIRMWARE_ROOT:-/usr/share} row_arch row_kind code vars
    while read -r row_arch row_kind code vars; do
        if [[ $row_arch/$row_kind == "$arch/$kind" && -r $share/$code && -r $share/$vars ]]; then
            printf '%s\n' "$share/$code" "$share/$vars"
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
TABLE
    return 1
}

# Signs IN to OUT with the test key, whose passphrase Debian publishes. FOLDER takes the key.
sign_with_test_key() {
    local in=$1 out=$2 folder=$3 key=/usr/share/ovmf/PkKek-1-snakeoil
    openssl pkey -in "$key.key" -passin pass:snakeoil -out "$folder/test.key" &&
        sbsign --key "$folder/test.key" --cert "$key.pem" --output "$out" "$in" >/dev/null 2>&1
}
