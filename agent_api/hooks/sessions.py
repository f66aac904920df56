"""The ids of the items that each conversation has been sent, so that none is sent twice.

They are kept in Redis. While it is down, hooks still answer, and may repeat an item.
"""

from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any

from accounts import redis_client
from contexts.core.access import Access
from contexts.core.results import Seen
from grants.credentials import digest

# After the last addition. A conversation that is resumed later gets a new briefing.
LIFETIME = timedelta(days=1)


class Session:
    def __init__(self, access: Access, session_id: str | None) -> None:
        self.key = f"hook-session:{access.author.pk}:{digest(session_id)}" if session_id else None

    def sent_ids(self) -> set[str]:
        ids = self._send(lambda pipeline: pipeline.smembers(self.key))
        return {id.decode() for id in ids or ()}

    def add(self, sent: Iterable[Seen]) -> None:
        if ids := [seen.id for seen in sent]:
            self._send(lambda pipeline: pipeline.sadd(self.key, *ids).expire(self.key, LIFETIME))

    def clear(self) -> None:
        self._send(lambda pipeline: pipeline.delete(self.key))

    def _send(self, commands: Callable[[Any], Any]) -> Any:
        """The result of the first command, or None without a session id or without Redis."""
        return redis_client.ask(lambda redis: commands(redis.pipeline()).execute()[0]) if self.key else None
