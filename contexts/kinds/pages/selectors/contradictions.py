"""Pairs of current facts that may not both be true. Only the owner can tell, so these are questions."""

from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from django.db.models import Count, QuerySet

from contexts.core.access import Access
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.selectors.fact_review import CERTAIN
from contexts.kinds.pages.visibility import visible_facts
from contexts.search.stored_vectors import vectors_of

# Comparing every pair would take time by the square, so the newest facts are compared with the ones before them.
NEWEST = 200
MOST_COMPARED = 600
# With the built-in model, facts that are merely of one sort ("Likes tea", "Likes hiking") mostly score below this.
LEAST_SIMILARITY = 0.82


@dataclass(frozen=True)
class Pair:
    older: Fact
    newer: Fact

    @property
    def shares_key(self) -> bool:
        return bool(self.older.slot) and self.older.slot == self.newer.slot


def likely_contradictions(access: Access, *, most: int) -> list[Pair]:
    """Different answers under one key, then close statements about one entity.

    A key has one answer, so such a pair stays until one of the two ends. Confirming both settles any other pair.
    """
    access.require_owner()
    current = visible_facts(access, include_expired=False).order_by("-stated_at", "-pk")
    numbers = list(dict.fromkeys([*_under_one_key(current), *_alike(access, current)]))[:most]
    facts = current.select_related("author").in_bulk({pk for pair in numbers for pk in pair})
    return [Pair(facts[older], facts[newer]) for older, newer in numbers]


def _under_one_key(current: QuerySet[Fact]) -> list[tuple[int, int]]:
    keyed = current.exclude(slot="")
    answers = keyed.order_by().values("slot").annotate(count=Count("claim", distinct=True))
    disputed = keyed.filter(slot__in=list(answers.filter(count__gt=1).values_list("slot", flat=True)))
    rows = disputed.order_by("slot", "since", "pk").values_list("slot", "pk", "claim", named=True)
    return [
        (older.pk, newer.pk)
        for _slot, facts in groupby(rows, lambda row: row.slot)
        for older, newer in pairwise(facts)
        if older.claim != newer.claim
    ]


def _alike(access: Access, current: QuerySet[Fact]) -> list[tuple[int, int]]:
    """Each of the newest facts with the closest of those before it, closest pairs first."""
    columns = ("pk", "public_id", "subject", "project", "slot", "claim", "confidence", "author")
    rows = list(current.values_list(*columns, named=True)[:MOST_COMPARED])
    vectors = vectors_of(access.owner, [row.public_id for row in rows])
    if not (rows := [row for row in rows if row.public_id in vectors]):
        return []
    matrix = np.array([vectors[row.public_id] for row in rows])
    scopes = np.unique([row.subject + row.project for row in rows], return_inverse=True)[1]
    similarity = np.triu(matrix[:NEWEST] @ matrix.T * (scopes[:NEWEST, None] == scopes), k=1)
    closest, closeness = similarity.argmax(axis=1), similarity.max(axis=1)
    order = np.argsort(-closeness, kind="stable")[: np.count_nonzero(closeness >= LEAST_SIMILARITY)]
    confirmed = {row.pk for row in rows if row.confidence == CERTAIN and row.author == access.author.pk}
    return [
        (older.pk, newer.pk)
        for older, newer in ((rows[closest[at]], rows[at]) for at in order)
        # Two keys are two questions, however alike their answers.
        if older.claim != newer.claim and not (older.slot and newer.slot) and not {older.pk, newer.pk} <= confirmed
    ]
