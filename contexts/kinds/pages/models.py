"""A page's text is the truth. `projection` reads the other tables from it, apart from `FactVersion`."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from accounts.models import Actor
from accounts.tenancy import OwnedModel, RowPolicy
from contexts.changes.models import Change
from contexts.core.items import Item, SourcedModel, random_id
from contexts.core.sql_cache import Clock


def new_page_identity() -> str:
    return random_id("page")


class Page(Item):
    # Stays through every move. A new page under an old name has another.
    identity = models.CharField(max_length=40, default=new_page_identity)
    slug = models.CharField(max_length=80)
    markdown = models.TextField()
    hash = models.CharField(max_length=64)
    # Those of the frontmatter's `files` that the author could see when they listed them.
    files = ArrayField(models.TextField(), default=list)
    # Set by a moderator. While it is, `tier` is private whatever the text says.
    moderated = models.BooleanField(default=False)

    type = models.TextField()
    title = models.TextField()
    tags = ArrayField(models.TextField(), default=list)
    pinned = models.BooleanField(default=False)
    # The text without frontmatter, facts, timeline and comments, so that `who_am_i` parses nothing.
    prose = models.TextField(blank=True)
    prose_tokens = models.PositiveIntegerField(default=0)
    # A hash of what all its records and passages share. While it holds, a write need touch only what changed.
    projection_key = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = [
            RowPolicy(),
            models.UniqueConstraint(fields=["owner", "identity"], name="page_identity_unique"),
            # Pages in the trash may share a name.
            models.UniqueConstraint(
                fields=["owner", "public_id"], condition=models.Q(deleted_at=None), name="page_name_unique"
            ),
        ]
        indexes = [
            models.Index(fields=["owner", "public_id"], name="page_by_name"),
            models.Index(fields=["owner", "updated_at"], name="page_by_time"),
        ]


class Record(SourcedModel):
    """A fact or a timeline entry. Its row also records who wrote it, and when."""

    page = models.ForeignKey(Page, models.CASCADE)
    # `source/slug#its_id`
    public_id = models.TextField()
    author = models.ForeignKey(Actor, models.SET_NULL, null=True, related_name="+")
    stated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def item(self) -> str:
        return self.public_id.partition("#")[0]

    @property
    def slug(self) -> str:
        return self.item.partition("/")[2]

    @property
    def short_id(self) -> str:
        return self.public_id.partition("#")[2]


class FactQuerySet(models.QuerySet["Fact"]):
    def current(self) -> "FactQuerySet":
        return self.exclude(expires_at__lte=Clock())

    def expired(self) -> "FactQuerySet":
        return self.filter(expires_at__lte=Clock())


class UnendedFactManager(models.Manager["Fact"]):
    def get_queryset(self) -> FactQuerySet:
        return FactQuerySet(self.model, using=self._db).filter(ended="")


UnendedFacts = UnendedFactManager.from_queryset(FactQuerySet)


class Fact(Record):
    # Empty for the owner.
    entity = models.TextField(blank=True)
    statement = models.TextField()
    key = models.TextField(blank=True)
    quote = models.TextField(blank=True)
    confidence = models.FloatField(null=True)
    valid_until = models.TextField(blank=True)
    expires_at = models.DateTimeField(null=True)
    # YYYY, YYYY-MM or YYYY-MM-DD. If the page gives none, the day on which it first said this.
    since = models.CharField(max_length=10)
    # Empty unless it is a past fact, whose tier is always private.
    ended = models.CharField(max_length=10, blank=True)
    always = models.BooleanField(default=False)
    # Only if the page gives one.
    topic = models.TextField(blank=True)
    project = models.TextField(blank=True)
    # Put in a sensitive source for an agent, and not yet reviewed by the owner.
    filed = models.BooleanField(default=False)
    # Hashes that ignore case and spacing: of the entity, of the entity and statement, of the entity and key.
    # The last two include the project.
    subject = models.CharField(max_length=32)
    claim = models.CharField(max_length=32)
    slot = models.CharField(max_length=32, blank=True)

    objects = UnendedFacts()
    with_past = FactQuerySet.as_manager()

    class Meta:
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner", "public_id"], name="fact_unique")]
        indexes = [
            models.Index(fields=["owner", "claim"], name="fact_by_claim"),
            models.Index(fields=["owner", "slot"], name="fact_by_slot"),
            models.Index(fields=["owner", "expires_at"], name="fact_by_expiry"),
        ]

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class FactVersion(OwnedModel):
    """One wording of a fact on one page, from the change that added it to the change that removed it."""

    # The fact's identity, shared by all its versions on every page, and by the past values of its key.
    fact = models.UUIDField()
    # The page's identity.
    page = models.CharField(max_length=40)
    short_id = models.CharField(max_length=80)
    statement = models.TextField()
    # Its lines in the page.
    text = models.TextField()
    is_past = models.BooleanField(default=False)
    # As in `Fact`. The digest is of the fields that its author answers for.
    claim = models.CharField(max_length=32)
    slot = models.CharField(max_length=32, blank=True)
    digest = models.CharField(max_length=32)
    author = models.ForeignKey(Actor, models.SET_NULL, null=True, related_name="+", db_index=False)
    stated_at = models.DateTimeField()
    # The other actors who have said the same or confirmed it.
    vouched_by = ArrayField(models.BigIntegerField(), default=list)
    # Null once that change is purged.
    added_by = models.ForeignKey(Change, models.SET_NULL, null=True, related_name="+")
    # Null while the page holds it. Moving the page to the trash removes it too.
    removed_by = models.ForeignKey(Change, models.CASCADE, null=True, related_name="+")
    # The bytes charged to the account for it.
    size = models.PositiveIntegerField()

    class Meta:
        constraints = [RowPolicy()]
        indexes = [
            models.Index(fields=["owner", "fact"], name="fact_version_by_fact"),
            models.Index(fields=["owner", "page", "short_id"], name="fact_version_by_id"),
            models.Index(fields=["owner", "claim"], name="fact_version_by_claim"),
        ]


class TimelineEntry(Record):
    # YYYY, YYYY-MM or YYYY-MM-DD, which sort as text.
    date = models.CharField(max_length=10)
    title = models.TextField()
    detail = models.TextField(blank=True)

    class Meta:
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner", "public_id"], name="entry_unique")]
        indexes = [models.Index(fields=["owner", "date"], name="entry_by_date")]


class Link(OwnedModel):
    page = models.ForeignKey(Page, models.CASCADE)
    # `source/slug`. The page need not exist.
    target = models.TextField()

    class Meta:
        constraints = [RowPolicy()]
        indexes = [models.Index(fields=["owner", "target"], name="link_by_target")]
