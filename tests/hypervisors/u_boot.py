"""The boot.scr that U-Boot runs from a disk before it looks there for a UEFI program."""
import struct
import zlib

MAGIC = 0x27051956
LINUX, X86, SCRIPT, UNCOMPRESSED = 5, 3, 6, 0


def extend_bootargs(words):
    """A script that adds `words` to the arguments which U-Boot has for Linux, and shows them."""
    text = f'setenv bootargs "${{bootargs}} {" ".join(words)}"\nprintenv bootargs\n'.encode()
    data = struct.pack(">II", len(text), 0) + text

    def header(checksum):
        return struct.pack(">7I4B32x", MAGIC, checksum, 0, len(data), 0, 0, zlib.crc32(data),
                           LINUX, X86, SCRIPT, UNCOMPRESSED)

    return header(zlib.crc32(header(0))) + data
