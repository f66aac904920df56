"""A pytest plugin: a real S3 server, SeaweedFS, on loopback."""

import json
import secrets
import signal
import socket
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.test import override_settings

from oneself_site.local import StartupError
from oneself_site.local.binaries import ensure_binaries
from oneself_site.local.processes import Child
from oneself_site.settings.addresses import storage_backend

BUCKET = "oneself"
_GATEWAY_PORTS = ["port", "port.grpc"]
_STORE_PORTS = [f"{part}.{port}" for part in ("master", "volume", "filer") for port in _GATEWAY_PORTS]


class S3Server:
    """`url` is a value for ONESELF_STORAGE_URL. `stop` and `start` make an outage, which the objects outlast."""

    def __init__(self, folder):
        ports = self._ports = _free_ports([*_STORE_PORTS, *_GATEWAY_PORTS])
        key, secret = secrets.token_hex(8), secrets.token_hex(16)
        endpoint = f"http://127.0.0.1:{ports['port']}"
        self._address = f"s3://{key}:{secret}@{BUCKET}/{{}}?endpoint_url={endpoint}&region_name=us-east-1"
        self.url = self.url_of("store")
        identity = {"name": "tests", "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        store = {
            "dir": folder,
            "ip": "127.0.0.1",
            "master.telemetry": "false",
            "filer": "true",
            "filer.collection": BUCKET,
            "volume.max": 7,
            "volume.minFreeSpace": 0,
        }
        self._store = _weed("server", folder, store | {name: ports[name] for name in _STORE_PORTS})
        # The gateway is a process of its own because it restarts in a second, and the store in twenty.
        filer = f"127.0.0.1:{ports['filer.port']}.{ports['filer.port.grpc']}"
        gateway = {"filer": filer, "config": folder / "s3.json", "port.iceberg": 0}
        self._gateway = _weed("s3", folder, gateway | {name: ports[name] for name in _GATEWAY_PORTS})
        # With its own credentials, boto3 has no reason to look for any.
        self._client = boto3.client(
            "s3",
            endpoint_url=endpoint,
            aws_access_key_id=key,
            aws_secret_access_key=secret,
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}),
        )

    @property
    def pid(self):
        return self._gateway.process.pid

    def url_of(self, prefix):
        return self._address.format(prefix)

    def warm_up(self):
        if not self._store.running:
            self._store.start()

    def start(self):
        self.warm_up()
        self._gateway.start()
        self._gateway.wait_until(self._stores_objects)

    def stop(self):
        self._gateway.stop()

    def close(self):
        self.stop()
        self._store.stop()
        self._client.close()
        # SeaweedFS names its sockets after its ports, puts them here whatever it is told, and leaves them.
        for port in self._ports.values():
            for leftover in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                leftover.unlink()

    def _stores_objects(self):
        with suppress(BotoCoreError, ClientError):
            self._client.create_bucket(Bucket=BUCKET)
        with suppress(BotoCoreError, ClientError):
            # The first write is always taken. The second waits until the store has warmed up.
            return all(self._client.put_object(Bucket=BUCKET, Key="ready", Body=b"yes") for _ in range(2))
        return False


def _weed(command, folder, options):
    cache = settings.ONESELF_CACHE_DIR
    programs = ensure_binaries(cache, packages=("seaweedfs 4.*",), folder="seaweedfs", what="SeaweedFS")
    flags = [f"-{name}={value}" for name, value in {**options, "ip.bind": "127.0.0.1"}.items()]
    return Child(
        name=f"weed-{command}",
        command=[programs / "weed", command, *flags],
        pid_folder=folder,
        log=folder / f"{command}.log",
        environment={"HOME": str(folder)},
        stop_signal=signal.SIGKILL,
        popen_options={"cwd": folder},
    )


@contextmanager
def storage_at(url):
    """Point this process at other storage."""
    with override_settings(STORAGES={**settings.STORAGES, "default": storage_backend(url)}):
        yield url


@pytest.fixture(scope="session")
def _s3_server(tmp_path_factory):
    with closing(S3Server(tmp_path_factory.mktemp("s3"))) as server:
        yield server


@pytest.fixture(scope="session", autouse=True)
def _s3_head_start(request):
    """SeaweedFS holds back writes for its first 15 s. Let those pass while other tests run."""
    if any({"s3", "storage"} & {*test.fixturenames} for test in request.session.items):
        # If it cannot be fetched, only the tests that need it should fail.
        with suppress(StartupError):
            request.getfixturevalue("_s3_server").warm_up()


@pytest.fixture(scope="session")
def s3(_s3_server):
    _s3_server.start()
    return _s3_server


@pytest.fixture
def folder_storage(tmp_path):
    """Empty storage for this process alone. Gives its ONESELF_STORAGE_URL."""
    with storage_at(str(tmp_path / "storage")) as url:
        yield url


@pytest.fixture(params=["folder", "s3"])
def storage(request):
    """The same, once on a folder and once on S3."""
    if request.param == "folder":
        yield request.getfixturevalue("folder_storage")
        return
    with storage_at(request.getfixturevalue("s3").url_of(secrets.token_hex(4))) as url:
        yield url


@pytest.fixture
def storage_down():
    """`with storage_down():` aims this process at an S3 port of the test's own, which refuses every connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
        yield lambda: storage_at(f"s3://key:secret@{BUCKET}?endpoint_url={endpoint}&region_name=us-east-1")


def _free_ports(names):
    with ExitStack() as stack:
        return {name: stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for name in names}
