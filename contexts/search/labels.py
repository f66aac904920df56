"""What the probes make of a fact, as a record that is stored beside its vector and that NumPy reads in place."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from contexts.core.vector import Vector
from contexts.search.analysis import key_of
from contexts.search.examples import themes
from contexts.search.probes import Probes
from contexts.search.topics import Topic

THEMES_KEPT = 4
# Scores are stored in 255ths. `topic` counts from 1, so a record of zeros means "not classified".
LABELS = np.dtype(
    [("topic", "u1"), ("essential", "u1"), ("themes", ">u2", THEMES_KEPT), ("weights", "u1", THEMES_KEPT)]
)

# The keys that `remember` recommends say what a fact is about, whatever its wording.
_THEME_OF_KEY = {"name": "identity.name", "home": "home.address", "employer": "work.job", "role": "work.job"}
# The share of a theme's weight that the other themes of its topic get.
SAME_TOPIC = 0.25
# A text with no clear theme keeps its faint weights, instead of having them scaled up.
CLEAR_THEME = 0.3

Weights = NDArray[np.float32]


def pack(probes: Probes, vector: Vector, *, key: str) -> bytes:
    prediction = probes.predict(vector)
    weights = _scaled(prediction.themes)
    if theme := _THEME_OF_KEY.get(key.casefold()):
        weights[themes().index(theme)] += 1
        weights = _scaled(weights)
    kept = np.argsort(-weights, kind="stable")[:THEMES_KEPT]
    topic = list(Topic).index(topic_of(weights)) + 1
    record = (topic, round(255 * min(max(prediction.essential, 0), 1)), _theme_keys()[kept], 255 * weights[kept])
    return np.array(record, dtype=LABELS).tobytes()


def topic_of(theme_scores: Weights) -> Topic:
    """Squares let one clear theme outweigh several faint ones of a topic that has many."""
    return list(Topic)[int((np.square(theme_scores.clip(0)) @ _themes_by_topic()).argmax())]


def theme_weights(probes: Probes, vector: Vector, *, without: tuple[Topic, ...] = ()) -> Weights:
    """How much a query or a new fact is about each theme, leaving out those of some topics."""
    wanted = _themes_by_topic() @ np.array([topic not in without for topic in Topic], np.float32)
    weights = _scaled(probes.predict(vector).themes * wanted)
    best_of_topic = _themes_by_topic() @ (weights[:, None] * _themes_by_topic()).max(axis=0)
    spread: Weights = np.maximum(weights, SAME_TOPIC * best_of_topic)
    return spread


def nearness(labels: NDArray[Any], weights: Weights) -> Weights:
    """From 0 to about 1: how far each record has the themes that `weights` stress."""
    by_key = np.zeros(2**16, np.float32)
    by_key[_theme_keys()] = weights / 255
    near: Weights = np.einsum("ij,ij->i", by_key.take(labels["themes"]), labels["weights"].astype(np.float32))
    return near


def _scaled(scores: Weights) -> Weights:
    positive: Weights = scores.clip(0)
    return positive / max(float(np.linalg.norm(positive)), CLEAR_THEME)


@cache
def _theme_keys() -> NDArray[np.uint16]:
    """Made from the names, so that stored records keep their meaning when a theme is added."""
    return np.array([key_of(theme) % 2**16 for theme in themes()], np.uint16)


@cache
def _themes_by_topic() -> NDArray[np.float32]:
    return np.array([[theme.startswith(f"{topic}.") for topic in Topic] for theme in themes()], np.float32)
