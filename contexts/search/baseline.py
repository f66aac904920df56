"""What a model makes of text that says nothing in particular.

Cosines mean different things under different models, and vague passages lie close to every query.
A few empty sentences measure both, without looking at what anyone has stored.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from contexts.core.vector import Vector
from contexts.search.encoders import Encoder

# The share of a passage's cosine with the empty sentences that is subtracted from its cosine with a query.
VAGUENESS_DISCOUNT = 0.5

_EMPTY_SENTENCES = [
    *("I like it", "I want to do that", "Need to get something", "Has one", "Prefers this", "Is a person"),
    *("Do it tomorrow", "what is it", "things", "Something happened today", "I am thinking about it"),
    *("Goes there often", "How do I do this?", "information", "my plans", "It was good"),
    *("我喜欢这个", "我想做一件事", "今天发生了一些事", "需要去办", "这是什么", "东西", "我的情况"),
    *("打算试一试", "有一个", "怎么办"),
]


@dataclass(frozen=True)
class Baseline:
    centre: Vector
    # The mean cosine of two empty sentences. Unrelated texts that do say something stay below it.
    noise: float

    def sharpened(self, vector: Vector) -> Vector:
        """A query whose product with a passage is its *closeness*: the cosine, less the passage's vagueness."""
        return vector - np.float32(VAGUENESS_DISCOUNT) * self.centre

    @property
    def relevant_closeness(self) -> float:
        return (1 - VAGUENESS_DISCOUNT) * self.noise

    @property
    def related_cosine(self) -> float:
        return 0.98 * self.noise


@cache
def baseline_of(encoder: Encoder) -> Baseline:
    vectors = np.array(encoder.encode(_EMPTY_SENTENCES, urgent=True))
    pairs = (vectors @ vectors.T)[np.triu_indices(len(vectors), k=1)]
    return Baseline(centre=vectors.mean(axis=0), noise=float(pairs.mean()))
