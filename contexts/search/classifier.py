"""Works out what a fact is about, whether every agent needs it, and whether it is sensitive."""

from collections.abc import Sequence
from dataclasses import dataclass

from contexts.core.vector import Vector
from contexts.search.embedding import current_encoder, current_probes
from contexts.search.encoders import EncoderUnavailable
from contexts.search.labels import topic_of
from contexts.search.probes import BATCH, Prediction, wait_for_probes
from contexts.search.relations import opens_with_relative
from contexts.search.sensitive_words import HEALTH_WORDS, MONEY_WORDS, is_mild_allergy, names_danger
from contexts.search.topics import Topic

# The least scores that count.
ESSENTIAL = 0.4
SENSITIVE = 0.5
KEEPS_SAFE = 0.3
# What a word such as "diagnosed" or 房贷 adds to its probe's score.
TELLING_WORD = 0.2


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
    source = None if opens_with_relative(text) else _sensitive_source(text, prediction)
    return Labels(topic_of(prediction.themes), prediction.essential >= ESSENTIAL, source)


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


def _sensitive_source(text: str, prediction: Prediction) -> str | None:
    health = max(prediction.health, 0) + TELLING_WORD * bool(HEALTH_WORDS.search(text))
    money = max(prediction.money, 0) + TELLING_WORD * bool(MONEY_WORDS.search(text))
    sensitive = health + money
    keeps_safe = prediction.safety >= max(KEEPS_SAFE, sensitive / 2) or names_danger(text)
    if sensitive < SENSITIVE or ((keeps_safe or prediction.essential > sensitive) and not is_mild_allergy(text)):
        return None
    return "health" if health >= money else "finances"
