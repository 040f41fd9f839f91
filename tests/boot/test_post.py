"""--post, to servers on loopback."""
import json
import shlex

import pytest

from support import lan, paths, schema, vm

UUID = "00112233-4455-6677-8899-aabbccddeeff"
IDENTITY = ["-smbios", "type=1,serial=SN42", "-uuid", UUID, "-device", "virtio-rng-pci"]
FAILURES = {
    "10.0.2.100/500": "the server answered 500",
    "10.0.2.100/302": "redirects are not followed",
    "10.0.2.100/garbage": "not HTTP",
    "10.0.2.100/silent --post-timeout 6": "timed out waiting for the server's reply",
    "10.0.2.100:81/": "the connection was refused",
    "inventory.test/": "names no DNS server",
}


@pytest.fixture(scope="module")
def posted(tmp_path_factory):
    targets = ["10.0.2.100/200?rack=7", *FAILURES]
    with lan.Inventory() as server:
        results = vm.run_shell(
            tmp_path_factory.mktemp("post"),
            [f"hvprobe.efi --print verdict --post http://{target}" for target in targets],
            arguments=["-netdev", f"user,id=n,restrict=on,{server.forwarding()}",
                       "-device", "virtio-net-pci,netdev=n,romfile=", *IDENTITY])
    return server.posts, results


@pytest.mark.xdist_group("post")
def test_the_server_receives_the_report(posted):
    (path, headers, body), result = posted[0][0], posted[1][0]
    assert result == ("virtual\n", vm.SUCCESS)
    assert (path, headers["Host"]) == ("/200?rack=7", "10.0.2.100")
    assert headers["Content-Type"] == "application/json"
    report = json.loads(body)
    schema.validate(report)
    machine = report["machine"]
    assert (machine["serial"], machine["uuid"], machine["macs"]) == (
        "SN42", UUID, ["52:54:00:12:34:56"])


@pytest.mark.xdist_group("post")
@pytest.mark.parametrize("target", FAILURES)
def test_a_failure_is_told_after_the_report(posted, target):
    output, status = posted[1][1 + list(FAILURES).index(target)]
    assert output.startswith("virtual\nhvprobe: cannot post") and FAILURES[target] in output
    assert status == vm.UNSUPPORTED


def test_the_pxe_lease_is_reused_and_no_variable_is_written(tmp_path):
    files = {"hvprobe.efi": paths.efi(),
             "hvprobe.conf": "pause 1\nchain hvprobe.efi\nchain-args --quiet --then shutdown "
                             "--post http://10.0.2.100/201"}
    with lan.Inventory() as server, vm.Machine(
            tmp_path, *vm.pxe(tmp_path, "hvprobe.efi", files, server.forwarding()),
            "-object", f"filter-dump,id=dump,netdev=n,file={tmp_path}/packets") as machine:
        machine.expect("VIRTUAL")
        variables = machine.vars.read_bytes()
        assert machine.finish().endswith("hvprobe: status=0\n")
    assert len(server.posts) == 1
    assert machine.vars.read_bytes() == variables
    packets = (tmp_path / "packets").read_bytes()
    assert b"\x63\x82\x53\x63" not in packets[packets.index(b"hvprobe.conf"):]  # DHCP's cookie


def test_a_name_is_resolved_and_reached_through_the_router(tmp_path):
    with lan.Wire() as wire:
        known, unknown = vm.run_shell(
            tmp_path, [f"hvprobe.efi --quiet --post http://{host}:8080/"
                       for host in ("inventory.test", "other.test")],
            arguments=["-netdev", f"socket,id=n,fd={wire.theirs.fileno()}",
                       "-device", "virtio-net-pci,netdev=n,romfile=", *IDENTITY],
            pass_fds=[wire.theirs.fileno()])
    assert "the connection was refused" in known[0]
    assert wire.connections == [(wire.ROUTER_MAC, wire.ADDRESS, 8080)]
    assert "does not know the host" in unknown[0]


def test_a_card_that_the_firmware_left_alone_is_started():
    with lan.Inventory() as server:
        report = vm.boot_report("--qemu", shlex.join([
            "-netdev", f"user,id=n,restrict=on,{server.forwarding()}",
            "-device", "virtio-net-pci,netdev=n", *IDENTITY]),
            options=["--post", "http://10.0.2.100/204"])
    assert [json.loads(body) for _, _, body in server.posts] == [report]
    assert report["machine"]["macs"] == ["52:54:00:12:34:56"]


def test_posting_under_ipxe(tmp_path):
    files = {"hvprobe.efi": paths.efi(),
             "start.ipxe": "#!ipxe\nchain hvprobe.efi --quiet --then shutdown "
                           "--post http://10.0.2.100/200\n"}
    with lan.Inventory() as server, vm.Machine(tmp_path, *vm.pxe(
            tmp_path, "start.ipxe", files, server.forwarding(), ipxe=True)) as machine:
        assert machine.finish().endswith("hvprobe: status=0\n")
    assert len(server.posts) == 1


def test_without_a_network_card():
    run = vm.runner("--arch", "aa64", "--", "--print", "brand", "--post", "http://10.0.2.100/")
    assert (run.returncode, run.stdout) == (2, "qemu\n")
    assert "no network card" in run.stderr
