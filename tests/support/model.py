"""A pytest plugin: tests choose between the real embedding model and none."""

import pytest

from contexts.search.embedding import current_encoder
from contexts.search.probes import cached_or_fitted


@pytest.fixture(scope="session")
def model():
    """The built-in model, fetched once into the shared cache, where live servers find it too."""
    encoder = current_encoder()
    encoder.prepare()
    cached_or_fitted(encoder)
    return encoder


@pytest.fixture
def no_model(settings):
    """Keywords alone, in this process. For a live server, pass `ONESELF_EMBEDDING_MODEL="off"`."""
    settings.ONESELF_EMBEDDING_MODEL = "off"
