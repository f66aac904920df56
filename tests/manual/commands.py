"""Runs the manual's commands for `.ci/checks/installs.py`, with only their placeholders filled in."""

import re
import shutil
import subprocess

from tests.manual.pages import CHECKOUT, PAGES, examples_in

FIRST = CHECKOUT / "docs/getting-started.md"
IMPORTS = CHECKOUT / "tests/contexts/features/imports/fixtures"
ADDRESS = re.compile(r"https://SITE|http://localhost:8000|https://oneself\.example(?![.\w])")
# The others need Docker or a tunnel, never end, or are CI's own steps.
WHILE_RUNNING = re.compile(r"curl |export ONESELF_KEY=|oneself (?!up|serve|worker|scheduler|restore)")
RESTORING = re.compile("oneself restore")
PRELUDE = 'curl() { command curl --fail-with-body --silent --show-error --noproxy "*" "$@"; }'


def commands_in(page):
    return [line for block in examples_in(page, "sh") for line in block.replace("\\\n", "").splitlines()]


def run_while_up(url, *, cwd, env):
    """`cwd` gets the files that the examples name, and stands for the reader's home."""
    shutil.copytree(IMPORTS / "obsidian", cwd / "Vault")
    shutil.make_archive(cwd / "chatgpt", "zip", IMPORTS / "chatgpt")
    (cwd / "site").mkdir()
    (cwd / "site/index.html").write_text("<h1>Ada</h1>")
    shutil.make_archive(cwd / "site", "zip", cwd / "site")

    _run(FIRST, WHILE_RUNNING, url=url, cwd=cwd, env=env)
    add_key = ["oneself", "key", "add", "ada", "--label=Manual", "--allow=*:write", "--site-write"]
    key = subprocess.check_output(add_key, text=True, cwd=cwd, env=env).strip()
    for page in PAGES:
        if page != FIRST:
            _run(page, WHILE_RUNNING, url=url, cwd=cwd, env=env | {"ONESELF_KEY": key})
    assert "Lives in Bergen" in (cwd / "myself/profile/facts.md").read_text(encoding="utf-8")


def run_restores(*, cwd, env):
    """Afterwards, into an instance that has never run."""
    _run("docs/backup.md", RESTORING, url="", cwd=cwd, env=env | {"ONESELF_DATA_DIR": str(cwd / "restored")})


def _run(page, wanted, *, url, cwd, env):
    script = "\n".join(filter(wanted.match, commands_in(page)))
    assert "://" not in ADDRESS.sub("", script), f"{page} names an address that is not the instance's"
    script = ADDRESS.sub(url, script).replace("osk_…", "$ONESELF_KEY").replace("~/", f"{cwd}/")
    shell = ["bash", "-euxo", "pipefail", "-c", f"{PRELUDE}\n{script}"]
    done = subprocess.run(shell, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, f"{page}\n{done.stdout}\n{done.stderr}"
