"""The embedded Redis. It saves nothing: the database holds all work, and a sweep resends what was lost."""

import socket
from pathlib import Path

from oneself_site.local.layout import Layout
from oneself_site.local.processes import Child

OPTIONS = ("--port", "0", "--unixsocket", "redis.sock", "--unixsocketperm", "600", "--save", "")


def start_redis(layout: Layout, *, binaries: Path) -> Child:
    server = Child(
        name="Redis",
        command=[binaries / "redis-server", *OPTIONS],
        pid_folder=layout.run,
        log=layout.logs / "redis.log",
        environment={},
        popen_options={"cwd": layout.redis},
    )
    server.start()
    try:
        server.wait_until(lambda: _accepts_connections(layout))
    except BaseException:
        server.stop()
        raise
    return server


def _accepts_connections(layout: Layout) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(layout.socket_root / "redis" / "redis.sock")) == 0
