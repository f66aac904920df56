"""Works out what a fact is about, whether every agent needs it, and whether it is sensitive."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from contexts.core.vector import Vector
from contexts.search.embedding import current_encoder, current_probes
from contexts.search.encoders import EncoderUnavailable
from contexts.search.examples import themes
from contexts.search.probes import BATCH, Prediction, wait_for_probes
from contexts.search.relations import opens_with_relative
from contexts.search.topics import Topic

# The least scores that count.
ESSENTIAL = 0.35
SENSITIVE = 0.37
KEEPS_SAFE = 0.3


@dataclass(frozen=True)
class Labels:
    topic: Topic
    # Every agent needs it, whatever the task.
    essential: bool
    # `health` or `finances`, for a fact about the person's own health or money that agents can safely do without.
    sensitive_source: str | None


def classify(text: str, vector: Vector | None) -> Labels | None:
    """For a vector from `embed_query`. None when there is no model just now. It may be called in a transaction."""
    if vector is None or (probes := current_probes()) is None:
        return None
    prediction = probes.predict(vector)
    source = None if opens_with_relative(text) else _sensitive_source(prediction)
    return Labels(topic_of(prediction), prediction.essential >= ESSENTIAL, source)


def classify_texts(texts: Sequence[str]) -> list[Labels | None]:
    """It embeds the texts, so call it outside any transaction."""
    encoder = current_encoder()
    if not texts or encoder is None or wait_for_probes(encoder) is None:
        return [None] * len(texts)
    labels: list[Labels | None] = []
    for start in range(0, len(texts), BATCH):
        batch = [text or " " for text in texts[start : start + BATCH]]
        try:
            labels += map(classify, batch, encoder.encode(batch, urgent=False))
        except EncoderUnavailable:
            break
    return labels + [None] * (len(texts) - len(labels))


def topic_of(prediction: Prediction) -> Topic:
    """Squares let one clear theme outweigh several faint ones of a topic that has many."""
    totals = dict.fromkeys(Topic.values, 0.0)
    for theme, score in zip(themes(), np.square(prediction.themes.clip(0)).tolist(), strict=True):
        totals[theme.partition(".")[0]] += score
    return Topic(max(totals, key=totals.__getitem__))


def _sensitive_source(prediction: Prediction) -> str | None:
    sensitive = prediction.health + prediction.money
    if sensitive < max(SENSITIVE, prediction.essential) or prediction.safety >= KEEPS_SAFE:
        return None
    return "health" if prediction.health >= prediction.money else "finances"
