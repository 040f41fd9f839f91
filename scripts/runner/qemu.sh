# shellcheck shell=bash disable=SC2154,SC2034 # the variables are shared with ovmf-run.sh
# Running QEMU, and finding hvprobe's output in its serial log.

# How the builds of edk2 say that Secure Boot refused an image.
REFUSAL='(failed to load|LoadImage\(\)).*(Access Denied|Security Violation)'
REFUSAL+='|Secure boot image verification failed'

# The serial log as plain lines. edk2 for Arm and RISC-V breaks long ones at column 80; this joins them.
console() {
    LC_ALL=C sed -E 's/\x1b\[[0-9;=?]*[A-Za-z]//g; s/\r+$//; s/.*\r//' "$work/serial" |
        LC_ALL=C awk -v wraps="$([[ $firmware/$arch =~ edk2/(aa|riscv)64 ]] && echo 1)" '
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
    # No trap runs after SIGKILL, so the kernel is asked to end each process when its parent dies.
    setpriv --pdeathsig KILL timeout --kill-after 5 "$timeout" \
        setpriv --pdeathsig KILL "${qemu[@]}" "${user_qemu[@]}" </dev/null >"$work/qemu" 2>&1 &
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
    problem=$1
    echo "$program: $1. The serial log ends:"
    tail -n 20 "$work/console" | sed 's/^/    /'
    grep -v 'terminating on signal' "$work/qemu" || true
}

# Prints the report, and exits with hvprobe's status. Messages, and whatever a chained loader
# printed, go to standard error.
pass_on_output() {
    local status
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
