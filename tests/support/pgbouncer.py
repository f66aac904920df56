"""PgBouncer in transaction mode, in front of the test database."""

import os
import shutil
import socket
from contextlib import contextmanager

import psycopg
from psycopg.conninfo import conninfo_to_dict

from oneself_site.local.processes import Child


@contextmanager
def pgbouncer(layout, *, pool_size=2):
    """Gives the pooler's URL. It has so few server connections that its clients must share them."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "Install pgbouncer, as .ci/run does."
    database, options = conninfo_to_dict(layout.database_url()), {"cwd": layout.postgres}
    if os.geteuid() == 0:
        # It refuses to run as root. Like PostgreSQL, it starts as nobody inside the one folder that nobody may read.
        database["host"], options["user"] = "/proc/self/cwd", "nobody"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    configuration = layout.postgres / f"pgbouncer-{port}.ini"
    configuration.write_text(
        f"[databases]\noneself = {' '.join(f'{key}={value}' for key, value in database.items())}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        f"pool_mode = transaction\ndefault_pool_size = {pool_size}\nserver_round_robin = 1\n"
        "max_client_conn = 200\nserver_login_retry = 1\n"
    )
    url = f"postgres://oneself@127.0.0.1:{port}/oneself"
    child = Child(
        name=f"pgbouncer-{port}",
        command=[program, configuration.name],
        pid_folder=layout.run,
        log=layout.logs / f"pgbouncer-{port}.log",
        popen_options=options,
    )
    child.start()
    try:
        child.wait_until(lambda: _answers(url), seconds=30)
        yield url
    finally:
        child.kill()


def _answers(url):
    try:
        psycopg.connect(url, connect_timeout=2).close()
    except psycopg.OperationalError:
        return False
    return True
