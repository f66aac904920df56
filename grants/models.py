from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from accounts.models import Actor
from accounts.tenancy import OwnedModel, RowPolicy
from contexts.core.access import Access, Level, Role, Rule, Tier


class Grant(models.Model):
    """One connection of one agent. It has no row policy: a request reads it to learn its owner."""

    class Kind(models.TextChoices):
        KEY = "key"
        OAUTH = "oauth"
        SHARE = "share"

    public_id = models.CharField(max_length=40, unique=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="grants")
    actor = models.OneToOneField(Actor, models.CASCADE, related_name="grant")
    kind = models.CharField(max_length=10, choices=Kind)
    # {source or "*": {"level": name, "tier": name}}
    rules = models.JSONField()
    site_write = models.BooleanField(default=False)
    all_tools = models.BooleanField(default=False)
    file_sensitive = models.BooleanField(default=False)
    project_facts = models.BooleanField(default=False)
    made_by_operator = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)
    paused_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True, blank=True)

    @property
    def label(self) -> str:
        return self.actor.label

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def access(self) -> Access:
        """What the rules allow. Whether the grant is in force is for `grants.credentials` to say."""
        return Access(
            owner=self.owner,
            actor=self.actor,
            role=Role.GUEST if self.kind == self.Kind.SHARE else Role.AGENT,
            rules={
                source: Rule(Level.named(rule["level"]), Tier.named(rule["tier"]))
                for source, rule in self.rules.items()
            },
            site_write=self.site_write,
            all_tools=self.all_tools,
            file_sensitive=self.file_sensitive,
            project_facts=self.project_facts,
        )


class ApiKey(models.Model):
    grant = models.OneToOneField(Grant, models.CASCADE, related_name="key")
    digest = models.CharField(max_length=64, unique=True)
    # The key's first characters, by which its owner can tell it from the others.
    hint = models.CharField(max_length=12)


class Receipt(OwnedModel):
    """One call by one grant, and what it was shown."""

    actor = models.ForeignKey(Actor, models.CASCADE, related_name="+", db_index=False)
    operation = models.CharField(max_length=40)
    # Pages, notes, choices and files. A fact or timeline entry counts as its page.
    items = ArrayField(models.TextField(), default=list)
    # The identity of each of `items`, which finds the item after it has moved.
    identities = ArrayField(models.TextField(), default=list)
    # {id: version}, facts and timeline entries included. An empty version is the one current `at` that time.
    seen = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [RowPolicy()]
        indexes = [
            models.Index(fields=["owner", "at"], name="receipt_by_time"),
            models.Index(fields=["owner", "actor", "at"], name="receipt_by_actor"),
        ]
