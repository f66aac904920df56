import contextlib
import os
import signal
import socket
import subprocess
import time

import httpx2
import psutil
import psycopg
import pytest

from oneself_site.local.layout import Layout
from oneself_site.local.processes import POLL_SECONDS
from oneself_site.queues import QUEUES
from tests.support.operating import ONESELF, oneself


class Instance:
    """`oneself up` in a data folder with a long, odd name, under a folder that other users cannot enter."""

    def __init__(self, folder):
        self.layout = Layout(folder / ("我的 data " + "x" * 80))
        self.environment = {"ONESELF_DATA_DIR": str(self.layout.root), "ONESELF_SECRET_KEY": ""}
        self.environment["ONESELF_EMBEDDING_MODEL"] = "off"
        self.port = 0

    def start(self):
        self.process = subprocess.Popen(
            [*ONESELF, "up", f"--port={self.port}"],
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.url = self.wait_for("OneSelf is running at ").split()[4]
        self.port = int(self.url.rpartition(":")[2])

    def wait_for(self, text):
        for line in self.process.stdout:
            if text in line:
                return line
        pytest.fail(f"`up` ended without saying {text!r}")

    def wait_until(self, ready):
        deadline = time.monotonic() + 90
        while not ready():
            assert time.monotonic() < deadline
            time.sleep(POLL_SECONDS)

    def end(self, signal_number):
        self.process.send_signal(signal_number)
        self.process.wait(60)
        self.process.stdout.close()

    def get(self, path):
        return httpx2.get(self.url + path, timeout=60, trust_env=False)

    def processes(self):
        return psutil.Process(self.process.pid).children(recursive=True)


def survivors(processes):
    living = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process.cmdline())
    return living


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    instance = Instance(tmp_path_factory.mktemp("up"))
    instance.start()
    yield instance
    instance.end(signal.SIGTERM)
    instance.layout.socket_root.unlink()


@pytest.fixture
def instance(shared):
    if shared.process.poll() is not None:
        shared.start()
    return shared


def test_it_serves_pages_and_static_files(instance):
    assert instance.get("/readyz").json() == {"status": "ready"}
    assert "<form" in instance.get("/accounts/signup/").text
    assert instance.get("/static/css/theme.css").headers["content-type"].startswith("text/css")


def test_only_the_web_server_has_a_port_and_it_is_on_loopback(instance):
    addresses = set()
    for process in instance.processes():
        with contextlib.suppress(psutil.NoSuchProcess):
            addresses |= {tuple(each.laddr) for each in process.net_connections() if each.status == "LISTEN"}
    assert addresses == {("127.0.0.1", instance.port)}
    assert instance.layout.root.stat().st_mode & 0o077 == 0
    assert instance.layout.secret_key.stat().st_mode & 0o077 == 0


def test_the_sweep_sends_lost_jobs_and_a_stuck_bulk_job_delays_no_other(instance):
    bulk = next(child for child in psutil.Process(instance.process.pid).children() if "bulk" in child.cmdline())
    assert oneself("user", "add", "bob", "--email=bob@example.com", **instance.environment).returncode == 0
    bulk.suspend()
    try:
        with psycopg.connect(instance.layout.database_url(), autocommit=True) as database:
            database.execute(
                "INSERT INTO accounts_job (owner_id, task, key, queue, revision, failures, created_at, resend_at) "
                "SELECT id, %s, queue, queue, 1, 0, now(), now() FROM accounts_user, unnest(%s::text[]) AS queue "
                "WHERE handle = 'bob'",
                ["run_imports", list(QUEUES)],
            )
            waiting = "SELECT array_agg(queue) FROM accounts_job WHERE key = queue"
            instance.wait_until(lambda: database.execute(waiting).fetchone() == (["bulk"],))
    finally:
        bulk.resume()


def test_a_second_instance_is_told_where_the_first_is(instance):
    second = oneself("up", "--port=0", **instance.environment)
    assert second.returncode == 1
    assert second.stderr.startswith(f"OneSelf is already running at {instance.url}")
    assert instance.get("/readyz").status_code == 200


def test_a_web_server_that_dies_is_replaced(instance):
    next(child for child in psutil.Process(instance.process.pid).children() if "serve" in child.cmdline()).kill()
    instance.wait_for("Web server stopped")
    assert instance.get("/readyz").status_code == 200


def test_it_starts_again_after_kill_9_and_stops_everything_on_ctrl_c(instance):
    added = oneself("user", "add", "ada", "--email=ada@example.com", **instance.environment)
    assert added.returncode == 0, added.stderr
    secret_key, orphans = instance.layout.secret_key.read_text(), instance.processes()

    instance.end(signal.SIGKILL)
    instance.start()

    key = oneself("key", "add", "ada", "--label=Test", "--allow=profile:read", **instance.environment).stdout.strip()
    whoami = httpx2.get(f"{instance.url}/pcp/v1/whoami", headers={"X-Api-Key": key}, timeout=60, trust_env=False)
    assert whoami.status_code == 200
    assert instance.layout.secret_key.read_text() == secret_key
    assert survivors(orphans) == []

    children = instance.processes()
    instance.end(signal.SIGINT)
    assert instance.process.returncode == 0
    assert survivors(children) == []


def test_a_taken_port_gets_a_plain_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = oneself("up", f"--port={port}", ONESELF_DATA_DIR=str(tmp_path))
    assert (result.returncode, result.stderr) == (1, f"Port {port} is already in use. Choose another with --port.\n")


def test_a_mirror_without_the_packages_gets_a_plain_message(tmp_path):
    folders = {"ONESELF_DATA_DIR": str(tmp_path / "data"), "ONESELF_CACHE_DIR": str(tmp_path / "cache")}
    result = oneself("up", "--port=0", ONESELF_CONDA_CHANNEL=tmp_path.as_uri(), **folders)
    assert result.returncode == 1
    assert "set ONESELF_CONDA_CHANNEL" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_command_with_no_instance_says_how_to_start_one_and_creates_nothing(tmp_path):
    result = oneself("migrate", "--skip-checks", ONESELF_DATA_DIR=str(tmp_path / "data"))
    assert result.returncode == 1
    assert "Start `oneself up`" in result.stderr
    assert "Traceback" not in result.stderr
    assert not (tmp_path / "data").exists()
