"""Gives vectors to the passages that lack one from the current model, and labels to facts."""

from itertools import accumulate
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet

from accounts.jobs import NotYet, background
from accounts.models import Usage
from accounts.tenancy import all_owners_scope, owner_scope
from contexts.core.sql_cache import compiled
from contexts.core.vector import Vector
from contexts.search import labels, storage
from contexts.search.attributes import ATTRIBUTES
from contexts.search.embedding import current_encoder, current_probes, model_name
from contexts.search.encoders import EncoderUnavailable
from contexts.search.models import FACT, UNCLASSIFIED, Passage, Signature, embedded_text
from contexts.search.probes import wait_for_probes
from contexts.search.sql import half_vector

BATCH = 64
# Other owners wait for a batch, and the time that it takes depends on its length.
BATCH_CHARACTERS = 12_000

_Wording = tuple[int, str, str, str, str]


def lacks_vector() -> Q:
    # Two ranges, because an index cannot serve "not equal".
    return Q(model__lt=model_name()) | Q(model__gt=model_name()) | UNCLASSIFIED


def vector_columns(vector: Vector | None, *, kind: str, heading: str) -> dict[str, Any]:
    """The parameters of `storage`'s statements that come from a passage's vector."""
    if vector is None:
        return {"model": "", "embedding": None, "labels": None}
    probes = current_probes() if kind == FACT else None
    packed = labels.pack(probes, vector, key=heading) if probes else None
    return {"model": model_name(), "embedding": half_vector(vector), "labels": packed}


@background(name="embed_backlog", queue="embedding")
def embed_backlog(owner_id: int, _key: str) -> None:
    """One batch, newest first, so that what was just written never waits behind an import."""
    encoder = current_encoder()
    if encoder is None:
        return
    with owner_scope(owner_id):
        records = np.frombuffer(b"".join(_waiting(owner_id, model=encoder.name, limit=BATCH)), ATTRIBUTES)
        passages = _one_batch(_wording(owner_id, records["item"].tolist(), records["passage"].tolist()))
    if not passages:
        return
    # Without the probes, facts would stay in the backlog and be embedded again and again.
    if any(kind == FACT for _, kind, *_ in passages) and wait_for_probes(encoder) is None:
        raise NotYet
    try:
        vectors = encoder.encode([embedded_text(*wording) or " " for _, *wording in passages], urgent=False)
    except EncoderUnavailable as error:
        raise NotYet from error
    rows = [
        {"owner": owner_id, "id": passage_id, **vector_columns(vector, kind=kind, heading=heading)}
        for (passage_id, kind, _, heading, _), vector in zip(passages, vectors, strict=True)
    ]
    with owner_scope(owner_id):
        # The account's lock comes first, as in every write, so that the two cannot deadlock.
        list(Usage.objects.select_for_update().filter(owner_id=owner_id).values_list("pk"))
        storage.write(storage.EMBED, rows)
        if len(records) == BATCH or len(passages) < len(records):
            embed_backlog.enqueue(owner_id)


def _one_batch(passages: list[_Wording]) -> list[_Wording]:
    newest = sorted(passages, reverse=True)
    lengths = accumulate(len(text) for *_, text in newest)
    return newest[: 1 + sum(length < BATCH_CHARACTERS for length in lengths)]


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
    waiting = Signature.objects.filter(~Q(model=model) | UNCLASSIFIED, owner_id=owner_id)
    return waiting.order_by("-passage_id").values_list("attributes", flat=True)


@compiled
def _wording(owner_id: int, item_keys: list[int], ids: list[int]) -> QuerySet[Passage, _Wording]:
    passages = Passage.objects.filter(owner_id=owner_id, item_key__any=item_keys, id__any=ids)
    return passages.values_list("id", "kind", "title", "heading", "text")
