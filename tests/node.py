"""Node and pinned npm packages, installed once into the cache folder."""

import hashlib
import os
import shutil
import subprocess
from contextlib import contextmanager

from django.conf import settings
from filelock import FileLock

from oneself_site.local.binaries import ensure_binaries


class Node:
    def __init__(self, binaries, folder, scripts):
        self.binaries, self.folder, self.scripts = binaries, folder, scripts
        path = os.pathsep.join([str(folder / "node_modules/.bin"), str(binaries), os.environ["PATH"]])
        self.environment = os.environ | {"PATH": path, "DISABLE_TELEMETRY": "1", "DO_NOT_TRACK": "1", "NO_COLOR": "1"}

    def run(self, *command, cwd=None, **environment):
        options = {"cwd": cwd or self.folder, "env": self.environment | environment, "stdin": subprocess.DEVNULL}
        return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)

    def script(self, name, *arguments):
        """One of the scripts beside the pins, running beside the packages that it imports."""
        return self.started("node", shutil.copy(self.scripts / name, self.folder), *arguments)

    @contextmanager
    def started(self, *command):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        with subprocess.Popen(command, env=self.environment, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()


def install_node(pins, *, build=()):
    """`pins` is a package.json. Only the packages in `build` may run their install scripts."""
    cache = settings.ONESELF_CACHE_DIR
    binaries = ensure_binaries(cache, packages=["nodejs >=22.20,<23"], folder="node-22", what="Node")
    node = Node(binaries, cache / f"npm-{hashlib.sha256(pins.read_bytes()).hexdigest()[:12]}", pins.parent)
    node.folder.mkdir(exist_ok=True)
    with FileLock(node.folder / "lock"):
        if not (node.folder / "installed").exists():
            shutil.copy(pins, node.folder)
            install = node.run("npm", "install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund")
            assert install.returncode == 0, install.stderr
            if build:
                rebuild = node.run("npm", "rebuild", *build)
                assert rebuild.returncode == 0, rebuild.stderr
            (node.folder / "installed").touch()
    return node
