"""What a CI job needs of ovmf-run.sh: --junit, the example, and an end to QEMU come what may."""
import os
import select
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from support import paths, vm


def cases(path):
    """For each test case, None if it passed, or else its kind of fault and the message."""
    suite = ElementTree.parse(path).getroot()
    for attribute, tag in [("tests", "testcase"), ("failures", "failure"), ("errors", "error"),
                           ("skipped", "skipped")]:
        assert int(suite.get(attribute)) == len(list(suite.iter(tag)))
    return {case.get("name"): (case[0].tag, case[0].get("message")) if len(case) else None
            for case in suite.iter("testcase")}


def run_example(folder, *arguments):
    return subprocess.run(
        [paths.ROOT / "examples/ci/check-firmware.sh", "--arch", "aa64", *arguments], cwd=folder,
        text=True, capture_output=True, stdin=subprocess.DEVNULL,
        env={**os.environ, "HVPROBE_RUNNER": paths.ROOT / "ovmf-run.sh",
             "HVPROBE_TOOL": paths.TOOL})


def test_the_example_passes_and_then_notices_a_change(tmp_path):
    first = run_example(tmp_path)
    assert first.returncode == 0, first.stderr
    assert cases(tmp_path / "junit.xml") == dict.fromkeys([
        "boot", "expect virtual", "expect brand=qemu", "expect detected=smbios-system",
        "expect detected=acpi-ids", "expect clear=smbios-cloud,acpi-cloud"])
    shutil.copytree(tmp_path / "results/capture", tmp_path / "known-good")
    second = run_example(tmp_path, "--qemu", "-smbios type=1,serial=S2")
    assert second.returncode == 1
    [_, difference] = second.stdout.splitlines()
    assert "machine.serial" in difference and difference.endswith("S2")


@pytest.mark.parametrize("arguments, technique", [
    (["--qemu", "-machine acpi=off"], "acpi-ids"),
    # QEMU always has SMBIOS tables, so this one only stops naming QEMU.
    (["--qemu", "-smbios type=1,manufacturer=Acme,product=Box,version=1"], "smbios-system")])
def test_the_example_fails_without_qemus_tables(tmp_path, arguments, technique):
    assert run_example(tmp_path, *arguments).returncode == 1
    results = cases(tmp_path / "junit.xml")
    kind, message = results[f"expect detected={technique}"]
    assert (results["boot"], kind) == (None, "failure") and technique in message


def with_fake_qemu(folder, script):
    """An environment in which QEMU is this shell script. $serial is the guest's serial log."""
    program = folder / "qemu-system-x86_64"
    program.write_text('#!/bin/bash\nserial=$(grep -oP "path=\\K\\S+" <<<"$*")\n' + script)
    program.chmod(0o755)
    return {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}", "TMPDIR": str(folder)}


def run_with_log(folder, serial, *options):
    """Runs the runner on a guest that prints `serial`, and then waits for ever."""
    (folder / "printed").write_bytes(serial)
    env = with_fake_qemu(folder, f'cat {folder}/printed >"$serial"; exec sleep infinity')
    run = vm.runner("--junit", folder / "junit.xml", "--", *options, env=env)
    return run, cases(folder / "junit.xml")


@pytest.mark.parametrize("words", [
    b'BdsDxe: failed to load Boot0001 "UEFI Misc Device" from PciRoot(0x0): Access Denied',
    b"QemuLoadKernelImage: LoadImage(): Security Violation",
    b"Secure boot image verification failed."])
def test_a_refusal_by_secure_boot_ends_the_run_at_once(tmp_path, words):
    run, results = run_with_log(tmp_path, words + b"\r\n", "--expect", "virtual")
    assert run.returncode == 2 and "Secure Boot refused the image" in run.stderr
    assert results["boot"][0] == "error" and "Secure Boot refused" in results["boot"][1]
    assert results["expect virtual"][0] == "skipped"


@pytest.mark.parametrize("status, kind", [(1, "failure"), (2, "error")])
def test_a_fault_that_no_expectation_explains_fails_the_boot_case(tmp_path, status, kind):
    run, results = run_with_log(tmp_path, b"".join([
        b"\x00\x07\xff]]>\r\nhvprobe: begin\r\nhvprobe: expect virtual: held\r\n",
        b'hvprobe: <a> & "b"\x01\r\nhvprobe: status=%d\r\n' % status]))
    assert run.returncode == status
    assert results == {"boot": (kind, 'hvprobe: <a> & "b"?'), "expect virtual": None}


def test_a_mistake_in_the_options_is_in_the_report(tmp_path):
    run = vm.runner("--boot", "usb", "--junit", tmp_path / "junit.xml", "--", "--expcet", "virtual")
    kind, message = cases(tmp_path / "junit.xml")["boot"]
    assert (run.returncode, kind) == (2, "error") and 'did you mean "--expect"' in message


def test_qemu_ends_when_the_runner_is_killed(tmp_path):
    """QEMU holds one end of a FIFO, so the end of that file is the end of QEMU."""
    os.mkfifo(tmp_path / "alive")
    env = with_fake_qemu(tmp_path, f"exec sleep {3 * vm.PATIENCE} >{tmp_path}/alive")
    with subprocess.Popen([paths.ROOT / "ovmf-run.sh", "--timeout", str(3 * vm.PATIENCE)], env=env,
                          stdin=subprocess.DEVNULL) as runner, open(tmp_path / "alive") as alive:
        runner.kill()
        assert select.select([alive], [], [], vm.PATIENCE)[0] and alive.read() == ""


def test_a_missing_firmware_build_replaces_the_report_of_an_earlier_run(tmp_path):
    (tmp_path / "junit.xml").write_text("<testsuite/>")
    run = vm.runner("--code", "absent.fd", "--junit", tmp_path / "junit.xml")
    assert run.returncode == 2
    assert cases(tmp_path / "junit.xml") == {"boot": ("error", "cannot read absent.fd")}


@pytest.mark.parametrize("reads, writes", [("--vars", "--log"), ("--code", "--junit")])
def test_an_output_never_replaces_an_input(tmp_path, reads, writes):
    (tmp_path / "mine").write_text("kept")
    run = vm.runner(reads, tmp_path / "mine", writes, "mine", cwd=tmp_path)
    assert run.returncode == 2 and f"which {reads} names" in run.stderr
    assert (tmp_path / "mine").read_text() == "kept"
