"""One JSON object a line. Text is left out unless its source is known never to quote a person."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

# Ours log ids by rule, and the others here speak only of connections and start-up. Any other library may
# put a path, a header or a rejected value in its message, so only the place that logged it is kept.
DISCREET_LOGGERS = (
    *("accounts.", "agent_api.", "contexts.", "grants.", "mcp_gateway.", "oneself_site.", "publicsite."),
    *("celery.beat.", "celery.worker.consumer.consumer.", "psycopg.pool.", "uvicorn.error."),
)
# Most errors quote the value at fault. These name only code, settings or servers.
DISCREET_ERRORS = {
    "builtins.ConnectionRefusedError",
    "builtins.ImportError",
    "builtins.ModuleNotFoundError",
    "builtins.NameError",
    "django.core.exceptions.ImproperlyConfigured",
    "django.template.exceptions.TemplateDoesNotExist",
    "psycopg.OperationalError",
    "psycopg_pool.PoolTimeout",
    "redis.exceptions.ConnectionError",
}
MOST_CAUSES = 5


class JsonFormatter(logging.Formatter):
    def __init__(self, *, redact: bool = True) -> None:
        super().__init__()
        self.redact = redact

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
        }
        if not self.redact or f"{record.name}.".startswith(DISCREET_LOGGERS):
            entry["message"] = record.getMessage()
        else:
            entry["message"] = f"Logged by {record.funcName} in {record.filename}:{record.lineno}"
        if current := request_id.get():
            entry["request_id"] = current
        entry |= getattr(record, "fields", {})
        if record.exc_info and record.exc_info[1]:
            entry["errors"] = self._describe_chain(record.exc_info[1])
        return json.dumps(entry, default=str)

    def _describe_chain(self, error: BaseException | None) -> list[dict[str, Any]]:
        chain: list[dict[str, Any]] = []
        while error is not None and len(chain) < MOST_CAUSES:
            chain.append(self._describe(error))
            if isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            else:
                error = error.__cause__ or error.__context__
        return chain

    def _describe(self, error: BaseException) -> dict[str, Any]:
        kind = f"{type(error).__module__}.{type(error).__qualname__}"
        described: dict[str, Any] = {"type": kind}
        if not self.redact or kind in DISCREET_ERRORS:
            described["message"] = str(error)
        described["stack"] = [
            f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        return described
