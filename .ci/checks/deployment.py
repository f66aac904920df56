#!/usr/bin/env python3
"""Docker's own files are valid, as far as their tools can tell without Docker."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from oneself_site.local.binaries import ensure_binaries
from oneself_site.local.layout import cache_dir

CHECKOUT = Path(__file__).resolve().parents[2]
SCRIPTS = [".ci/run", "docker/deploy", *(f"scripts/{name}" for name in ("drill", "freeze", "fuzz", "run", "test"))]
SECRETS = dict.fromkeys(["POSTGRES_PASSWORD", "DATABASE_PASSWORD", "S3_SECRET"], "placeholder")

tools = ensure_binaries(
    cache_dir(), packages=["caddy", "docker-compose", "shellcheck"], folder="deployment-tools", what="three checkers"
)
subprocess.run([tools / "shellcheck", "--external-sources", *SCRIPTS], cwd=CHECKOUT, check=True)
with tempfile.TemporaryDirectory() as temporary:
    for name, copy in (("compose.yaml", "compose.yaml"), (".env.example", ".env"), ("Caddyfile", "Caddyfile")):
        shutil.copy(CHECKOUT / "docker" / name, Path(temporary, copy))
    options = {"cwd": temporary, "env": os.environ | SECRETS | {"ONESELF_ORIGIN": "https://oneself.example.com"}}
    subprocess.run([tools / "docker-compose", "--profile=*", "config", "--quiet"], check=True, **options)
    subprocess.run([tools / "caddy", "adapt"], stdout=subprocess.DEVNULL, check=True, **options)
