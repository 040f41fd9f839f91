"""Servers on loopback for a guest to talk to."""
import contextlib
import http.server
import socket
import struct
import threading


class Inventory(http.server.ThreadingHTTPServer):
    """
    A web server that keeps what is posted. It answers a path in `replies` with those very bytes,
    and any other path with the status that it starts with, such as /404.
    """

    def __init__(self, replies=None):
        super().__init__(("127.0.0.1", 0), InventoryHandler)
        self.replies = replies or {}
        self.posts = []  # (path, headers, body) of each
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def forwarding(self, address="10.0.2.100"):
        """For `-netdev user`: the guest reaches this server at `address`."""
        return f"guestfwd=tcp:{address}:80-cmd:busybox nc 127.0.0.1 {self.server_port}"


class InventoryHandler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.posts.append((self.path, self.headers, body))
        self.do_GET()

    def do_GET(self):
        if self.path in self.server.replies:
            with contextlib.suppress(ConnectionError):  # the guest may have heard enough
                self.wfile.write(self.server.replies[self.path])
        else:
            self.send_response(int(self.path[1:4]))
            self.end_headers()

    def log_message(self, *_):
        pass


def reply(status="200 OK", *headers, body=b""):
    return "\r\n".join([f"HTTP/1.1 {status}", *headers, "", ""]).encode() + body


def redirect(status, location):
    return reply(f"{status} Elsewhere", f"Location: {location}", "Content-Length: 0")


def card(index, *settings):
    """Arguments for QEMU: a card on a restricted network of its own. `settings` are for that."""
    return ["-netdev", ",".join([f"user,id=n{index},restrict=on", *settings]),
            "-device", f"virtio-net-pci,netdev=n{index},romfile="]


def checksum(data):
    total = sum(struct.unpack(f"!{(len(data) + 1) // 2}H", data + bytes(len(data) % 2)))
    return struct.pack("!H", 0xFFFF - (total % 0xFFFF or 0xFFFF))


class Wire:
    """
    An Ethernet with a DHCP server and a router. Behind the router are a DNS server that knows one
    name, and a host whose every port is closed. QEMU's restricted network has none of these.
    """
    MAC, ROUTER_MAC = bytes.fromhex("020000000001"), bytes.fromhex("020000000002")
    SERVER, ROUTER, GUEST = (bytes([192, 0, 2, host]) for host in (67, 1, 100))
    DNS_SERVER = bytes([203, 0, 113, 53])
    NAME, ADDRESS = b"\x09inventory\x04test\0", bytes([198, 51, 100, 7])

    def __init__(self):
        self.ours, self.theirs = socket.socketpair(type=socket.SOCK_DGRAM)
        self.connections = []  # (MAC, address, port) of each SYN
        threading.Thread(target=self.serve, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.theirs.send(b"")
        self.theirs.close()

    def serve(self):
        with self.ours:
            while frame := self.ours.recv(2048):
                kind, packet = frame[12:14], frame[14:]
                is_arp_request = kind == b"\x08\x06" and packet[7] == 1
                if is_arp_request and packet[24:28] in (self.SERVER, self.ROUTER):
                    mac = self.ROUTER_MAC if packet[24:28] == self.ROUTER else self.MAC
                    self.ours.send(frame[6:12] + mac + kind + packet[:7] + b"\2" + mac +
                                   packet[24:28] + packet[8:18])
                elif kind == b"\x08\x00" and (answer := self.answer(frame[:6], packet)):
                    self.ours.send(frame[6:12] + self.MAC + kind + answer)

    def answer(self, mac, packet):
        protocol, source, target = packet[9], packet[12:16], packet[16:20]
        payload = packet[20:int.from_bytes(packet[2:4], "big")]
        port = int.from_bytes(payload[2:4], "big")
        if protocol == socket.IPPROTO_TCP and payload[13] == 2:
            self.connections.append((mac, target, port))
            acknowledged = (int.from_bytes(payload[4:8], "big") + 1) % 2**32
            reset = payload[2:4] + payload[:2] + struct.pack("!IIBBH", 0, acknowledged, 80, 20, 0)
            pseudo = target + source + struct.pack("!HH", protocol, 20)
            return self.ip(protocol, target, source, reset + checksum(pseudo + reset) + bytes(2))
        if protocol != socket.IPPROTO_UDP or port not in (53, 67):
            return None
        data = self.dns(payload[8:]) if port == 53 else self.dhcp(payload[8:])
        datagram = payload[2:4] + payload[:2] + struct.pack("!HH", 8 + len(data), 0) + data
        ends = (target, source) if port == 53 else (self.SERVER, b"\xff" * 4)
        return self.ip(protocol, *ends, datagram)

    @staticmethod
    def ip(protocol, source, target, payload):
        start = struct.pack("!BBHIBB", 0x45, 0, 20 + len(payload), 0, 64, protocol)
        return start + checksum(start + source + target) + source + target + payload

    def dhcp(self, request):
        kind = b"\2" if b"\x35\1\1" in request[240:] else b"\5"
        return (b"\2" + request[1:16] + self.GUEST + self.SERVER + request[24:240] +
                b"\x35\1" + kind + b"\x36\4" + self.SERVER + b"\x33\4\0\0\x0e\x10" +
                b"\1\4\xff\xff\xff\0" + b"\3\4" + self.ROUTER + b"\6\4" + self.DNS_SERVER +
                b"\xff")

    def dns(self, query):
        known = query[12:].startswith(self.NAME)
        flags, kind, data = (0x8180, 1, self.ADDRESS) if known else (0x8183, 6, bytes(22))  # SOA
        return (query[:2] + struct.pack("!5H", flags, 1, known, not known, 0) + query[12:] +
                struct.pack("!HHHIH", 0xC00C, kind, 1, 60, len(data)) + data)
