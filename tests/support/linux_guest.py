"""A minimal Linux guest: the distribution's kernel and an initramfs that runs one script."""
import functools
import gzip
import lzma
import os
import re
import shutil
import stat
import subprocess
import sys
from pathlib import Path, PurePosixPath

from support import paths

LAB = paths.BUILD / "lab"
KERNEL_ARGUMENTS = "quiet panic=-1"

# The script is a file of its own so that the guest powers off however it ends.
INIT = """\
#!/bin/busybox sh
/bin/busybox mkdir -p /dev /proc /sys /tmp
/bin/busybox --install -s /bin
export PATH=/usr/bin:/usr/sbin:/bin
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
for module in /modules/*.ko; do
    [ -e "$module" ] && insmod "$module"
done
sh /script
poweroff -f
"""


@functools.cache
def fetch(part):
    """The folder that holds the unpacked `part` of fetch-lab.sh, downloaded on first use."""
    subprocess.run([paths.ROOT / "scripts" / "fetch-lab.sh", part], check=True)
    return LAB / part


def kernel():
    return next(fetch("kernel").glob("boot/vmlinuz-*"))


def make_initramfs(archive, script, programs=None, modules=(), files=None, library_path=()):
    """Write an initramfs that loads `modules`, runs the shell `script` as root and powers off.

    `programs` maps a path in the guest to a program here. Its shared libraries come along, from
    the folders of `library_path` first. `files` maps a path in the guest to bytes, text or a Path.
    An `archive` named *.gz is compressed.
    """
    contents = {"/init": INIT, "/script": script}
    for name, program in {"/bin/busybox": _find("busybox"), **(programs or {})}.items():
        contents[name] = Path(program)
        contents.update(_libraries(program, library_path))
    contents.update(_modules(modules))
    contents.update(files or {})
    data = cpio(contents)
    archive.write_bytes(gzip.compress(data, mtime=0) if archive.suffix == ".gz" else data)
    return archive


def _find(program):
    found = shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin:/sbin")
    if not found:
        raise FileNotFoundError(f"{program} is not installed")
    return found


def _libraries(program, library_path):
    environment = {**os.environ, "LD_LIBRARY_PATH": ":".join(map(str, library_path))}
    # ldd fails on a static program or a script, which need nothing.
    listing = subprocess.run(["ldd", program], env=environment, capture_output=True,
                             text=True).stdout
    if missing := re.findall(r"(\S+) => not found", listing):
        raise FileNotFoundError(f"{program} needs {', '.join(missing)}")
    libraries = re.findall(r"^\t(\S+) => (.+) \(0x", listing, re.MULTILINE)
    loaders = re.findall(r"^\t(/\S+) \(0x", listing, re.MULTILINE)
    return {**{f"/lib/{name}": Path(path) for name, path in libraries},
            **{path: Path(path) for path in loaders}}


def _modules(names):
    """The modules and those they depend on, numbered in the order in which they must load."""
    if not names:
        return {}
    version = kernel().name.removeprefix("vmlinuz-")
    listing = subprocess.run(
        [_find("modprobe"), "--config", os.devnull, "--dirname", fetch("kernel"),
         "--set-version", version, "--show-depends", "--all", *names],
        check=True, stdout=subprocess.PIPE, text=True).stdout
    ordered = dict.fromkeys(re.findall(r"^insmod (.+\.ko\S*)", listing, re.MULTILINE))
    return {f"/modules/{index:03}-{module.name.partition('.')[0]}.ko": _decompressed(module)
            for index, module in enumerate(map(Path, ordered))}


def _decompressed(module):
    if module.suffix == ".zst":
        return subprocess.check_output([_find("zstd"), "--decompress", "--stdout", module])
    data = module.read_bytes()
    return lzma.decompress(data) if module.suffix == ".xz" else data


def cpio(contents):
    """A "newc" archive in which root owns everything and anyone may read and run it."""
    folders = {str(parent) for name in contents for parent in PurePosixPath(name).parents}
    members = [_member(name, stat.S_IFDIR | 0o755, b"") for name in sorted(folders - {"/"})]
    for name, content in contents.items():
        if isinstance(content, Path):
            content = content.read_bytes()
        data = content.encode() if isinstance(content, str) else content
        members.append(_member(name, stat.S_IFREG | 0o755, data))
    return b"".join([*members, _member("TRAILER!!!", 0, b"")])


def _member(name, mode, data):
    name = name.lstrip("/").encode() + b"\0"
    # inode, mode, uid, gid, links, time, size, four device numbers, name size, checksum
    fields = (0, mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(name), 0)
    header = b"070701" + b"".join(b"%08x" % field for field in fields) + name
    return b"".join(part + bytes(-len(part) % 4) for part in (header, data))


def main(archive, init, *programs):
    """Usage: ARCHIVE INIT PROGRAM... Writes an initramfs that has an /init of the caller's own."""
    make_initramfs(Path(archive), "", files={"/init": Path(init)},
                   programs={f"/bin/{name}": _find(name) for name in programs})


if __name__ == "__main__":
    main(*sys.argv[1:])
