import logging
import time
from typing import Any

import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool, PoolTimeout

from accounts import deadlines
from oneself_site.database.watchdog import WatchedConnection, is_readable, watchdog

logger = logging.getLogger(__name__)

FIRST_POOL_WAIT_SECONDS = 0.5
PING_AFTER_SECONDS = 1
# On one connection. Each holds some tens of kilobytes in PostgreSQL.
MOST_PREPARED_STATEMENTS = 300
BYPASSES_ROW_SECURITY = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
UNSAFE_ROLE = (
    "The role in DATABASE_URL is a superuser or has BYPASSRLS, so row-level security would not hold. "
    "Use an ordinary role that owns the database: CREATE ROLE oneself LOGIN PASSWORD '...'."
)


class Connection(WatchedConnection):
    is_set_up = False


class DatabaseWrapper(base.DatabaseWrapper):
    _role_is_checked = False

    def __init__(self, settings_dict: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if pool_options := settings_dict["OPTIONS"].get("pool"):
            pool_options["connection_class"] = Connection
        super().__init__(settings_dict, *args, **kwargs)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        pool: ConnectionPool[Connection] | None = self.pool  # type: ignore[attr-defined]
        if pool is None:
            return super().get_new_connection(conn_params)
        if not DatabaseWrapper._role_is_checked:
            self._check_role(conn_params)
        if deadlines.current.statement:
            watchdog.start(conn_params)
        self.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
        pool.open()
        for _attempt in range(2):
            connection = _take(pool, conn_params)
            if _make_ready(connection):
                return connection
            # After a restart every idle connection is dead. With CONN_HEALTH_CHECKS the pool would find
            # that out one by one, doubling its pause each time, until the request timed out.
            pool.putconn(connection)
            pool.drain()
        raise psycopg.OperationalError("The database closed a new connection.")

    def _check_role(self, conn_params: dict[str, Any]) -> None:
        with psycopg.connect(**conn_params) as connection:
            if connection.execute(BYPASSES_ROW_SECURITY).fetchone() == (True,):
                if self.settings_dict.get("REFUSE_UNSAFE_ROLE"):
                    raise ImproperlyConfigured(UNSAFE_ROLE)
                logger.warning(UNSAFE_ROLE)
        DatabaseWrapper._role_is_checked = True


def _take(pool: ConnectionPool[Connection], conn_params: dict[str, Any]) -> Connection:
    if watchdog.server_hangs:
        raise psycopg.OperationalError("The database does not answer.")
    try:
        return pool.getconn(timeout=FIRST_POOL_WAIT_SECONDS)
    except PoolTimeout:
        # A busy server is worth waiting for. One that is down raises here, with the real reason.
        try:
            psycopg.connect(**conn_params).close()
        except psycopg.errors.ConnectionTimeout:
            watchdog.report_hang()
            raise
        return pool.getconn()


def _make_ready(connection: Connection) -> bool:
    """Returns False if the connection is dead."""
    try:
        if not connection.is_set_up:
            _set_up(connection)
        # Skip the ping for one used in the last second, unless its socket is readable: the server closed it.
        elif time.monotonic() - connection.last_used > PING_AFTER_SECONDS or is_readable(connection):
            ConnectionPool.check_connection(connection)
    except psycopg.OperationalError:
        return False
    return True


def _set_up(connection: Connection) -> None:
    """Turn prepared statements on, unless a pooler is in between: it may give each transaction another session.

    A pooler makes up the process id that it announces, so it differs from the one that PostgreSQL reports.
    """
    if connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,):
        connection.prepare_threshold, connection.prepared_max = 5, MOST_PREPARED_STATEMENTS
    connection.is_set_up = True
