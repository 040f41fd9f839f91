import struct
import uuid

X509 = uuid.UUID("a5c059a1-94e4-4aa7-87b5-ab155c2bf072").bytes_le
LIST = X509 + struct.pack("<III", 28 + 2 * 20, 0, 20) + 2 * (bytes(16) + b"cert")
ALERT = bytes([21, 3, 3, 0, 2, 2, 48])
IPV4_NODE = bytes([3, 12, 27, 0, 192, 0, 2, 7, *bytes(11), 192, 0, 2, 1, 255, 255, 255, 0])
DNS_NODE = bytes([3, 31, 21, 0, 0, 192, 0, 2, 53, *bytes(12)])

SEEDS = [2 * LIST, 2 * ALERT, IPV4_NODE + DNS_NODE]
VOCABULARY = []
