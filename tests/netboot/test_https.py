"""HTTPS and IPv6 against nginx and dnsmasq, from the shell of a machine that booted from a disk."""
import pytest

from netboot.lab import LEASES, LEASES6, NAME, SERVER, SERVER6, Lab
from support import paths, vm

# The closing brace ends the lab's own server, so that two more can follow.
SERVERS = f"""
    location = /machines {{
        if ($http_authorization != "Token 0123") {{ return 401; }}
        return 201;
    }}
    location = /up {{ return 308 https://$host/machines; }}
    location = /down {{ return 302 http://{NAME}/loader.efi; }}
    location = /chunked.efi {{ ssi on; ssi_types *; alias root/loader.efi; }}
    location = /unframed.efi {{
        chunked_transfer_encoding off; ssi on; ssi_types *; alias root/loader.efi;
    }}
}}
server {{
    listen 8443 ssl; ssl_certificate {NAME}.pem; ssl_certificate_key {NAME}.key;
    ssl_protocols TLSv1.2; ssl_ciphers ECDHE-ECDSA-AES128-GCM-SHA256;
}}
server {{
    listen 9443 ssl; ssl_certificate stranger.pem; ssl_certificate_key stranger.key;
    ssl_ciphers ALL;
"""
POST = f'--post-timeout {vm.PATIENCE} --post-header "Authorization: Token 0123" --post'
CHAIN = "--chain-args return --chain"
STARTED = "installer started with [return]"

SUCCESSES = {
    f"{POST} https://{NAME}/machines": "",
    f"{POST} http://{NAME}/up": "",
    f"{POST} https://[{SERVER6}]/machines": "",
    f"{CHAIN} https://{SERVER}/loader.efi": STARTED,
    f"{CHAIN} https://{NAME}/chunked.efi": STARTED,
}
FAILURES = {
    f"--post-timeout {vm.PATIENCE} --post https://{NAME}/machines": "401 Unauthorized",
    f"{CHAIN} https://{NAME}/missing.efi": "404 Not Found",
    f"{CHAIN} https://alias.test/loader.efi": "it is for another host",
    f"{CHAIN} https://{NAME}:9443/loader.efi": "not signed by a CA that is enrolled",
    f"{CHAIN} https://{NAME}:8443/loader.efi": "share no cipher",
    f"{CHAIN} https://{NAME}:80/loader.efi": "does not speak TLS",
    f"{CHAIN} https://{NAME}/down": "from HTTPS down to HTTP",
    f"{CHAIN} https://{NAME}/unframed.efi": "a cut in the file could not be noticed",
    f"{CHAIN} https://unknown.test/loader.efi": "does not know the host",
}


def run_in_shell(lab, commands, *arguments):
    return vm.run_shell(lab.folder, commands, pass_fds=lab.taps,
                        arguments=[*lab.card(), *arguments])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    cases = [*SUCCESSES, *FAILURES]
    with Lab(tmp_path_factory.mktemp("https")) as lab:
        lab.serve({"loader.efi": vm.INSTALLER.read_bytes() + bytes(300_000)})
        lab.certify("stranger", "-addext", f"subjectAltName=DNS:{NAME}")
        lab.nginx(SERVERS)
        lab.dnsmasq(*LEASES, *LEASES6, f"host-record=alias.test,{SERVER}")
        commands = [*(f"hvprobe.efi --quiet {case}" for case in cases), "ifconfig6 -l"]
        return dict(zip([*cases, "policy"], run_in_shell(lab, commands, *lab.trust())))


@pytest.mark.xdist_group("https")
@pytest.mark.parametrize("case", SUCCESSES)
def test_a_trusted_server_is_used(results, case):
    output, status = results[case]
    assert SUCCESSES[case] in output and status == vm.SUCCESS, output


@pytest.mark.xdist_group("https")
@pytest.mark.parametrize("case", FAILURES)
def test_a_failure_names_its_cause(results, case):
    output, status = results[case]
    assert FAILURES[case] in output and STARTED not in output
    assert status == vm.UNSUPPORTED


@pytest.mark.xdist_group("https")
def test_the_ipv6_policy_is_put_back(results):
    assert "manual" in results["policy"][0]


def test_without_an_enrolled_ca_no_server_is_trusted(lab):
    lab.nginx()
    lab.dnsmasq(*LEASES)
    (output, status), = run_in_shell(lab, [f"hvprobe.efi --quiet {POST} https://{NAME}/machines"])
    assert "no CA certificate is enrolled" in output and status == vm.UNSUPPORTED
    assert lab.log("access") == ""


def test_a_name_is_looked_up_over_ipv6_where_nothing_leases_ipv4(lab):
    lab.nginx("location = /machines { return 201; }")
    lab.dnsmasq(*LEASES6)
    assert run_in_shell(lab, [f"hvprobe.efi --quiet {POST} http://{NAME}/machines"]) == [
        ("", vm.SUCCESS)]
    assert lab.log("access").startswith("2001:db8::")


def test_an_ipv6_address_from_firmware_setup_is_used_and_not_replaced(lab):
    """With -kernel, hvprobe starts the IPv6 driver, and looks before the address is usable."""
    lab.nginx("location = /machines { return 201; }")
    lab.dnsmasq(*LEASES6)
    run_in_shell(lab, ["connect -r", "ifconfig6 -s eth0 man host 2001:db8::77/64"])
    options = f"--quiet --then shutdown {POST} http://[{SERVER6}]/machines"
    with vm.Machine(lab.folder, *lab.card(), "-kernel", paths.efi(), "-append", options,
                    pass_fds=lab.taps) as machine:
        assert "status=0" in machine.finish()
    assert lab.log("access").startswith("2001:db8::77 ")


def test_a_name_is_looked_up_over_ipv6_after_ipv6_pxe(lab):
    lab.serve({"hvprobe.efi": paths.efi(), "loader.efi": vm.INSTALLER,
               "hvprobe.conf": f"chain https://{NAME}/loader.efi\n"})
    lab.nginx()
    lab.dnsmasq(*LEASES6, f"dhcp-option=option6:bootfile-url,tftp://[{SERVER6}]/hvprobe.efi")
    with lab.machine("pxe6", *lab.trust()) as machine:
        assert "installer started" in machine.finish()
    assert lab.log("access").startswith("2001:db8::")
