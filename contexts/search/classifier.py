"""Works out what a fact is about, whether every agent needs it, and whether it is sensitive."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from contexts.core.vector import Vector
from contexts.search.embedding import current_encoder, current_probes
from contexts.search.encoders import EncoderUnavailable
from contexts.search.labels import topic_of
from contexts.search.probes import BATCH, Prediction, wait_for_probes
from contexts.search.relations import opens_with_relative
from contexts.search.topics import Topic

# The least scores that count.
ESSENTIAL = 0.4
SENSITIVE = 0.39
KEEPS_SAFE = 0.3

# Hiding an allergy or a need for access can do harm, so these words keep a fact in the open whatever the probes say.
_SAFETY_WORDS = re.compile(
    r"allerg|anaphyla|epi-?pen|auto-?injector|airway|throat (?:closes|swells)|wheelchair|screen reader|step-free"
    r"|过敏(?!性鼻炎)|休克|喉头水肿|轮椅|读屏|无障碍",
    re.IGNORECASE,
)
_MILD_ALLERGY = re.compile(r"(?<!not )\b(?:mild|slight)(?:ly)? (?:\w+ )?allerg|轻[微度]的?过敏", re.IGNORECASE)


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
    sensitive = prediction.health + prediction.money
    needed_by_all = prediction.essential > sensitive or prediction.safety >= KEEPS_SAFE or _SAFETY_WORDS.search(text)
    if sensitive < SENSITIVE or (needed_by_all and not _is_mild(text)):
        return None
    return "health" if prediction.health >= prediction.money else "finances"


def _is_mild(text: str) -> bool:
    """True of "Mildly allergic to dust", but not of "Has mild asthma and a nut allergy"."""
    rest, mild_allergies = _MILD_ALLERGY.subn("", text)
    return mild_allergies > 0 and not _SAFETY_WORDS.search(rest)
