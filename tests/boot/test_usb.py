"""The stock images, the countdown and the menu."""
import shutil
import subprocess

import pytest

from support import fat, images, paths, tool, vm

COUNTDOWN = r"continuing in \d+ s"
MENU = r"\[P\] Power off"
IDENTITY = ["-smbios", "type=1,product=Rack Unit,serial=SN/42"]


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    return images.make(tmp_path_factory.mktemp("stock"))


def open_menu(machine):
    machine.expect(COUNTDOWN)
    machine.type(" ")
    machine.expect(MENU)


@pytest.mark.xdist_group("stock")
def test_the_menu_saves_captures_that_replay(stock, tmp_path):
    stick = shutil.copyfile(stock / "hvprobe.img", tmp_path / "stick.img")
    with vm.Machine(tmp_path, *vm.usb(stick), *IDENTITY) as machine:
        assert "VIRTUAL" in machine.expect("continuing in 60 s")
        machine.command("sendkey spc")  # a real keyboard, not the serial port
        machine.expect(MENU)
        machine.command("sendkey a")
        first_page = machine.expect("key for more")
        assert "hyperv-root" in first_page and "Score" not in first_page
        page = first_page
        while page.endswith("key for more"):
            machine.type(" ")
            page = machine.expect(f"key for more|{MENU}")
        for folder in "Rack-Unit-SN-42", "Rack-Unit-SN-42-2":
            machine.type("S")
            machine.expect(f"saved in .hvprobe.{folder}\n")
        machine.type("p")
        assert machine.finish().endswith("hvprobe: status=0\n")

    partition = tmp_path / "partition.img"
    partition.write_bytes(stick.read_bytes()[1 << 20:-(1 << 20)])
    subprocess.run(["fsck.fat", "-n", partition], check=True)
    assert not [name for name in fat.listing(partition) if name.endswith(".part")]
    saved = fat.extract(partition, "hvprobe/Rack-Unit-SN-42", tmp_path / "saved")
    [report] = vm.reports((saved / "report.json").read_text())
    assert tool.judge(saved) == {**report, "capture": str(saved)}
    assert "VIRTUAL" in (saved / "report.txt").read_text()


@pytest.mark.xdist_group("stock")
def test_the_iso_boots_from_cd_and_cannot_be_saved_to(stock, tmp_path):
    cd = ["-drive", f"if=none,id=cd,media=cdrom,file={stock}/hvprobe.iso",
          "-device", "ide-cd,drive=cd,bootindex=0"]
    with vm.Machine(tmp_path, *cd, *vm.next_disk(tmp_path)) as machine:
        open_menu(machine)
        machine.type("s")
        machine.expect(f"the disk is read-only\n.*\n.*{MENU}")
        machine.type("c")
        assert "installer started" in machine.finish()


@pytest.mark.xdist_group("stock")
@pytest.mark.parametrize("arch", ["ia32", "aa64"])
@pytest.mark.parametrize("image", ["hvprobe.img", "hvprobe.iso"])
def test_one_image_boots_the_other_architectures(stock, tmp_path, arch, image):
    with vm.Machine(tmp_path, *vm.usb(stock / image, readonly=True), arch=arch) as machine:
        assert "Running in a QEMU virtual machine" in machine.expect("continuing in 60 s")


def test_a_full_stick_says_so_and_stays_clean(tmp_path):
    stick = fat.make_disk(tmp_path / "full.img", {
        vm.DEFAULT_PATH: paths.efi(), "EFI/BOOT/hvprobe.conf": "then menu\ncapture kept",
        "kept/cpuid.txt": "earlier"}, spare_mib=0)
    fat.fill(stick, leaving=24 << 10)
    with vm.Machine(tmp_path, *vm.usb(stick), reboots=True) as machine:
        assert "VIRTUAL" in machine.expect("cannot write kept: the disk is full")
        machine.expect(MENU)
        machine.type("s")
        machine.expect("the disk is full")
        machine.type("f")
        machine.expect("Boot Maintenance Manager")  # a line of the firmware's setup
    subprocess.run(["fsck.fat", "-n", stick], check=True)
    assert [name for name in fat.listing(stick) if name.startswith(("hvprobe/", "kept/"))] == [
        "hvprobe/", "kept/", "kept/cpuid.txt"]
    assert fat.extract(stick, "kept/cpuid.txt", tmp_path / "kept").read_text() == "earlier"


def test_a_file_or_folder_in_the_way_is_named_and_kept(tmp_path):
    stick = fat.make_disk(tmp_path / "stick.img", {
        vm.DEFAULT_PATH: paths.efi(), "notes": "mine", "reports/old.json": "{}",
        "EFI/BOOT/hvprobe.conf": "capture notes\noutput reports\nthen shutdown"})
    with vm.Machine(tmp_path, *vm.usb(stick)) as machine:
        text = machine.finish()
    assert "cannot write notes: a file stands where a folder is needed" in text
    assert "cannot write reports: it is a folder" in text
    subprocess.run(["fsck.fat", "-n", stick], check=True)
    assert [name for name in fat.listing(stick) if not name.startswith("EFI/")] == [
        "notes", "reports/", "reports/old.json"]
    assert fat.extract(stick, "notes", tmp_path / "notes").read_text() == "mine"


def test_chaining_a_folder_is_not_blamed_on_secure_boot(tmp_path):
    stick = fat.make_disk(tmp_path / "stick.img", {
        vm.DEFAULT_PATH: paths.efi(), "installer/setup.efi": "",
        "EFI/BOOT/hvprobe.conf": "chain installer\nthen shutdown"})
    with vm.Machine(tmp_path, *vm.usb(stick)) as machine:
        assert "cannot start installer: it is a folder\n" in machine.finish()


def test_the_bare_image_counts_down_and_lets_the_boot_go_on(tmp_path):
    stick = fat.make_disk(tmp_path / "bare.img", {vm.DEFAULT_PATH: paths.efi()})
    before = stick.read_bytes()
    with vm.Machine(tmp_path, *vm.usb(stick), *vm.next_disk(tmp_path)) as machine:
        assert "VIRTUAL" in machine.expect(COUNTDOWN)
        machine.expect("hvprobe: status=0")
        assert "installer started" in machine.finish()
    assert stick.read_bytes() == before


def test_a_mistake_in_the_file_fails_closed_and_never_reboots(tmp_path):
    stick = fat.make_disk(tmp_path / "typo.img", {
        vm.DEFAULT_PATH: paths.efi(), "installer.efi": vm.INSTALLER,
        "EFI/BOOT/hvprobe.conf": "chain installer.efi\r\nchain-args gated\r\n"
                                 "expcet physical\r\nthen reboot".encode("utf-8-sig")})
    with vm.Machine(tmp_path, *vm.usb(stick), *vm.next_disk(tmp_path)) as machine:
        text = machine.finish()
    assert 'hvprobe.conf line 3: unknown option "expcet"; did you mean "expect"?' in text
    assert "hvprobe: status=2" in text
    assert "installer started with []" in text and "[gated]" not in text
