"""What a grant allows, and making, changing and ending one. Only the owner does any of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Invalid, NotFound
from accounts.models import Actor
from contexts.core.access import EVERY_SOURCE, Access, Level, Rule, Tier
from contexts.core.arguments import require_line
from contexts.core.items import random_id
from contexts.core.names import clean_name
from grants.models import Grant


@dataclass(frozen=True, kw_only=True)
class Terms:
    label: str
    rules: Mapping[str, Rule]
    expires_at: datetime | None = None
    site_write: bool = False
    all_tools: bool = False
    file_sensitive: bool = False
    project_facts: bool = False


def read_rule(text: str) -> tuple[str, Rule]:
    """A rule written as `SOURCE:LEVEL` or `SOURCE:LEVEL:TIER`."""
    match text.split(":"):
        case [source, level]:
            return source, Rule(Level.named(level))
        case [source, level, tier]:
            rule = Rule(Level.named(level), Tier.named(tier))
            if rule.ceiling not in (None, rule.tier):
                raise Invalid(
                    _(
                        "Writing to a source includes reading all of it, so “%(rule)s” cannot name a tier. "
                        "Use “suggest” to keep the limit."
                    )
                    % {"rule": text}
                )
            return source, rule
    raise Invalid(_("Write “%(rule)s” as SOURCE:LEVEL or SOURCE:LEVEL:TIER.") % {"rule": text[:100]})


def make_grant(access: Access, *, kind: Grant.Kind, terms: Terms, made_by_operator: bool = False) -> Grant:
    access.require_owner()
    actor = Actor(owner=access.owner, kind=Actor.Kind.GRANT)
    grant = Grant(
        public_id=random_id("grant"),
        owner=access.owner,
        actor=actor,
        kind=kind,
        made_by_operator=made_by_operator,
    )
    _save_terms(grant, terms)
    return grant


def get_grant(access: Access, *, id: str) -> Grant:
    access.require_owner()
    grant = Grant.objects.select_related("actor", "owner").filter(owner=access.owner, public_id=id).first()
    if grant is None:
        raise NotFound(_("There is no such connection."))
    return grant


def change_terms(access: Access, *, id: str, terms: Terms) -> Grant:
    grant = get_grant(access, id=id)
    # Only these, so that an edit cannot undo a revocation made in the same moment.
    _save_terms(
        grant, terms, only=["rules", "expires_at", "site_write", "all_tools", "file_sensitive", "project_facts"]
    )
    return grant


def set_paused(access: Access, *, id: str, paused: bool) -> None:
    Grant.objects.filter(pk=get_grant(access, id=id).pk).update(paused_at=timezone.now() if paused else None)


def revoke_grant(access: Access, *, id: str) -> bool:
    """End a grant for good. False if it had ended already."""
    grant = get_grant(access, id=id)
    return bool(Grant.objects.filter(pk=grant.pk, revoked_at=None).update(revoked_at=timezone.now()))


def _save_terms(grant: Grant, terms: Terms, *, only: list[str] | None = None) -> None:
    require_line(terms.label, name="label", most=100)
    if terms.expires_at != grant.expires_at and terms.expires_at and terms.expires_at <= timezone.now():
        raise Invalid(_("The expiry is in the past. Choose a later one, or none."))
    grant.rules = {
        source if source == EVERY_SOURCE else clean_name(source): {
            "level": rule.level.slug,
            "tier": (rule.tier if rule.ceiling is None else rule.ceiling).slug,
        }
        for source, rule in terms.rules.items()
    }
    grant.expires_at = terms.expires_at
    grant.site_write = terms.site_write
    grant.all_tools = terms.all_tools
    grant.file_sensitive = terms.file_sensitive
    grant.project_facts = terms.project_facts
    grant.actor.label = terms.label.strip()
    grant.actor.save()
    grant.save(update_fields=only)
