"""Probes: small regressions that read labels off a vector. They are fitted to `examples` for each embedding model."""

import hashlib
import logging
import tempfile
import threading
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from contexts.core.vector import Vector
from contexts.search.baseline import baseline_of
from contexts.search.encoders import Encoder, EncoderUnavailable
from contexts.search.examples import Example, examples, themes
from contexts.search.topics import Topic

logger = logging.getLogger(__name__)

Matrix = NDArray[np.float32]

# Kernel ridge regression: how fast an example's influence falls with distance, and how loosely it is followed.
KERNEL_SHARPNESS = 2.0
RIDGE = 0.15

BATCH = 64
# How long callers wait for a fit that has just begun. The built-in model needs about a third of it.
PATIENCE_SECONDS = 20
RETRY_SECONDS = 15


class Prediction(NamedTuple):
    """Each score is near 1 for a text like the examples with that label, and near 0 for one like the others."""

    essential: float
    safety: float
    health: float
    money: float
    # In the order of `examples.themes()`.
    themes: NDArray[np.float32]


@dataclass(frozen=True)
class Probes:
    centre: Vector
    # The examples' directions from the centre, and each one's weight in each score.
    directions: Matrix
    weights: Matrix
    means: NDArray[np.float32]

    def predict(self, vector: Vector) -> Prediction:
        scores = _kernel(self.directions @ _directions(vector, self.centre)) @ self.weights + self.means
        essential, safety, health, money = scores[:4].tolist()
        return Prediction(essential, safety, health, money, scores[4:])


class _Fit(threading.Thread):
    """Fits in the background, because a slow endpoint may need minutes to embed the examples."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(name="fit-probes", daemon=True)
        self.encoder = encoder
        self.probes: Probes | None = None
        self.began = time.monotonic()

    def run(self) -> None:
        try:
            self.probes = cached_or_fitted(self.encoder)
        except EncoderUnavailable as error:
            logger.warning("Facts are not classified until the examples can be embedded. %s", error)

    @property
    def should_retry(self) -> bool:
        return not self.is_alive() and self.probes is None and time.monotonic() > self.began + RETRY_SECONDS


_fits: dict[Encoder, _Fit] = {}
_starting = threading.Lock()


def wait_for_probes(encoder: Encoder) -> Probes | None:
    """Start a fit if one is needed, and give it a little time. Call this outside any transaction."""
    with _starting:
        if encoder not in _fits or _fits[encoder].should_retry:
            _fits[encoder] = _Fit(encoder)
            _fits[encoder].start()
        fit = _fits[encoder]
    fit.join(max(fit.began + PATIENCE_SECONDS - time.monotonic(), 0))
    return fit.probes


def ready_probes(encoder: Encoder) -> Probes | None:
    return _fits[encoder].probes if encoder in _fits else None


def cached_or_fitted(encoder: Encoder) -> Probes:
    """Embedding the examples takes seconds, so the fit is kept in the cache folder for other processes."""
    made_from = (encoder.name, len(baseline_of(encoder).centre), KERNEL_SHARPNESS, RIDGE, examples())
    path = Path(settings.ONESELF_CACHE_DIR, "probes", f"{hashlib.sha256(repr(made_from).encode()).hexdigest()}.npz")
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return Probes(**arrays)
    except (OSError, EOFError, ValueError, zipfile.BadZipFile):
        probes = _fit(encoder)
    try:
        _save(probes, path)
    except OSError as error:
        logger.warning("Each process fits the probes again, because they cannot be cached: %s", error)
    return probes


def _fit(encoder: Encoder) -> Probes:
    texts = [example.text for example in examples()]
    batches = (texts[start : start + BATCH] for start in range(0, len(texts), BATCH))
    vectors = np.concatenate([encoder.encode(batch, urgent=False) for batch in batches])
    centre = vectors.mean(axis=0)
    directions = _directions(vectors, centre)
    targets = np.array([_targets(example) for example in examples()], np.float32)
    means = targets.mean(axis=0)
    likeness = _kernel(directions @ directions.T)
    likeness[np.diag_indices_from(likeness)] += RIDGE
    return Probes(centre, directions, np.linalg.solve(likeness, targets - means).astype(np.float32), means)


def _targets(example: Example) -> list[bool]:
    essential = example.label == "essential"
    labels = [
        essential,
        essential and example.topic == Topic.HEALTH,
        example.label == "health",
        example.label == "money",
    ]
    return labels + [example.theme == theme for theme in themes()]


def _directions(vectors: Matrix, centre: Vector) -> Matrix:
    """All of a model's vectors lean one way. Without that lean, cosines mean much the same under any model."""
    centred = vectors - centre
    directions: Matrix = centred / np.maximum(np.linalg.norm(centred, axis=-1, keepdims=True), 1e-6)
    return directions


def _kernel(cosines: Matrix) -> Matrix:
    likeness: Matrix = np.exp(KERNEL_SHARPNESS * (cosines - 1))
    return likeness


def _save(probes: Probes, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        np.savez(unfinished := Path(folder, path.name), **vars(probes))
        unfinished.replace(path)
