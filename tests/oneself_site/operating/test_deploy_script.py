"""docker/deploy, with a stand-in for `docker` that writes down how it was called."""

import os
import shutil
import subprocess

import pytest
import yaml

from tests.support.operating import oneself
from tests.support.services import CHECKOUT

STAND_IN = """#!/bin/sh
[ $# -gt 3 ] || exit 0
shift 3
echo "$*" >>"$CALLS"
case "$*" in *--password-stdin*) cat >>"$CALLS" ;; esac
case "$*" in *"${FAIL_ON:-nothing fails}"*) exit 1 ;; esac
"""
ADMINISTRATOR = ["ada", "ada@example.com", "a $ecret 'phrase'"]


@pytest.fixture
def folder(tmp_path):
    shutil.copy(CHECKOUT / "docker/deploy", tmp_path)
    shutil.copy(CHECKOUT / "docker/.env.example", tmp_path)
    (tmp_path / "docker").write_text(STAND_IN)
    (tmp_path / "docker").chmod(0o755)
    return tmp_path


def deploy(folder, *answers, fail_on="", arguments=()):
    calls = folder / "calls"
    calls.write_text("")
    environment = {"PATH": f"{folder}:{os.environ['PATH']}", "CALLS": calls, "FAIL_ON": fail_on}
    typed = "".join(f"{answer}\n" for answer in answers)
    result = subprocess.run(
        [folder / "deploy", *arguments], input=typed, env=environment, capture_output=True, text=True
    )
    return result.returncode, calls.read_text()


def settings_in(folder):
    return dict(line.split("=", 1) for line in (folder / ".env").read_text().splitlines() if line[:1].isupper())


def test_setup_asks_again_after_a_bad_answer_and_writes_settings_that_production_accepts(folder):
    status, calls = deploy(folder, "nginx", "caddy", "not a host", "https://me.example.com/", *ADMINISTRATOR)
    written = settings_in(folder)
    assert status == 0
    assert (written["ONESELF_ORIGIN"], written["COMPOSE_PROFILES"]) == ("https://me.example.com", "caddy")
    assert len({written[name] for name in ("POSTGRES_PASSWORD", "DATABASE_PASSWORD", "S3_SECRET")}) == 3
    assert (folder / ".env").stat().st_mode & 0o077 == 0
    assert calls.endswith("user add ada --email=ada@example.com --password-stdin --staff\na $ecret 'phrase'\n")
    image = {"ONESELF_PRODUCTION": "on", "ONESELF_TRUSTED_PROXIES": "172.29.80.10", "ONESELF_LOG_UNREDACTED": ""}
    assert oneself("diffsettings", **written, **image).returncode == 0


def test_a_setup_that_failed_is_finished_by_the_next_run(folder):
    assert deploy(folder, "local", "", fail_on="build")[0] == 1
    first = settings_in(folder)
    status, calls = deploy(folder, *ADMINISTRATOR)
    assert (status, settings_in(folder)) == (0, first)
    assert (first["ONESELF_ORIGIN"], first["COMPOSE_PROFILES"]) == ("http://localhost:8000", "")
    assert "user add ada" in calls


def test_an_update_backs_up_first_and_stops_if_it_cannot(folder):
    deploy(folder, "tailscale", "me.tail1234.ts.net", "tskey-auth-1", "")
    status, calls = deploy(folder)
    assert status == 0
    assert calls.index("migrate backup") < calls.index("build")
    status, calls = deploy(folder, fail_on="migrate backup")
    assert status == 1
    assert "build" not in calls


def test_an_update_pulls_images_and_removes_the_ways_in_that_are_not_chosen(folder):
    deploy(folder, "caddy", "me.example.com", "")
    settings = folder / ".env"
    settings.write_text(settings.read_text().replace("PROFILES=caddy", "PROFILES='tailscale'  # was caddy"))
    calls = deploy(folder)[1]
    assert calls.index("pull --ignore-buildable") < calls.index("rm --stop --force caddy") < calls.index("--remove-")
    assert "--force tailscale" not in calls


def test_a_restore_runs_as_the_owner_of_the_backup(folder):
    backup = folder / "my backup.zip"
    backup.touch(mode=0o600)
    if os.geteuid() == 0:
        os.chown(backup, 1234, 5678)
    calls = deploy(folder, arguments=["restore", backup])[1]
    assert f"--user {backup.stat().st_uid}:{backup.stat().st_gid} --volume {backup}:/backup.zip:ro" in calls


def test_a_restore_starts_the_database_and_only_a_real_one_stops_the_site(folder):
    backup = folder / "backup.zip"
    backup.touch()
    calls = deploy(folder, arguments=["restore", backup, "--replace"])[1]
    assert calls.index("postgres s3") < calls.index("stop web") < calls.index("migrate restore")
    for option in ("--check", "--trial"):
        calls = deploy(folder, arguments=["restore", backup, option])[1]
        assert (f"restore /backup.zip {option}" in calls, "stop" in calls) == (True, False)


def test_only_containers_that_hold_the_storage_key_share_a_network_with_the_store():
    services = yaml.safe_load((CHECKOUT / "docker/compose.yaml").read_text())["services"]
    networks = set(services.pop("s3")["networks"])
    for service in services.values():
        assert bool(networks & set(service["networks"])) == ("ONESELF_STORAGE_URL" in service.get("environment", {}))
