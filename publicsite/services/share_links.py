"""Share links: read-only grants whose token is their address."""

import secrets
from collections.abc import Collection
from datetime import datetime

from contexts.core.access import Access, Tier
from grants.credentials import digest
from grants.models import Grant
from grants.services import Terms, make_grant
from publicsite.models import ShareLink
from publicsite.selectors.share_links import PREFIX, share_rules


def make_share_link(
    access: Access, *, label: str, tier: Tier, sources: Collection[str], expires_at: datetime | None
) -> tuple[Grant, str]:
    terms = Terms(label=label, rules=share_rules(tier, sources), expires_at=expires_at)
    grant = make_grant(access, kind=Grant.Kind.SHARE, terms=terms)
    token = PREFIX + secrets.token_urlsafe(24)
    ShareLink.objects.create(grant=grant, digest=digest(token))
    return grant, token
