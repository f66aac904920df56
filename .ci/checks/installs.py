#!/usr/bin/env python3
"""A fresh clone, a built wheel and an install from git each run OneSelf and the manual's commands.

Name `clone`, `wheel` or `git` to check only those.
"""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from tests.manual.commands import run_restores, run_while_up

CHECKOUT = Path(__file__).resolve().parents[2]
PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
# Whatever proxy the machine has set, these requests are for loopback.
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def get(url, **headers):
    with direct.open(urllib.request.Request(url, headers=headers), timeout=60) as response:
        return response.read().decode(errors="replace")


@contextlib.contextmanager
def running(start, **options):
    with subprocess.Popen([*start, "--port=0"], stdout=subprocess.PIPE, text=True, **options) as up:
        try:
            yield next(found[1] for line in up.stdout if (found := re.search(r"running at (\S+)", line)))
        finally:
            up.send_signal(signal.SIGINT)
            up.wait(60)
    assert up.returncode == 0, f"`up` ended with {up.returncode}"


def installed(requirement, folder):
    venv = folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    target = ["--python", venv / "bin/python"]
    pinned = ["--constraint", CHECKOUT / "requirements.txt"]
    subprocess.run([sys.executable, *PIP, *target, "install", "--no-compile", *pinned, requirement], check=True)
    return venv, [venv / "bin/oneself", "up"]


def from_clone(folder):
    subprocess.run(["git", "clone", "--quiet", CHECKOUT, folder / "clone"], check=True)
    return folder / "clone/.venv", [folder / "clone/scripts/run"]


def from_wheel(folder):
    subprocess.run([sys.executable, *PIP, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT], check=True)
    return installed(next(folder.glob("oneself-*.whl")), folder)


def from_git(folder):
    return installed(f"git+{CHECKOUT.as_uri()}", folder)


def check(install, folder):
    venv, start = install(folder)
    environment = {name: os.environ[name] for name in os.environ.keys() - {"DATABASE_URL", "REDIS_URL", "PYTHONPATH"}}
    environment = {name: value for name, value in environment.items() if not re.match("ONESELF_(?!CACHE|CONDA)", name)}
    environment |= {"ONESELF_DATA_DIR": str(folder / "data"), "ONESELF_EMBEDDING_MODEL": "off"}
    # Each command would otherwise compile every package again.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    activated = environment | {"PATH": f"{venv}/bin:{environment['PATH']}"}
    with running(start, cwd=folder, env=environment) as url:
        page = get(f"{url}/accounts/signup/")
        assets = re.findall(r'"(/static/[^"#]+)', page)
        assert assets, "the page names no static file"
        assert all(get(url + asset) for asset in set(assets))
        assert "注册" in get(f"{url}/accounts/signup/", **{"Accept-Language": "zh-CN"}), "no translations"
        run_while_up(url, cwd=folder, env=activated)
    run_restores(cwd=folder, env=activated)


WAYS = {"clone": from_clone, "wheel": from_wheel, "git": from_git}
for way in sys.argv[1:] or WAYS:
    with tempfile.TemporaryDirectory() as temporary:
        check(WAYS[way], Path(temporary))
    sys.stdout.write(f"{way}: ok\n")
