"""The embedding model that the settings choose. Never embed inside a transaction: locks would wait."""

import math
import threading
from functools import cache
from pathlib import Path

from django.conf import settings

from contexts.core.vector import Vector
from contexts.search.baseline import Baseline, baseline_of
from contexts.search.encoders import Encoder, EncoderUnavailable
from contexts.search.encoders.local import LocalEncoder
from contexts.search.encoders.remote import RemoteEncoder
from contexts.search.probes import Probes, ready_probes, wait_for_probes


def embed_query(text: str) -> Vector | None:
    """The vector of `text`, or None when there is no model just now. Never waits for a download."""
    encoder = current_encoder()
    if encoder is None or not text.strip():
        return None
    try:
        # Prepared here, outside any transaction, so that ranking and classifying find them ready.
        baseline_of(encoder)
        wait_for_probes(encoder)
        return encoder.encode([text], urgent=True)[0]
    except EncoderUnavailable:
        return None


def warm_up() -> None:
    """Start fetching or loading the model, so that the first caller finds it ready. Returns at once."""
    threading.Thread(target=embed_query, args=["ready"], name="model-warm-up", daemon=True).start()


def model_name() -> str:
    """The name that current vectors carry; empty when embedding is off."""
    encoder = current_encoder()
    return encoder.name if encoder else ""


def current_baseline() -> Baseline | None:
    """Call it only with a vector from `embed_query` in hand, which has measured it outside the transaction."""
    encoder = current_encoder()
    return baseline_of(encoder) if encoder else None


def sharpened(vector: Vector | None) -> Vector | None:
    """The vector to scan with, so that vague passages do not lie close to every query."""
    baseline = None if vector is None else current_baseline()
    return None if vector is None or baseline is None else baseline.sharpened(vector)


def relevant_closeness(vector: Vector | None) -> float:
    """The least product with a sharpened vector that counts as evidence."""
    baseline = None if vector is None else current_baseline()
    return baseline.relevant_closeness if baseline else math.inf


def current_probes() -> Probes | None:
    """None until `embed_query` has had them fitted. Never waits."""
    encoder = current_encoder()
    return ready_probes(encoder) if encoder else None


def current_encoder() -> Encoder | None:
    if settings.ONESELF_EMBEDDING_MODEL == "off":
        return None
    if settings.ONESELF_EMBEDDING_URL:
        return _remote(settings.ONESELF_EMBEDDING_URL, settings.ONESELF_EMBEDDING_MODEL, settings.ONESELF_EMBEDDING_KEY)
    return _local(settings.ONESELF_CACHE_DIR, settings.ONESELF_MODEL_SOURCE)


@cache
def _local(cache_dir: Path, source: str) -> Encoder:
    return LocalEncoder(cache=Path(cache_dir), source=source)


@cache
def _remote(url: str, model: str, key: str) -> Encoder:
    return RemoteEncoder(url=url, model=model, key=key)
