"""Ends waits for PostgreSQL. A server that hangs enforces none of its own timeouts, and psycopg has none."""

import logging
import os
import select
import socket
import threading
import time
from contextlib import suppress
from typing import Any, NoReturn

import psycopg

from accounts import deadlines

logger = logging.getLogger(__name__)

CHECK_EVERY_SECONDS = 0.5
# After a wait this long, a new connection tests whether the server still answers.
PROBE_AFTER_SECONDS = 1
PROBE_TIMEOUT_SECONDS = 3
CANCEL_TIMEOUT_SECONDS = 2

# Since when each connection has been waiting for an answer.
_waiting: dict["WatchedConnection", float] = {}


class WatchedConnection(psycopg.Connection[Any]):
    # On the monotonic clock.
    last_used = 0.0

    def wait(self, *args: Any, **kwargs: Any) -> Any:
        """psycopg calls this for every exchange with the server."""
        _waiting[self] = time.monotonic()
        try:
            return super().wait(*args, **kwargs)
        finally:
            _waiting.pop(self, None)
            self.last_used = time.monotonic()

    def cut_off(self) -> None:
        """Shut its socket down, so that the thread that waits on it gets an `OperationalError`."""
        with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(self.fileno())) as duplicate:
            duplicate.shutdown(socket.SHUT_RDWR)


class Watchdog:
    def __init__(self) -> None:
        self.server_hangs = False
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()

    def start(self, conn_params: dict[str, Any]) -> None:
        """Safe to repeat. A thread does not survive a fork, so each worker process starts its own."""
        with self._starting:
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._watch, args=[conn_params], name="watchdog", daemon=True)
                self._thread.start()

    def report_hang(self) -> None:
        """New connections then fail at once, until the watchdog finds that the server answers again."""
        self.server_hangs = bool(deadlines.current.statement)

    def _watch(self, conn_params: dict[str, Any]) -> NoReturn:
        while True:
            time.sleep(CHECK_EVERY_SECONDS)
            if not deadlines.current.statement:
                continue
            if self.server_hangs or _waiting_longer_than(PROBE_AFTER_SECONDS):
                self.server_hangs = _hangs(conn_params)
            if self.server_hangs:
                logger.warning("The database does not answer.")
                for connection in _waiting_longer_than(0):
                    connection.cut_off()
            for connection in _waiting_longer_than(deadlines.current.statement):
                # Without the cancellation, the server would go on working for a client that has left.
                with suppress(psycopg.Error):
                    connection.cancel_safe(timeout=CANCEL_TIMEOUT_SECONDS)
                if connection in _waiting:
                    connection.cut_off()


def _waiting_longer_than(seconds: float) -> list[WatchedConnection]:
    now = time.monotonic()
    return [connection for connection, since in _waiting.copy().items() if now - since >= seconds]


def _hangs(conn_params: dict[str, Any]) -> bool:
    conn_params = conn_params | {"connect_timeout": PROBE_TIMEOUT_SECONDS}
    try:
        probe = psycopg.connect(**conn_params)
    except psycopg.OperationalError as error:
        # A refusal, such as "too many connections", is an answer.
        return isinstance(error, psycopg.errors.ConnectionTimeout)
    try:
        # A pooler accepts connections by itself, so only a query reaches the server.
        probe.pgconn.send_query(b"SELECT 1")
        return not is_readable(probe, within=PROBE_TIMEOUT_SECONDS)
    except psycopg.OperationalError:
        return False
    finally:
        probe.close()


def is_readable(connection: psycopg.Connection[Any], *, within: float = 0) -> bool:
    poller = select.poll()
    poller.register(connection.fileno(), select.POLLIN)
    return bool(poller.poll(within * 1000))


watchdog = Watchdog()
