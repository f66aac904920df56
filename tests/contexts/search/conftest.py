import pytest

from contexts.core.access import Tier
from contexts.core.items import random_id
from contexts.search.embedding import embed_query
from contexts.search.index import Entry, index_item
from contexts.search.ranking import rank
from contexts.search.related import related


class Shelf:
    """Indexes and asks as the kinds of item do, without any of them. Needs the owner's scope."""

    def __init__(self, access):
        self.access = access

    def put(self, item, *entries, source="notes", tier=Tier.PRIVATE, embedded=True):
        vectors = {entry.text: embed_query(entry.text) for entry in entries if embedded}
        index_item(self.access.owner.pk, item, source=source, tier=tier, entries=entries, vectors=vectors)

    def note(self, text, *, source="notes", tier=Tier.PRIVATE, embedded=True, **details):
        item = random_id("frag")
        self.put(item, Entry(item, "note", text, **details), source=source, tier=tier, embedded=embedded)
        return item

    def notes(self, *texts, **details):
        return [self.note(text, **details) for text in texts]

    def hits(self, query, *, access=None, limit=10, **options):
        return rank(access or self.access, query=query, vector=embed_query(query), limit=limit, **options)

    def find(self, query, **options):
        return [hit.text for hit in self.hits(query, **options)]

    def related(self, text, *, access=None, **options):
        hits = related(access or self.access, text=text, vector=embed_query(text), kinds=None, limit=3, **options)
        return [hit.text for hit in hits]


@pytest.fixture
def shelf(own, model):
    return Shelf(own)


@pytest.fixture
def plain_shelf(own, no_model):
    return Shelf(own)
