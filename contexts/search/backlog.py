"""Gives vectors to the passages that lack one from the current model."""

import numpy as np
from django.db.models import Q, QuerySet

from accounts.jobs import NotYet, background
from accounts.models import Usage
from accounts.tenancy import all_owners_scope, owner_scope
from contexts.core.sql_cache import compiled
from contexts.search import storage
from contexts.search.attributes import TRAITS
from contexts.search.embedding import current_encoder, model_name
from contexts.search.encoders import EncoderUnavailable
from contexts.search.models import Passage, Signature, embedded_text
from contexts.search.sql import half_vector

BATCH = 64


def lacks_vector() -> Q:
    # Two ranges, because an index cannot serve "not equal".
    return Q(model__lt=model_name()) | Q(model__gt=model_name())


@background(name="embed_backlog", queue="embedding")
def embed_backlog(owner_id: int, _key: str) -> None:
    """One batch, newest first, so that what was just written never waits behind an import."""
    encoder = current_encoder()
    if encoder is None:
        return
    with owner_scope(owner_id):
        records = np.frombuffer(b"".join(_waiting(owner_id, model=encoder.name, limit=BATCH)), TRAITS)
        passages = _wording(owner_id, records["item"].tolist(), records["passage"].tolist())
    if not passages:
        return
    try:
        vectors = encoder.encode([embedded_text(*wording) or " " for _, *wording in passages], urgent=False)
    except EncoderUnavailable as error:
        raise NotYet from error
    rows = [
        {"owner": owner_id, "id": passage_id, "model": encoder.name, "embedding": half_vector(vector)}
        for (passage_id, *_), vector in zip(passages, vectors, strict=True)
    ]
    with owner_scope(owner_id):
        # The account's lock comes first, as in every write, so that the two cannot deadlock.
        list(Usage.objects.select_for_update().filter(owner_id=owner_id).values_list("pk"))
        storage.write(storage.EMBED, rows)
        if len(records) == BATCH:
            embed_backlog.enqueue(owner_id)


def queue_every_backlog() -> None:
    """Catch up after the model was changed, or was off for a while."""
    if not model_name():
        return
    with all_owners_scope():
        owner_ids = list(Signature.objects.filter(lacks_vector()).values_list("owner_id", flat=True).distinct())
    for owner_id in owner_ids:
        embed_backlog.enqueue(owner_id)


@compiled
def _waiting(owner_id: int, *, model: str) -> QuerySet[Signature, bytes | memoryview]:
    waiting = Signature.objects.filter(owner_id=owner_id).exclude(model=model)
    return waiting.order_by("-passage_id").values_list("traits", flat=True)


@compiled
def _wording(owner_id: int, item_keys: list[int], ids: list[int]) -> QuerySet[Passage, tuple[int, str, str, str, str]]:
    passages = Passage.objects.filter(owner_id=owner_id, item_key__any=item_keys, id__any=ids)
    return passages.values_list("id", "kind", "title", "heading", "text")
