"""Chooses the page of every ticked item before any is written, so that links can point to pages still to come."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from django.db import transaction
from django.db.models.fields.json import KT
from django.utils.translation import gettext as _

from accounts.errors import Refusal
from accounts.models import User
from contexts import grammar
from contexts.core.access import Access
from contexts.features.imports.deduplication import mark_known, save_rows
from contexts.features.imports.models import Import, ImportItem
from contexts.kinds.pages.models import Link, Page
from contexts.kinds.pages.services.pages import Draft

RECORDS_A_PAGE = 100
_BYTES_A_PAGE = 256 * 1024


class FreeNames:
    """Hands out unused page ids. An import never writes to a page that exists, whose tier may be wider."""

    def __init__(self, owner: User) -> None:
        self.taken = set(Page.objects.filter(owner=owner).values_list("public_id", flat=True))
        self._last_number: dict[str, int] = defaultdict(lambda: 1)

    def take(self, source: str, slug: str) -> str:
        wish = address = f"{source}/{slug}"
        while address in self.taken:
            self._last_number[wish] += 1
            stem = slug[:70].encode()[:190].decode(errors="ignore")
            address = f"{source}/{grammar.derive_slug(f'{stem}-{self._last_number[wish]}')}"
        self.taken.add(address)
        return address


def arrange(job: Import) -> None:
    mark_known(job)
    waiting = job.rows.filter(outcome=ImportItem.Outcome.WAITING).exclude(kind=ImportItem.Kind.FILE)
    # Only the columns that are written back, and those that decide: a plan's text may not fit in memory.
    columns = ("id", "owner_id", "job_id", "kind", "source", "slug", "title", "remark")
    values = waiting.values(*columns, page_title=KT("content__page_title"))
    rows = [] if job.is_vault else [ImportItem(content={"page_title": row.pop("page_title")}, **row) for row in values]
    names = FreeNames(job.owner)
    late = []
    for page in _pages(rows, source=job.source):
        # A file called `plan-2.md` has the first claim to that name, before a second `plan.md`.
        if f"{job.source or page[0].source}/{page[0].slug}" in names.taken:
            late.append(page)
        else:
            _place(page, names, source=job.source)
    for page in late:
        _place(page, names, source=job.source)
        if page[0].kind == ImportItem.Kind.PAGE:
            page[0].remark = f"{page[0].remark} {name_was_taken()}".strip()
    save_rows(rows, "address", "remark")
    job.is_arranged = True
    job.save(update_fields=["is_arranged"])


def follow_renamed_pages(job: Import, access: Access) -> None:
    """An export's pages get their names as they are stored, so the links between them are mended afterwards."""
    added = job.rows.filter(kind=ImportItem.Kind.PAGE, outcome=ImportItem.Outcome.ADDED)
    landed = {origin.removesuffix(".md"): address for origin, address in added.values_list("origin", "address")}
    renamed = [old for old, new in landed.items() if old != new]
    links = Link.objects.filter(owner=job.owner, target__in=renamed, page__public_id__in=added.values("address"))
    # `plan-2` before `plan`, whose new name it may be.
    for old, item in sorted(links.values_list("target", "page__public_id"), reverse=True):
        (source, slug), (_source, new_slug) = old.split("/"), landed[old].split("/")
        # A page that is gone, or has no room for the longer name, must not hold up the import.
        with suppress(Refusal), transaction.atomic():
            draft = Draft.open(access, item)
            text = grammar.rewrite_links(draft.text, (source, slug), (source, new_slug), own_source=draft.source)
            draft.save(text, action="import")


def name_was_taken() -> str:
    return _("Its name was taken, so it has a new one.")


def _place(page: list[ImportItem], names: FreeNames, *, source: str) -> None:
    address = names.take(source or page[0].source, page[0].slug)
    for row in page:
        row.address = address


def _pages(rows: list[ImportItem], *, source: str) -> Iterator[list[ImportItem]]:
    """The rows of each page to be: one for a page of text, many for a page of facts or entries."""
    gathered: dict[tuple[str, str, str], list[ImportItem]] = defaultdict(list)
    for row in rows:
        if row.kind == ImportItem.Kind.PAGE:
            yield [row]
        else:
            # With the title, because different names such as C and C++ can give one slug.
            gathered[source or row.source, row.slug, row.content["page_title"]].append(row)
    for records in gathered.values():
        page: list[ImportItem] = []
        size = 0
        for row in records:
            if len(page) == RECORDS_A_PAGE or size > _BYTES_A_PAGE:
                yield page
                page, size = [], 0
            page.append(row)
            size += len(row.title.encode())
        yield page
