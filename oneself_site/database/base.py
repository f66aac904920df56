import logging
import math
import select
import time
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool, PoolTimeout

logger = logging.getLogger(__name__)

SUSPICIOUS_WAIT_SECONDS = 0.5
TRUSTED_SECONDS = 1
# On one connection. Each holds some tens of kilobytes in PostgreSQL.
MOST_PREPARED_STATEMENTS = 300
BYPASSES_ROW_SECURITY = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
UNSAFE_ROLE = (
    "The role in DATABASE_URL is a superuser or has BYPASSRLS, so row-level security would not hold. "
    "Use an ordinary role that owns the database: CREATE ROLE oneself LOGIN PASSWORD '...'."
)

_last_used: WeakKeyDictionary[Any, float] = WeakKeyDictionary()


class DatabaseWrapper(base.DatabaseWrapper):
    _role_is_vetted = False

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        pool: ConnectionPool[Any] | None = self.pool  # type: ignore[attr-defined]
        if pool is None:
            return super().get_new_connection(conn_params)
        if not DatabaseWrapper._role_is_vetted:
            self._vet_role(conn_params)
        self.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
        pool.open()
        connection = _take(pool, conn_params)
        if not _is_alive(connection):
            # After a restart every idle connection is dead. With CONN_HEALTH_CHECKS the pool would find
            # that out one by one, doubling its pause each time, until the request timed out.
            pool.putconn(connection)
            pool.drain()
            connection = _take(pool, conn_params)
        if connection not in _last_used:
            _allow_prepared_statements(connection)
        return connection

    def close(self) -> None:
        if self.connection is not None:
            _last_used[self.connection] = time.monotonic()
        super().close()

    def _vet_role(self, conn_params: dict[str, Any]) -> None:
        with psycopg.connect(**conn_params) as connection:
            if connection.execute(BYPASSES_ROW_SECURITY).fetchone() == (True,):
                if self.settings_dict.get("REFUSE_UNSAFE_ROLE"):
                    raise ImproperlyConfigured(UNSAFE_ROLE)
                logger.warning(UNSAFE_ROLE)
        DatabaseWrapper._role_is_vetted = True


def _allow_prepared_statements(connection: Any) -> None:
    """Turn them on unless a pooler is in between, since it may give each transaction another session.

    A pooler makes up the process id that it announces, so it differs from the one that PostgreSQL reports.
    """
    if connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,):
        connection.prepare_threshold, connection.prepared_max = 5, MOST_PREPARED_STATEMENTS


def _is_alive(connection: Any) -> bool:
    """Skip the ping for a connection used in the last second, unless its socket is readable: the server closed it."""
    is_fresh = time.monotonic() - _last_used.get(connection, -math.inf) < TRUSTED_SECONDS
    try:
        if not is_fresh or _is_readable(connection):
            ConnectionPool.check_connection(connection)
    except psycopg.OperationalError:
        return False
    return True


def _is_readable(connection: Any) -> bool:
    socket = select.poll()
    socket.register(connection.pgconn.socket, select.POLLIN)
    return bool(socket.poll(0))


def _take(pool: ConnectionPool[Any], conn_params: dict[str, Any]) -> Any:
    try:
        return pool.getconn(timeout=SUSPICIOUS_WAIT_SECONDS)
    except PoolTimeout:
        # A busy server is worth waiting for. One that is down raises here, with the real reason.
        psycopg.connect(**conn_params).close()
        return pool.getconn()
