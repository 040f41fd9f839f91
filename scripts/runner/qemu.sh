# shellcheck shell=bash disable=SC2154 # the variables are those of ovmf-run.sh
# Running QEMU, and finding hvprobe's output in its serial log.

REFUSAL='(failed to load|LoadImage\(\)).*(Access Denied|Security Violation)'

# In a QEMU option, a comma in a path is written twice.
escaped() {
    printf %s "${1//,/,,}"
}

size_of() {
    stat -Lc %s -- "$1"
}

qemu_program() {
    if [[ $arch == aa64 ]]; then echo qemu-system-aarch64; else echo qemu-system-x86_64; fi
}

# The template of the user's own build is usually beside it.
template_for() {
    local name=${code##*/} guess
    for guess in "${name/CODE/VARS}" "${name/QEMU_EFI/QEMU_VARS}"; do
        [[ $guess != "$name" && -r ${code%"$name"}$guess ]] && echo "${code%"$name"}$guess" && return
    done
}

# An Arm machine's flash is 64 MiB, however small the build is.
copy_flash() {
    install -m 644 -- "$1" "$2" || fail "cannot write $2"
    [[ $arch != aa64 ]] || truncate -s '>64M' -- "$2"
}

# Without a platform key the firmware enforces nothing, and any image would pass.
require_keys() {
    [[ $security == plain ]] || head -c 4M -- "$1" | LC_ALL=C grep -caP 'P\x00K\x00\x00\x00' >/dev/null ||
        fail "--secure-boot needs a variable store with enrolled keys, and $2 has none"
}

add_firmware() {
    local found=() template
    mapfile -t found < <(find_firmware "$arch" "$security")
    if [[ -n $code ]]; then
        # The distribution's store suits only a build with the same flash layout.
        template=$(template_for) ||
            if ((${#found[@]})) && [[ $arch == aa64 || $(size_of "$code") == "$(size_of "${found[0]}")" ]]; then
                template=${found[1]}
            fi
    else
        ((${#found[@]})) || fail "found no $security $arch firmware; name yours with --code and --vars"
        code=${found[0]} template=${found[1]}
    fi
    # A whole image such as OVMF.fd, with its variable store in front, needs no second file.
    if [[ -z $vars && $arch != aa64 && $(od -An -tx4 -j16 -N4 "$code") == *fff12b8d ]]; then
        require_keys "$code" "$code"
        copy_flash "$code" "$work/firmware"
        qemu+=(-drive "if=pflash,format=raw,file=$(escaped "$work/firmware")")
        return
    fi
    if [[ $arch == aa64 ]] && (($(size_of "$code") < 64 << 20)); then
        copy_flash "$code" "$work/firmware"
        code=$work/firmware
    fi
    local store=${vars:-$work/vars}
    if [[ ! -s $store ]]; then
        [[ -n $template ]] || fail "found no variable store for $code; name one with --vars"
        copy_flash "$template" "$store"
    fi
    require_keys "$store" "${vars:-$template}"
    qemu+=(-drive "if=pflash,format=raw,readonly=on,file=$(escaped "$(readlink -f -- "$code")")"
        -drive "if=pflash,format=raw,file=$(escaped "$(readlink -f -- "$store")")")
}

add_machine() {
    qemu=("$(qemu_program)" -m 256 -nodefaults -nic none -display none -no-reboot
        -chardev "file,id=hvprobe-log,path=$(escaped "$work/serial")" -serial chardev:hvprobe-log)
    [[ " ${user_qemu[*]} " =~ \ -?-(accel|enable-kvm)\ |accel= ]] || qemu+=(-accel tcg)
    add_firmware
    if [[ $arch == aa64 ]]; then
        qemu+=(-M virt -cpu cortex-a57)
    elif [[ $security == secure || $code == *secboot* ]]; then
        qemu+=(-M 'q35,smm=on' -global 'driver=cfi.pflash01,property=secure,value=on')
    else
        qemu+=(-M q35)
    fi
}

# The serial log as plain lines. Arm firmware breaks long ones at column 80; this joins them.
console() {
    LC_ALL=C sed -E 's/\x1b\[[0-9;=?]*[A-Za-z]//g; s/\r+$//; s/.*\r//' "$work/serial" |
        LC_ALL=C awk -v wraps="$([[ $arch == aa64 ]] && echo 1)" '
            { printf "%s%s", $0, wraps && length($0) == 80 ? "" : "\n" }'
}

stop_qemu() {
    [[ -n $qemu_pid ]] || return 0
    kill "$qemu_pid" 2>/dev/null || true
    wait "$qemu_pid" 2>/dev/null || true
    qemu_pid=''
}

run_qemu() {
    : >"$work/serial"
    timeout --kill-after 5 "$timeout" "${qemu[@]}" "${user_qemu[@]}" </dev/null >"$work/qemu" 2>&1 &
    qemu_pid=$! qemu_status=0
    while kill -0 "$qemu_pid" 2>/dev/null; do
        if grep -aqE "hvprobe: status=[0-9]|$REFUSAL" "$work/serial"; then
            stop_qemu
            return
        fi
        sleep 0.1
    done
    wait "$qemu_pid" || qemu_status=$?
    qemu_pid=''
}

show_log_end() {
    echo "$program: $1. The serial log ends:"
    tail -n 20 "$work/console" | sed 's/^/    /'
    grep -v 'terminating on signal' "$work/qemu" || true
}

# Prints the report, sends messages and a loader's output to standard error, and exits with its status.
pass_on_output() {
    local status
    console >"$work/console"
    status=$(sed -nE 's/^hvprobe: status=([0-9])$/\1/p' "$work/console" | head -n 1)
    # A chained loader may power the machine off, and then hvprobe never gets to its last line.
    if [[ -z $status ]] && ((qemu_status == 0)); then
        status=$(sed -nE 's/^hvprobe: starting .* \(status=([0-9])\)$/\1/p' "$work/console" | head -n 1)
    fi
    awk '/^hvprobe: status=/ { exit }
         /hvprobe: begin$/ { inside = 1; next }
         /^hvprobe: starting / { chained = 1 }
         /^hvprobe: / || chained { print | "cat >&2"; next }
         inside' "$work/console"
    [[ -z $status ]] || exit "$status"
    if ((qemu_status == 124 || qemu_status == 137)); then
        show_log_end "the firmware did not finish within $timeout s" >&2
        exit 3
    elif grep -qE "$REFUSAL" "$work/console"; then
        show_log_end "Secure Boot refused the image, since no enrolled key signed it" >&2
    elif ((qemu_status != 0)); then
        cat "$work/qemu" >&2
        fail "QEMU failed with status $qemu_status"
    else
        show_log_end "the machine stopped before hvprobe finished" >&2
    fi
    exit 2
}
