from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.db import OperationalError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from accounts.errors import NotFound, Refusal, Unauthorized, Unavailable
from oneself_site.monitoring.metrics import REGISTRY
from oneself_site.monitoring.probes import unapplied_migrations

READY_TIMEOUT_SECONDS = 3

# The check has a thread of its own, so that the answer does not wait for a database that hangs.
_checker = ThreadPoolExecutor(1, thread_name_prefix="readyz")
# Cached once true, because the check loads every migration.
_migrated = False


@never_cache
@require_safe
def alive(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "alive"})


@never_cache
@require_safe
def ready(request: HttpRequest) -> HttpResponse:
    """Only the database counts: reads and writes go on without Redis, the workers or the model."""
    check = _checker.submit(_is_migrated)
    try:
        is_migrated = check.result(READY_TIMEOUT_SECONDS)
    except (OperationalError, TimeoutError):
        check.cancel()
        return _refuse(Unavailable("The database does not answer. Run `oneself doctor`."))
    if not is_migrated:
        return _refuse(Unavailable("The database is behind this version. Run `oneself migrate`."))
    return JsonResponse({"status": "ready"})


def _is_migrated() -> bool:
    global _migrated
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        _migrated = _migrated or not unapplied_migrations()
    finally:
        connection.close()
    return _migrated


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.ONESELF_METRICS_TOKEN:
        return _refuse(NotFound("Metrics are off. Set ONESELF_METRICS_TOKEN to turn them on."))
    expected = f"Bearer {settings.ONESELF_METRICS_TOKEN}"
    if not constant_time_compare(request.headers.get("Authorization", ""), expected):
        refused = _refuse(Unauthorized("Send ONESELF_METRICS_TOKEN as a bearer token."))
        refused["WWW-Authenticate"] = "Bearer"
        return refused
    return HttpResponse(generate_latest(REGISTRY), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _refuse(refusal: Refusal) -> HttpResponse:
    return JsonResponse(refusal.as_json(), status=refusal.status)
