"""Made-up captures, built from the few facts that a test cares about."""
import struct

STRUCTURES = {  # for each type: its length, and the offset of each string
    0: (0x18, {"bios_vendor": 4, "bios_version": 5}),
    1: (0x1B, {"vendor": 4, "product": 5, "version": 6, "serial": 7}),
    2: (0x08, {"board_vendor": 4, "board_product": 5}),
    3: (0x09, {"chassis_vendor": 4, "chassis_version": 6, "asset_tag": 8}),
}


def structure(kind, formatted, strings):
    text = b"".join((s if isinstance(s, bytes) else s.encode()) + b"\0" for s in strings) or b"\0"
    return struct.pack("<BBH", kind, len(formatted), kind) + formatted[4:] + text + b"\0"


def identity(kind, fields, vm_bit=False):
    length, offsets = STRUCTURES[kind]
    formatted, strings = bytearray(length), []
    for name, offset in offsets.items():
        if fields.get(name):
            strings.append(fields[name])
            formatted[offset] = len(strings)
    if kind == 0 and vm_bit:
        formatted[0x13] = 0x10
    return structure(kind, formatted, strings)


def bios(vendor, version):
    return identity(0, {"bios_vendor": vendor, "bios_version": version})


def smbios_table(vm_bit=False, oem=(), **fields):
    assert set(fields) <= {name for _, names in STRUCTURES.values() for name in names}
    table = b"".join(identity(kind, fields, vm_bit) for kind in STRUCTURES)
    if oem:
        table += structure(11, bytes([0, 0, 0, 0, len(oem)]), oem)
    return table + structure(127, bytes(4), [])


def smbios_dump(table):
    entry = bytearray(b"_SM3_\0\x18\3\0\0\1\0" + struct.pack("<IQ", len(table), 32) + bytes(8))
    entry[5] = -sum(entry) & 255
    return bytes(entry) + table


def smbios(**fields):
    return {"smbios.bin": smbios_dump(smbios_table(**fields))}


def cpuid(*signatures, bit=True, leaves=None, vendor="GenuineIntel"):
    """The signatures go to successive bases. `leaves` maps further leaves to their registers."""
    def words(text):
        return struct.unpack("<III", text.encode().ljust(12, b"\0"))

    ebx, edx, ecx = words(vendor)
    listed = {0: (0x21, ebx, ecx, edx), 1: (0x50654, 0, bit << 31, 0x1F8BFBFF)}
    for index, signature in enumerate(signatures):
        base = 0x40000000 + 0x100 * index
        listed[base] = (base + 12, *words(signature))
    listed.update(leaves or {})
    return {"cpuid.txt": "CPU:\n" + "".join(
        "   0x%08x 0x00: eax=0x%08x ebx=0x%08x ecx=0x%08x edx=0x%08x\n" % (leaf, *registers)
        for leaf, registers in sorted(listed.items()))}


def acpi_table(signature, oem_id="ALASKA", table_id="A M I", body=b"", creator="INTL"):
    table = bytearray(struct.pack("<4sIBB6s8sI4sI", signature.encode(), 36 + len(body), 6, 0,
                                  oem_id.encode().ljust(6), table_id.encode().ljust(8), 1,
                                  creator.encode().ljust(4), 1) + body)
    table[9] = -sum(table) & 255
    return bytes(table)


def acpi(*tables):
    lines = []
    for table in tables:
        lines.append(f"{table[:4].decode()} @ 0x0000000000000000")
        for offset in range(0, len(table), 16):
            row = table[offset:offset + 16]
            text = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
            lines.append(f"    {offset:04X}: {row.hex(' ').upper():47}  {text}")
        lines.append("")
    return {"acpi.txt": "\n".join(lines) + "\n"}


def fadt(oem_id="ALASKA", table_id="A M I", hypervisor=""):
    return acpi(acpi_table("FACP", oem_id, table_id,
                           bytes(232) + hypervisor.encode().ljust(8, b"\0")))


def pci(*functions):
    """Each function is "VENDOR:DEVICE", and perhaps " SUBVENDOR:SUBDEVICE"."""
    lines = []
    for slot, function in enumerate(functions):
        ids = (function.replace(" ", ":").split(":") + ["", ""])[:4]
        lines.append('00:%02x.0 "0600" "%s" "%s" -r02 -p00 "%s" "%s"\n' % (slot, *ids))
    return {"pci.txt": "".join(lines)}


def machine(*lines):
    return {"machine.txt": "".join(line + "\n" for line in lines)}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
