"""API keys: shown once, kept only as a hash."""

import secrets
from datetime import datetime

from django.db.models import QuerySet

from contexts.core.access import Access
from contexts.core.arguments import one_page_of
from contexts.core.results import Listing, Result, Written
from contexts.core.sql_cache import compiled
from contexts.core.states import Moment
from grants.credentials import digest
from grants.models import ApiKey, Grant
from grants.services import Terms, make_grant, read_rule, revoke_grant

PREFIX = "osk_"


class NewKey(Written):
    id: str
    key: str


class KeySummary(Result):
    id: str
    label: str
    hint: str
    rules: dict[str, dict[str, str]]
    created_at: datetime
    expires_at: datetime | None
    last_used_at: datetime | None
    revoked: bool


class Keys(Listing):
    keys: list[KeySummary]


def make_key(access: Access, *, terms: Terms, made_by_operator: bool = False) -> tuple[Grant, str]:
    grant = make_grant(access, kind=Grant.Kind.KEY, terms=terms, made_by_operator=made_by_operator)
    key = PREFIX + secrets.token_urlsafe(32)
    ApiKey.objects.create(grant=grant, digest=digest(key), hint=key[:8])
    return grant, key


def find_grant(token: str, path: str) -> Grant | None:
    if not token.startswith(PREFIX):
        return None
    return _grant_of_key.first(digest(token))


@compiled
def _grant_of_key(key_digest: str) -> QuerySet[Grant]:
    return Grant.objects.select_related("owner", "actor").filter(key__digest=key_digest)


def create_api_key(
    access: Access,
    *,
    label: str,
    allow: list[str],
    expires_at: Moment | None = None,
    site_write: bool = False,
    all_tools: bool = False,
    file_sensitive: bool = False,
    project_facts: bool = False,
) -> NewKey:
    rules = dict(map(read_rule, allow))
    terms = Terms(
        label=label,
        rules=rules,
        expires_at=expires_at,
        site_write=site_write,
        all_tools=all_tools,
        file_sensitive=file_sensitive,
        project_facts=project_facts,
    )
    grant, key = make_key(access, terms=terms)
    return NewKey(status="saved", id=grant.public_id, key=key)


def list_api_keys(access: Access, *, limit: int = 50, cursor: str | None = None) -> Keys:
    access.require_owner()
    keys = ApiKey.objects.filter(grant__owner=access.owner).select_related("grant__actor").order_by("-pk")
    found, next_cursor = one_page_of(keys, limit=limit, cursor=cursor)
    return Keys(keys=[_summary(key) for key in found], next_cursor=next_cursor)


def revoke_api_key(access: Access, *, id: str) -> Written:
    return Written(status="saved" if revoke_grant(access, id=id) else "unchanged")


def _summary(key: ApiKey) -> KeySummary:
    grant = key.grant
    return KeySummary(
        id=grant.public_id,
        label=grant.label,
        hint=key.hint,
        rules=grant.rules,
        created_at=grant.created_at,
        expires_at=grant.expires_at,
        last_used_at=grant.last_used_at,
        revoked=grant.revoked_at is not None,
    )
