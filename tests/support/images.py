"""`make images`, into a folder of the test's own."""
import subprocess

from support import paths


def make(folder, **settings):
    run = subprocess.run(["make", "images", f"IMAGES={folder}",
                          *(f"{name}={value}" for name, value in settings.items())],
                         cwd=paths.ROOT, text=True, capture_output=True)
    assert run.returncode == 0, run.stderr
    return folder
