"""Copies of what visitors saw, kept until the owner erases the original. Call these in the owner's scope."""

import hashlib
import json
from collections.abc import Collection
from typing import Any

from accounts.models import User
from contexts import grammar
from contexts.core.access import Access
from contexts.kinds.files.visibility import files_of_sources
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.text import cleaned, read
from contexts.kinds.pages.visibility import visible_pages
from publicsite.moderation.models import Copy, Decision, Report
from publicsite.selectors.content import Guest, profile_content

MOST_PROFILE_PAGES = 40


def copy_page(owner: User, page: Page) -> Copy:
    # Read as the owner, because a visitor cannot see the files of a hidden page.
    attached = files_of_sources(Access.of_owner(owner)).filter(public_id__in=page.files)
    files = [
        {"id": file.public_id, "name": file.name, "sha256": file.sha256, "is_image": file.format.is_image}
        for file in attached.order_by("pk")
    ]
    return keep_copy(owner, item=page.public_id, title=page.title, text=cleaned(page.markdown, owner.zone), files=files)


def copy_profile(visitor: Access) -> list[Copy]:
    """The pages that the profile is made of, then the newest of the others."""
    shown = profile_content(Guest(visitor))
    pages = visible_pages(visitor)
    ids = [article.page.pk for article in shown.articles]
    ids += [record.page_id for record in (*shown.facts, *shown.timeline)]
    ids += pages.order_by("-pk").values_list("pk", flat=True)[:MOST_PROFILE_PAGES]
    chosen = list(dict.fromkeys(ids))[:MOST_PROFILE_PAGES]
    found = pages.in_bulk(chosen)
    return [copy_page(visitor.owner, found[id]) for id in chosen]


def keep_copy(owner: User, *, item: str, title: str, text: str, files: list[dict[str, Any]]) -> Copy:
    content = {"title": title, "text": text, "files": files}
    return Copy.objects.get_or_create(owner=owner, item=item, checksum=_checksum(content), defaults=content)[0]


def erase_items(*, owner: User, items: Collection[str], **_signal: Any) -> None:
    """Erasing for good reaches the copies too. The report stays, and says that something has gone."""
    copies = Copy.objects.filter(owner=owner)
    _mark_gaps(list(copies.filter(item__in=items).values_list("pk", flat=True)))
    copies.filter(item__in=items).delete()
    # A page's name is the owner's text too. Keep it only where it still hides the page.
    Report.objects.filter(owner=owner, item__in=items).update(item="")
    Decision.objects.filter(owner=owner, item__in=items).exclude(kind=Decision.Kind.PAGE, lifted_at=None).update(
        item=""
    )
    erased = set(items)
    for copy in copies.exclude(files=[]).only("files"):
        if (kept := [file for file in copy.files if file["id"] not in erased]) != copy.files:
            _rewrite(copy, files=kept)


def erase_fact(*, owner: User, statements: Collection[str], **_signal: Any) -> None:
    for copy in Copy.objects.filter(owner=owner, item__contains="/").iterator(chunk_size=20):
        text = copy.text
        for fact in read(copy.text).facts:
            if fact.statement in statements:
                text = grammar.remove_fact(text, fact.id)
        if text != copy.text:
            _rewrite(copy, text=text)


def _rewrite(copy: Copy, **content: Any) -> None:
    # The old checksum would confirm a guess at what was erased.
    Copy.objects.filter(pk=copy.pk).update(**content, checksum=_checksum(copy.pk))
    _mark_gaps([copy.pk])


def _mark_gaps(copy_ids: list[int]) -> None:
    Report.objects.filter(copies__in=copy_ids).update(has_gaps=True)


def _checksum(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
