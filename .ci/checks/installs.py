#!/usr/bin/env python3
"""A built wheel and an install from git each run `oneself up`, in a new environment outside the checkout."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
# Whatever proxy the machine has set, these requests are for loopback.
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def get(url, **headers):
    with direct.open(urllib.request.Request(url, headers=headers), timeout=60) as response:
        return response.read().decode(errors="replace")


@contextlib.contextmanager
def running(oneself, **options):
    with subprocess.Popen([oneself, "up", "--port=0"], stdout=subprocess.PIPE, text=True, **options) as up:
        try:
            yield next(found[1] for line in up.stdout if (found := re.search(r"running at (\S+)", line)))
        finally:
            up.send_signal(signal.SIGINT)
            up.wait(60)
    assert up.returncode == 0, f"`up` ended with {up.returncode}"


def check(requirement, folder):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    target = ["--python", folder / "bin/python"]
    pinned = ["--constraint", CHECKOUT / "requirements.txt"]
    subprocess.run([sys.executable, *PIP, *target, "install", "--no-compile", *pinned, requirement], check=True)

    oneself = folder / "bin/oneself"
    environment = {name: os.environ[name] for name in os.environ.keys() - {"DATABASE_URL", "REDIS_URL", "PYTHONPATH"}}
    environment = {name: value for name, value in environment.items() if not re.match("ONESELF_(?!CACHE|CONDA)", name)}
    environment |= {"ONESELF_DATA_DIR": str(folder / "data"), "ONESELF_EMBEDDING_MODEL": "off"}
    options = {"cwd": folder, "env": environment}
    with running(oneself, **options) as url:
        page = get(f"{url}/accounts/signup/")
        assets = re.findall(r'"(/static/[^"#]+)', page)
        assert assets, "the page names no static file"
        assert all(get(url + asset) for asset in set(assets))
        assert "注册" in get(f"{url}/accounts/signup/", **{"Accept-Language": "zh-CN"}), "no translations"
        subprocess.run([oneself, "user", "add", "ada", "--email=ada@example.com"], check=True, **options)
        add_key = [oneself, "key", "add", "ada", "--label=CI", "--allow=profile:read"]
        key = subprocess.check_output(add_key, text=True, **options).strip()
        assert "markdown" in get(f"{url}/pcp/v1/who-am-i", Authorization=f"Bearer {key}")
    sys.stdout.write(f"{requirement}: ok\n")


with tempfile.TemporaryDirectory() as temporary:
    scratch = Path(temporary)
    subprocess.run([sys.executable, *PIP, "wheel", "--no-deps", "--wheel-dir", scratch, CHECKOUT], check=True)
    check(next(scratch.glob("oneself-*.whl")), scratch / "from-wheel")
    check(f"git+{CHECKOUT.as_uri()}", scratch / "from-git")
