"""An OpenAI-compatible embedding endpoint, for operators who want a larger model."""

import logging
import time
from collections.abc import Sequence

import httpx2

from contexts.core.vector import Vector
from contexts.search.encoders import EncoderUnavailable, unit

logger = logging.getLogger(__name__)

QUERY_TIMEOUT_SECONDS = 3
BATCH_TIMEOUT_SECONDS = 60
PAUSE_AFTER_FAILURE_SECONDS = 15
# A vector has to fit in one page of PostgreSQL.
MAX_DIMENSIONS = 3840
MAX_CHARACTERS = 2000


class RemoteEncoder:
    def __init__(self, *, url: str, model: str, key: str) -> None:
        self.name = model
        self._url = url.rstrip("/").removesuffix("/embeddings") + "/embeddings"
        self._client = httpx2.Client(headers={"Authorization": f"Bearer {key}"} if key else {})
        self._paused_until = 0.0

    def prepare(self) -> None:
        self.encode(["ready"], urgent=False)

    def encode(self, texts: Sequence[str], *, urgent: bool) -> list[Vector]:
        # After a failure, callers go on with keywords at once rather than each waiting for a timeout.
        if urgent and time.monotonic() < self._paused_until:
            raise EncoderUnavailable("The embedding endpoint failed a moment ago.")
        try:
            return self._request(texts, timeout=QUERY_TIMEOUT_SECONDS if urgent else BATCH_TIMEOUT_SECONDS)
        except EncoderUnavailable as error:
            logger.warning("%s Check ONESELF_EMBEDDING_URL, _MODEL and _KEY.", error)
            self._paused_until = time.monotonic() + PAUSE_AFTER_FAILURE_SECONDS
            raise

    def _request(self, texts: Sequence[str], *, timeout: float) -> list[Vector]:
        body = {"model": self.name, "input": [text[:MAX_CHARACTERS] for text in texts]}
        try:
            response = self._client.post(self._url, json=body, timeout=timeout)
        except httpx2.HTTPError as error:
            raise EncoderUnavailable(f"The embedding endpoint gave no answer ({type(error).__name__}).") from None
        if not response.is_success:
            raise EncoderUnavailable(f"The embedding endpoint answered {response.status_code}.")
        try:
            rows = {row["index"]: row["embedding"] for row in response.json()["data"]}
            vectors = [unit(rows[index]) for index in range(len(texts))]
        except (KeyError, TypeError, ValueError):
            raise EncoderUnavailable("The embedding endpoint did not give a vector for each text.") from None
        if any(len(vector) > MAX_DIMENSIONS for vector in vectors):
            raise EncoderUnavailable(f"The endpoint's vectors have more than {MAX_DIMENSIONS} dimensions.")
        return vectors
