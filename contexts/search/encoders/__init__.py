"""The two ways to turn text into a vector: the built-in model, or an operator's endpoint."""

from collections.abc import Hashable, Sequence
from typing import Protocol

import numpy as np

from contexts.core.vector import Vector


class EncoderUnavailable(Exception):
    """The encoder cannot embed at the moment. The message never quotes a user's text."""


class Encoder(Hashable, Protocol):
    @property
    def name(self) -> str:
        """Recorded with each vector. Vectors are comparable only under one name."""

    def prepare(self) -> None:
        """Download, load or probe the model. This may take minutes."""

    def encode(self, texts: Sequence[str], *, urgent: bool) -> list[Vector]:
        """A unit vector for each text. `urgent` means that a caller is waiting."""


def unit(values: object) -> Vector:
    vector = np.asarray(values, dtype=np.float32)
    length = np.linalg.norm(vector)
    if vector.ndim != 1 or not 0 < length < np.inf:
        raise EncoderUnavailable("The model gave something that is not a vector.")
    return vector / length
