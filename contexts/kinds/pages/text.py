"""The grammar with this site's limits, errors and time zones applied."""

import hashlib
import sys
from datetime import datetime, tzinfo
from functools import lru_cache

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from contexts import grammar
from contexts.core.arguments import require_text
from contexts.core.names import grammar_refusals
from contexts.grammar import frontmatter


def hash_of(markdown: str) -> str:
    return hashlib.sha256(markdown.encode()).hexdigest()


@lru_cache(maxsize=4)
def read(markdown: str) -> grammar.Document:
    """Parse with no limits, so that a stored page still opens after an operator lowers one.

    The title is empty if the page gives none. One write reads the same text several times, hence the cache.
    """
    with grammar_refusals():
        return grammar.parse(markdown, slug="", max_frontmatter_bytes=sys.maxsize, max_depth=frontmatter.DEEPEST)


def read_head(markdown: str) -> grammar.Document:
    """Only the frontmatter, which is much quicker."""
    with grammar_refusals():
        return grammar.parse(_head(markdown), slug="", max_frontmatter_bytes=sys.maxsize, max_depth=frontmatter.DEEPEST)


def read_new(markdown: str) -> grammar.Document:
    """Parse text that is about to be stored, within the limits."""
    require_text(markdown, name="markdown", max_bytes=settings.ONESELF_PAGE_BYTES, may_be_blank=True)
    with grammar_refusals():
        grammar.parse(
            _head(markdown),
            slug="",
            max_frontmatter_bytes=settings.ONESELF_FRONTMATTER_BYTES,
            max_depth=settings.ONESELF_FRONTMATTER_DEPTH,
        )
    return read(markdown)


def today(owner: User) -> str:
    return str(timezone.localdate(timezone=owner.zone))


def expiry_of(fact: grammar.Fact, zone: tzinfo) -> datetime | None:
    return grammar.expires_at(fact.valid_until, zone) if fact.valid_until else None


def cleaned(markdown: str, zone: tzinfo) -> str:
    """The page without its private parts. See `Access.sees_private`."""
    now = timezone.now()
    return grammar.cleaned(markdown, is_expired=lambda fact: (end := expiry_of(fact, zone)) is not None and end <= now)


def _head(markdown: str) -> str:
    return frontmatter.split(markdown).head
