"""Prometheus metrics. Requests are counted by each process; the rest describe the whole instance."""

from collections.abc import Iterator

from django.db import OperationalError
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from accounts.models import User
from oneself_site.monitoring.backlog import backlog_by_queue
from oneself_site.monitoring.probes import redis_answers

REGISTRY = CollectorRegistry()
REQUESTS = Counter("oneself_requests", "Requests answered.", ["method", "route", "status"], registry=REGISTRY)
REQUEST_SECONDS = Histogram("oneself_request_seconds", "Time to answer.", ["route"], registry=REGISTRY)

BACKLOG_FIGURES = {
    "waiting": "Jobs not yet done.",
    "failing": "Waiting jobs that have failed at least once.",
    "oldest_seconds": "Age of the oldest waiting job.",
}


class InstanceCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("oneself_redis_up", "Whether Redis answers.", redis_answers())
        try:
            from_database = list(self._from_database())
        except OperationalError:
            from_database = []
        yield GaugeMetricFamily("oneself_database_up", "Whether PostgreSQL answers.", bool(from_database))
        yield from from_database

    def _from_database(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("oneself_accounts", "Accounts.", User.objects.count())
        backlogs = backlog_by_queue()
        for figure, meaning in BACKLOG_FIGURES.items():
            family = GaugeMetricFamily(f"oneself_jobs_{figure}", meaning, labels=["queue"])
            for queue, backlog in backlogs.items():
                family.add_metric([queue], getattr(backlog, figure))
            yield family


ProcessCollector(registry=REGISTRY)
REGISTRY.register(InstanceCollector())
