#!/bin/busybox sh
# shellcheck shell=sh
# All that the Linux baseline runs: ask, wait for the answer to leave the serial port, reset.
/bin/busybox mkdir -p /proc /sys
/bin/busybox mount -t proc proc /proc
/bin/busybox mount -t sysfs sys /sys
echo "systemd-detect-virt: $(/bin/systemd-detect-virt --vm)"
/bin/busybox stty onlcr
echo b >/proc/sysrq-trigger
