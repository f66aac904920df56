"""The search index: text in one table, and what ranking scans in two narrow ones.

Each table has exactly one index that leads with the owner, and every query constrains all of it that it can.
Under the row policy the planner takes any owner for a small one, so given a choice of such indexes
it may walk all of a large owner's rows to find ten.
"""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from pgvector.django import HalfVectorField

from accounts.tenancy import OwnedModel, RowPolicy
from contexts.core.kind import is_document

# The kind of passage that is classified.
FACT = "fact"
UNCLASSIFIED = models.Q(kind=FACT, labels=None)


def embedded_text(kind: str, title: str, heading: str, text: str) -> str:
    """Prose is understood through its title and heading. A fact, a note or a choice stands alone."""
    return "\n".join(dict.fromkeys(filter(None, [title, heading, text]))) if is_document(kind) else text


class Passage(OwnedModel):
    """A piece of an item that is short enough to embed. Its wording never changes: new words make a new row."""

    id = models.BigAutoField(primary_key=True)
    item = models.TextField()
    item_key = models.BigIntegerField()
    entry_id = models.TextField()
    kind = models.TextField()
    source = models.TextField()
    title = models.TextField()
    heading = models.TextField()
    text = models.TextField()
    expires_at = models.DateTimeField(null=True)
    retired = models.BooleanField()
    # Keys of what the postings and the vector were made from, and of everything else. They show what an edit changed.
    wording_key = models.BigIntegerField()
    details_key = models.BigIntegerField()
    # The keys of its terms, so that its postings can be found without a second index.
    terms = ArrayField(models.BigIntegerField())

    class Meta:
        constraints = [RowPolicy()]
        indexes = [models.Index(fields=["owner", "item_key", "id"], name="search_passage_item")]


class Signature(OwnedModel):
    """All that ranking needs to know of a passage, in a row that is cheap to scan."""

    pk = models.CompositePrimaryKey("owner", "passage")
    passage = models.ForeignKey(Passage, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    tier = models.SmallIntegerField()
    retired = models.BooleanField()
    source = models.TextField()
    kind = models.TextField()
    expires_at = models.DateTimeField(null=True)
    project = models.TextField(db_default="")
    # One record of `attributes.ATTRIBUTES`.
    attributes = models.BinaryField(db_column="traits")
    # Empty until the passage is embedded.
    model = models.TextField()
    embedding = HalfVectorField(null=True)
    # One record of `labels.LABELS`, for a fact that has been classified.
    labels = models.BinaryField(null=True)

    class Meta:
        constraints = [RowPolicy()]
        indexes = [
            models.Index(fields=["model"], name="search_signature_model"),
            models.Index(fields=["kind"], condition=UNCLASSIFIED, name="search_signature_unclassified"),
        ]


class Posting(OwnedModel):
    """A term occurs in a passage. Only postings of permitted signatures are ever counted."""

    # With the count in the key, a search reads the index alone.
    pk = models.CompositePrimaryKey("owner", "term", "passage", "count")
    # A page has many thousands of postings, and checking a foreign key for each would double its write.
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, db_constraint=False, db_index=False, related_name="+"
    )
    term = models.BigIntegerField()
    passage = models.ForeignKey(Passage, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    count = models.SmallIntegerField()

    class Meta:
        constraints = [RowPolicy()]
