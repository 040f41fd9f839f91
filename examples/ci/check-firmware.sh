#!/usr/bin/env bash
# Usage: check-firmware.sh [RUNNER-OPTION...]     for example: --code Build/FV/OVMF_CODE.fd
# Fails unless the firmware boots an application, and its tables alone show QEMU.
set -euo pipefail

runner=${HVPROBE_RUNNER:-hvprobe-ovmf-run}
"$runner" --timeout 120 --log serial.log "$@" -- --json \
    --disable cpuid,pci,storage --expect virtual --expect brand=qemu >report.json
