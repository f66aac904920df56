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
MAX_BATCH = 64
# Endpoints differ in which of these they answer to too many texts in one request.
TOO_LARGE_STATUSES = {400, 413, 422}


class _RequestRefused(EncoderUnavailable):
    """The endpoint refused a request that it might take with fewer texts."""


class RemoteEncoder:
    def __init__(self, *, url: str, model: str, key: str) -> None:
        self.name = model
        self._url = url.rstrip("/").removesuffix("/embeddings") + "/embeddings"
        self._client = httpx2.Client(headers={"Authorization": f"Bearer {key}"} if key else {})
        self._paused_until = 0.0
        self._batch_size = MAX_BATCH

    def prepare(self) -> None:
        """Sends a full batch, which finds the endpoint's limit or shows `doctor` that real work would fail."""
        self.encode(["ready"] * MAX_BATCH, urgent=False)

    def encode(self, texts: Sequence[str], *, urgent: bool) -> list[Vector]:
        # After a failure, callers go on with keywords at once rather than each waiting for a timeout.
        if urgent and time.monotonic() < self._paused_until:
            raise EncoderUnavailable("The embedding endpoint failed a moment ago.")
        try:
            return self._in_batches(texts, timeout=QUERY_TIMEOUT_SECONDS if urgent else BATCH_TIMEOUT_SECONDS)
        except EncoderUnavailable as error:
            logger.warning("%s Check ONESELF_EMBEDDING_URL, _MODEL and _KEY.", error)
            self._paused_until = time.monotonic() + PAUSE_AFTER_FAILURE_SECONDS
            raise

    def _in_batches(self, texts: Sequence[str], *, timeout: float) -> list[Vector]:
        """Halves the batch size until the endpoint takes it, and keeps the size that worked."""
        size = self._batch_size
        vectors: list[Vector] = []
        while batch := texts[len(vectors) : len(vectors) + size]:
            try:
                vectors += self._request(batch, timeout=timeout)
            except _RequestRefused:
                if len(batch) == 1:
                    raise
                size = len(batch) // 2
        self._batch_size = size
        return vectors

    def _request(self, texts: Sequence[str], *, timeout: float) -> list[Vector]:
        body = {"model": self.name, "input": [text[:MAX_CHARACTERS] for text in texts]}
        try:
            response = self._client.post(self._url, json=body, timeout=timeout)
        except httpx2.HTTPError as error:
            raise EncoderUnavailable(f"The embedding endpoint gave no answer ({type(error).__name__}).") from None
        if not response.is_success:
            failure = _RequestRefused if response.status_code in TOO_LARGE_STATUSES else EncoderUnavailable
            raise failure(f"The embedding endpoint answered {response.status_code}.")
        try:
            data = response.json()["data"]
            # Some endpoints leave out every `index`, and some only an `index` of 0.
            numbered = any(row.get("index") for row in data)
            rows = {(row.get("index") or 0) if numbered else place: row["embedding"] for place, row in enumerate(data)}
            vectors = [unit(rows[index]) for index in range(len(texts))]
        except (AttributeError, KeyError, TypeError, ValueError):
            raise EncoderUnavailable("The embedding endpoint did not give a vector for each text.") from None
        if any(len(vector) > MAX_DIMENSIONS for vector in vectors):
            raise EncoderUnavailable(f"The endpoint's vectors have more than {MAX_DIMENSIONS} dimensions.")
        return vectors
