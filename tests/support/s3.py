"""A pytest plugin: a real S3 server, SeaweedFS, on loopback."""

import json
import secrets
import shutil
import signal
import socket
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.test import override_settings

from oneself_site.local.binaries import ensure_binaries
from oneself_site.local.processes import Child
from oneself_site.settings.addresses import storage_backend

BUCKET = "oneself"
_PORTS = [f"{part}.port{grpc}" for part in ("master", "volume", "filer", "s3") for grpc in ("", ".grpc")]


class S3Server:
    """`url` is a value for ONESELF_STORAGE_URL. It stays good, and so do the objects, across `stop` and `start`."""

    def __init__(self, folder):
        programs = ensure_binaries(
            settings.ONESELF_CACHE_DIR, packages=("seaweedfs 4.*",), folder="seaweedfs", what="SeaweedFS"
        )
        key, secret, ports = secrets.token_hex(8), secrets.token_hex(16), _free_ports(_PORTS)
        self._ports = list(ports.values())
        self.endpoint = f"http://127.0.0.1:{ports['s3.port']}"
        self._options = f"endpoint_url={self.endpoint}&region_name=us-east-1&addressing_style=path"
        self._root = f"s3://{key}:{secret}@{BUCKET}"
        self.url = self.url_of("store")
        identity = {"name": "tests", "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        # A new server adds its first volume at once, and waits 15 s before any other.
        (folder / "master.toml").write_text("[master.volume_growth]\ncopy_1 = 1\n")
        self._election = folder / "master"
        options = {
            **ports,
            "dir": folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.dir": self._election,
            "master.volumeSizeLimitMB": 1024,
            "volume.max": 100,
            "volume.minFreeSpace": 0,
            "volume.preStopSeconds": 0,
            "s3": "true",
            "s3.config": folder / "s3.json",
            "s3.port.iceberg": 0,
        }
        self._child = Child(
            name="SeaweedFS",
            command=[programs / "weed", "server", *(f"-{name}={value}" for name, value in options.items())],
            pid_folder=folder,
            log=folder / "weed.log",
            environment={"HOME": str(folder)},
            stop_signal=signal.SIGKILL,
            popen_options={"cwd": folder},
        )
        # With its own credentials, boto3 has no reason to look for any.
        self._client = boto3.client(
            "s3",
            endpoint_url=self.endpoint,
            aws_access_key_id=key,
            aws_secret_access_key=secret,
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}, s3={"addressing_style": "path"}, proxies={}),
        )

    def url_of(self, prefix):
        return f"{self._root}/{prefix}?{self._options}"

    def start(self):
        # A server that remembers an election spends 20 s on the next one.
        shutil.rmtree(self._election, ignore_errors=True)
        self._election.mkdir()
        self._child.start()
        self._child.wait_until(self._stores_objects)

    def stop(self):
        self._child.stop()
        self._client.close()
        # SeaweedFS names its sockets after its ports, puts them here whatever it is told, and leaves them.
        for port in self._ports:
            for leftover in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                leftover.unlink()

    def _stores_objects(self):
        with suppress(BotoCoreError, ClientError):
            self._client.create_bucket(Bucket=BUCKET)
        with suppress(BotoCoreError, ClientError):
            return self._client.put_object(Bucket=BUCKET, Key="ready", Body=b"yes")
        return False


@contextmanager
def storage_at(url):
    """Point this process at other storage."""
    with override_settings(STORAGES={**settings.STORAGES, "default": storage_backend(url)}):
        yield url


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    server = S3Server(tmp_path_factory.mktemp("s3"))
    try:
        server.start()
        yield server
    finally:
        server.stop()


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
