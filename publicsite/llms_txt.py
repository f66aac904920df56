"""A profile or a share link as one Markdown document, for the reader's own AI."""

import re
from collections.abc import Iterator

from django.db.models import Q

from accounts.addresses import absolute
from contexts.core.access import Access
from contexts.core.results import Seen
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.models import TimelineEntry
from contexts.kinds.pages.visibility import visible_facts, visible_pages
from publicsite.models import Profile
from publicsite.selectors.content import INTRODUCTION_SLUGS, Guest

MOST_RECORDS = 500
MOST_PAGES = 200
# Past this, pages are only linked.
MOST_PROSE_TOKENS = 25_000
_FILE_LINK = re.compile(r"(?<=\]\()/media/([\w-]+)")


def as_markdown(guest: Guest, profile: Profile, *, more_at: str) -> tuple[str, list[Seen]]:
    """The text, and what it discloses. `more_at` says where an agent can search the rest."""
    access = guest.access
    seen: list[Seen] = []
    blocks = [f"# {profile.display_name}", f"> {profile.headline}" if profile.headline else "", more_at]
    for heading, lines in (("Facts", _facts(access, seen)), ("Timeline", _timeline(access, seen))):
        if text := "\n".join(lines):
            blocks.append(f"## {heading}\n\n{text}")
    blocks += [_with_file_urls(guest, page) for page in _pages(access, seen)]
    return "\n\n".join(filter(None, blocks)) + "\n", seen


def _with_file_urls(guest: Guest, markdown: str) -> str:
    return _FILE_LINK.sub(lambda link: absolute(guest.file_url(link[1]) or link[0]), markdown)


def _facts(access: Access, seen: list[Seen]) -> Iterator[str]:
    for fact in visible_facts(access).order_by("pk")[:MOST_RECORDS]:
        seen.append(Seen(fact.public_id))
        yield f"- {fact.entity}: {fact.statement}" if fact.entity else f"- {fact.statement}"


def _timeline(access: Access, seen: list[Seen]) -> Iterator[str]:
    for entry in access.visible(TimelineEntry.objects.order_by("-date", "pk"))[:MOST_RECORDS]:
        seen.append(Seen(entry.public_id))
        yield "- " + " | ".join(filter(None, (entry.date, entry.title, entry.detail)))


def _pages(access: Access, seen: list[Seen]) -> Iterator[str]:
    pages = visible_pages(access).exclude(prose="").alias(is_no_introduction=~Q(slug__in=INTRODUCTION_SLUGS))
    listed = list(pages.defer("markdown", "prose").order_by("is_no_introduction", "-pinned", "pk")[:MOST_PAGES])
    room, in_full = MOST_PROSE_TOKENS, []
    for page in listed:
        if page.prose_tokens <= room:
            room -= page.prose_tokens
            in_full.append(page.pk)
    prose = dict(pages.filter(pk__in=in_full).values_list("pk", "prose"))
    for page in listed:
        seen.append(Seen(page.public_id, page.hash))
        yield f"## {page.title}\n\n<{PAGE.url(access, page.public_id)}>\n\n{prose.get(page.pk, '')}".rstrip()
