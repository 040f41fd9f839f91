"""Turns a capture into the answers that Windows would give on that machine, for fake.c."""
import re
import struct

ADDRESS, BUS_NUMBER, HARDWARE_IDS = 0x1C, 0x15, 0x01  # SPDRP_*
UP, NOT_PRESENT = 1, 6  # IF_OPER_STATUS


def cpuid(text):
    rows = re.findall(r"0x(\w+) 0x00: eax=0x(\w+) ebx=0x(\w+) ecx=0x(\w+) edx=0x(\w+)", text)
    return {f"cpuid-{int(leaf, 16):x}": struct.pack("<4I", *(int(word, 16) for word in words))
            for leaf, *words in rows}


def smbios(dump):
    version, table = dump[7:9] if dump.startswith(b"_SM3_") else dump[6:8], dump[32:]
    return {"RSMB": b"\0" + version + b"\0" + struct.pack("<I", len(table)) + table}


def acpi_tables(text):
    return [bytes.fromhex(" ".join(re.findall(r"^ +\w+: (.{47})", block, re.MULTILINE)))
            for block in text.split("\n\n") if block.strip() and not block.startswith("RSD")]


def acpi(tables):
    """Windows lists no DSDT, gives the first table of a signature, and files the SSDTs by name."""
    ssdts = dict(zip(("SSD" + last for last in "T123456789"),
                     (table for table in tables if table[:4] == b"SSDT")))
    return ({"ACPI": b"".join(table[:4] for table in tables if table[:4] != b"DSDT")}
            | {f"ACPI-{table[:4].decode()}": table for table in reversed(tables)}
            | {"registry": "".join(ssdts)}
            | {f"registry-{name}": table for name, table in ssdts.items()})


def pci(text):
    answers = {}
    for index, line in enumerate(text.upper().splitlines()):
        bus, device, function = (int(part, 16) for part in re.split("[:.]", line.split()[0])[-3:])
        kind, vendor, product, subvendor, subsystem = re.findall(r'"(\w*)"', line)
        option = {"R": "00", "P": "00"} | dict(re.findall(r" -(\w)(\w\w)", line))
        name = f"PCI\\VEN_{vendor}&DEV_{product}"
        ids = [f"{name}&SUBSYS_{subsystem:0>4}{subvendor:0>4}&REV_{option['R']}", name,
               f"{name}&CC_{kind}{option['P']}", f"{name}&CC_{kind}"]
        answers |= {f"pci-{index}-{HARDWARE_IDS:x}": "\0".join(ids) + "\0\0",
                    f"pci-{index}-{BUS_NUMBER:x}": struct.pack("<I", bus),
                    f"pci-{index}-{ADDRESS:x}": struct.pack("<HH", function, device)}
    return answers


def card(mac, connector=True, status=UP):
    return bytes.fromhex(mac.replace(":", "")) + bytes([connector, status])


def answers(capture):
    """`capture` maps the names of a capture's files to their contents."""
    def text(name):
        content = capture.get(name, "")
        return content if isinstance(content, str) else content.decode()

    return (cpuid(text("cpuid.txt")) | acpi(acpi_tables(text("acpi.txt"))) | pci(text("pci.txt"))
            | (smbios(capture["smbios.bin"]) if "smbios.bin" in capture else {}))
