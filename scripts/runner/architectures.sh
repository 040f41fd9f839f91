# shellcheck shell=bash
# Reads scripts/architectures.txt for the shell scripts.

architecture_rows() {
    grep '^[a-z]' "$(dirname -- "${BASH_SOURCE[0]}")/../architectures.txt"
}

# Prints their names, one a line.
architectures() {
    architecture_rows | cut -d ' ' -f 1
}

# Prints the architecture that a PE file is for, or nothing if it is none of ours.
architecture_of() {
    local header machine
    header=$(od -An -tu4 -j60 -N4 -- "$1" 2>/dev/null) || return 0
    machine=$(od -An -tx2 -j$((header + 4)) -N2 -- "$1" 2>/dev/null) || return 0
    architecture_rows | awk -v machine="${machine// /}" '$2 "" == machine { print $1 }'
}

# Prints the QEMU program for an architecture, and the arguments that choose its machine.
qemu_command_for() {
    local name command
    while read -r name _ _ _ command; do
        [[ $name != "$1" ]] || echo "$command"
    done < <(architecture_rows)
}
