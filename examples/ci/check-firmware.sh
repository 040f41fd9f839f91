#!/usr/bin/env bash
# Usage: check-firmware.sh [RUNNER-OPTION...]     for example: --code Build/FV/OVMF_CODE.fd
# Fails unless the firmware boots an application, and its SMBIOS and ACPI tables each show QEMU.
# If there is a capture in known-good/, it also fails when this machine differs from that.
# It leaves report.json, junit.xml, serial.log and results/capture/ in the current folder.
set -euo pipefail

runner=${HVPROBE_RUNNER:-hvprobe-ovmf-run}
tool=${HVPROBE_TOOL:-hvprobe}

# A technique whose table is missing is neither detected nor clear, so its expectation fails.
"$runner" --log serial.log --junit junit.xml --share results "$@" -- \
    --json --capture capture --disable cpuid,pci,storage \
    --expect virtual --expect brand=qemu \
    --expect detected=smbios-system --expect detected=acpi-ids \
    --expect clear=smbios-cloud,acpi-cloud >report.json

if [[ -e known-good ]]; then
    "$tool" --from results/capture --compare known-good
else
    echo "To catch changes from now on, keep this capture: cp -r results/capture known-good" >&2
fi
