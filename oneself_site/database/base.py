import logging
from typing import Any

import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool, PoolTimeout

logger = logging.getLogger(__name__)

SUSPICIOUS_WAIT_SECONDS = 0.5
BYPASSES_ROW_SECURITY = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
UNSAFE_ROLE = (
    "The role in DATABASE_URL is a superuser or has BYPASSRLS, so row-level security would not hold. "
    "Use an ordinary role that owns the database: CREATE ROLE oneself LOGIN PASSWORD '...'."
)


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
        try:
            pool.check_connection(connection)
        except psycopg.OperationalError:
            # After a restart every idle connection is dead. With CONN_HEALTH_CHECKS the pool would find
            # that out one by one, doubling its pause each time, until the request timed out.
            pool.putconn(connection)
            pool.drain()
            connection = _take(pool, conn_params)
        return connection

    def _vet_role(self, conn_params: dict[str, Any]) -> None:
        with psycopg.connect(**conn_params) as connection:
            if connection.execute(BYPASSES_ROW_SECURITY).fetchone() == (True,):
                if self.settings_dict.get("REFUSE_UNSAFE_ROLE"):
                    raise ImproperlyConfigured(UNSAFE_ROLE)
                logger.warning(UNSAFE_ROLE)
        DatabaseWrapper._role_is_vetted = True


def _take(pool: ConnectionPool[Any], conn_params: dict[str, Any]) -> Any:
    try:
        return pool.getconn(timeout=SUSPICIOUS_WAIT_SECONDS)
    except PoolTimeout:
        # A busy server is worth waiting for. One that is down raises here, with the real reason.
        psycopg.connect(**conn_params).close()
        return pool.getconn()
