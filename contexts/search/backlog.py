"""Gives vectors to the passages that lack one from the current model."""

import numpy as np
from django.db.models import Q

from accounts.models import Usage
from accounts.tenancy import all_owners_scope, owner_scope
from accounts.work import NotYet, background
from contexts.search.embedding import current_encoder, model_name
from contexts.search.encoders import EncoderUnavailable
from contexts.search.models import Passage, Signature
from contexts.search.sql import HalfVector, binary_cursor
from contexts.search.traits import TRAITS

BATCH = 64


def lacks_vector() -> Q:
    # Two ranges, because an index cannot serve "not equal".
    return Q(model__lt=model_name()) | Q(model__gt=model_name())


@background(queue="embedding")
def embed_backlog(owner_id: int, _key: str) -> None:
    """One batch, newest first, so that what was just written never waits behind an import."""
    encoder = current_encoder()
    if encoder is None:
        return
    with owner_scope(owner_id):
        waiting = Signature.objects.filter(lacks_vector(), owner_id=owner_id).order_by("-passage_id")
        records = np.frombuffer(b"".join(waiting.values_list("traits", flat=True)[:BATCH]), TRAITS)
        passages = list(
            Passage.objects.filter(
                owner_id=owner_id, item_key__in=records["item"].tolist(), id__in=records["passage"].tolist()
            )
        )
    if not passages:
        return
    try:
        vectors = encoder.encode([passage.embedded_text or " " for passage in passages], urgent=False)
    except EncoderUnavailable as error:
        raise NotYet from error
    with owner_scope(owner_id), binary_cursor() as cursor:
        # The account's lock comes first, as in every write, so that the two cannot deadlock.
        list(Usage.objects.select_for_update().filter(owner_id=owner_id).values_list("pk"))
        cursor.executemany(
            "UPDATE search_signature SET model = %s, embedding = %b::halfvec WHERE owner_id = %s AND passage_id = %s",
            [
                (encoder.name, HalfVector(vector), owner_id, passage.id)
                for passage, vector in zip(passages, vectors, strict=True)
            ],
        )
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
