# shellcheck shell=bash disable=SC2154 # the variables are those of ovmf-run.sh
# Running QEMU, and finding hvprobe's output in its serial log.

REFUSAL='(failed to load|LoadImage\(\)).*(Access Denied|Security Violation)'

# In a QEMU option, a comma in a path is written twice.
escaped() {
    printf %s "${1//,/,,}"
}

qemu_program() {
    if [[ $arch == aa64 ]]; then echo qemu-system-aarch64; else echo qemu-system-x86_64; fi
}

# The template of the user's own build is usually beside it.
template_for() {
    local name=${code##*/}
    [[ $name == *CODE* && -r ${code%"$name"}${name/CODE/VARS} ]] &&
        echo "${code%"$name"}${name/CODE/VARS}"
}

add_firmware() {
    local found=() template
    mapfile -t found < <(find_firmware "$arch" "$security")
    if [[ -n $code ]]; then
        template=$(template_for) || template=${found[1]:-}
    else
        ((${#found[@]})) || fail "found no $security $arch firmware; name yours with --code and --vars"
        code=${found[0]} template=${found[1]}
    fi
    # A whole image such as OVMF.fd, with its variable store in front, needs no second file.
    if [[ -z $vars && $arch != aa64 && $(od -An -tx4 -j16 -N4 "$code") == *fff12b8d ]]; then
        install -m 644 -- "$code" "$work/firmware"
        qemu+=(-drive "if=pflash,format=raw,file=$(escaped "$work/firmware")")
        return
    fi
    vars=${vars:-$work/vars}
    if [[ ! -s $vars ]]; then
        [[ -n $template ]] || fail "found no variable store for $code; name one with --vars"
        install -m 644 -- "$template" "$vars" || fail "cannot write $vars"
    fi
    qemu+=(-drive "if=pflash,format=raw,readonly=on,file=$(escaped "$(readlink -f -- "$code")")"
        -drive "if=pflash,format=raw,file=$(escaped "$(readlink -f -- "$vars")")")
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

# Prints the report, sends hvprobe's messages to standard error, and exits with its status.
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
         /^hvprobe: / { print | "cat >&2"; next }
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
