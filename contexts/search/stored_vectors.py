"""Reads the vectors that the index holds for given facts."""

from collections.abc import Collection

import numpy as np
from django.db.models import BinaryField, Func

from accounts.models import User
from contexts.core.vector import Vector
from contexts.search.embedding import model_name
from contexts.search.models import Passage, Signature

# pgvector's binary form has the number of dimensions and a spare field before the values.
_HEADER_BYTES = 4


def vectors_of(owner: User, ids: Collection[str]) -> dict[str, Vector]:
    """By id. A fact that the current model has not embedded yet is left out."""
    # Two queries: under the row policy the planner misjudges a join of these tables.
    passages = Passage.objects.filter(owner=owner, kind="fact", entry_id__any=list(ids))
    entry_ids = dict(passages.values_list("pk", "entry_id"))
    rows = Signature.objects.filter(owner=owner, passage__in=entry_ids, model=model_name(), embedding__isnull=False)
    packed = Func("embedding", function="halfvec_send", output_field=BinaryField())
    return {
        entry_ids[passage]: np.frombuffer(vector, ">f2", offset=_HEADER_BYTES).astype(np.float32)
        for passage, vector in rows.values_list("passage", packed)
    }
