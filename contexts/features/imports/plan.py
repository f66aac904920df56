"""What every reader produces: the items that an import would add, and those that it leaves, with the reason."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from accounts.errors import Invalid, PayloadTooLarge, Refusal
from contexts import grammar
from contexts.core.names import grammar_refusals
from contexts.features.imports import sensitive
from contexts.features.imports.dates import read_date
from contexts.features.imports.outlines.item_dates import split_date
from contexts.grammar.errors import UNSTORABLE


@dataclass(frozen=True, kw_only=True)
class Planned:
    origin: str  # the path in the upload, with the place in the file where that helps
    title: str
    source: str  # a suggestion, which the owner can change
    slug: str = ""
    tier: str = "private"
    # A guess or a change that the owner should know of. For an unticked item, the reason.
    remark: str = ""
    is_ticked: bool = True


@dataclass(frozen=True, kw_only=True)
class PlannedPage(Planned):
    markdown: str
    # A wider tier that the file states, and that the page gets only if the owner chooses it.
    offered_tier: str = ""
    # Each link's target as it is written, and the origin of the page or file that it means.
    links: dict[str, str] = field(default_factory=dict)
    attachments: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class PlannedFact(Planned):
    """`title` is the statement. Facts and entries with one slug are gathered on one new page."""

    page_title: str
    entity: str = ""
    key: str = ""
    since: str | None = None
    ended: str | None = None
    valid_until: str | None = None
    # Set if the upload holds several people's memories. The owner then says which of them they are.
    user_id: str = ""


@dataclass(frozen=True, kw_only=True)
class PlannedEntry(Planned):
    page_title: str
    date: str
    detail: str = ""


@dataclass(frozen=True, kw_only=True)
class PlannedFile(Planned):
    """Its bytes stay in the upload, at `origin`."""


@dataclass(frozen=True)
class Skipped:
    origin: str
    reason: str


PlanItem = Planned | Skipped


@dataclass(frozen=True)
class Collection:
    """The page that a reader gathers its memories on."""

    source: str
    slug: str
    title: str

    def memory(
        self,
        origin: str,
        text: str,
        *,
        entity: str = "",
        key: str = "",
        since: str | None = None,
        ended: str | None = None,
        valid_until: str | None = None,
        user_id: str = "",
        headings: Iterable[str] = (),
        remark: str = "",
        doubt: str = "",
    ) -> PlanItem:
        """`since` is a date in any spelling. With a `doubt`, the memory is listed unticked, with that reason."""
        statement = one_line(text).replace("\xa0", " ")
        if not statement:
            return Skipped(origin, _("It holds no text."))
        remarks = [doubt, remark]
        source = sensitive.source_for_headings(headings)
        if not source and (user_id or not entity) and (source := sensitive.source_for_statement(statement)):
            remarks.append(sensitive.remark_for(source))
        try:
            since = read_date(one_line(since)) if since else None
        except Invalid as refusal:
            since = None
            remarks.append(refusal.message)
        item: PlanItem = PlannedFact(
            origin=origin,
            title=statement,
            source=source or self.source,
            slug=self.slug,
            page_title=self.title,
            entity=one_line(entity)[:200],
            key=key,
            since=since,
            ended=ended,
            valid_until=valid_until,
            user_id=user_id,
        )
        if len(statement.encode()) > settings.ONESELF_TEXT_BYTES:
            title = " ".join(filter(None, (entity, f"{statement[:60]}…")))
            item = written_page(origin, title=title, body=text, source=source or self.source)
            remarks.append(_("It is too long for a fact, so it is a page."))
        if isinstance(item, Skipped):
            return item
        return replace(item, remark=" ".join(filter(None, remarks)), is_ticked=not doubt)

    def undated_memory(
        self, origin: str, text: str, *, entity: str = "", headings: Iterable[str] = (), remark: str = ""
    ) -> PlanItem:
        """For a format with no field for dates: they are read from the words, which stay whole."""
        dated = split_date(one_line(text))
        return self.memory(
            origin, text, entity=entity, since=dated.since, ended=dated.ended, headings=headings, remark=remark
        )


def written_page(origin: str, *, title: str, body: str, source: str, slug: str = "") -> PlanItem:
    """A private page around text that came without frontmatter."""
    title = one_line(title)[:200]
    markdown = grammar.new_page(title=title, body=unix_lines(storable(body)).strip("\n") + "\n")
    slug = grammar.derive_slug(slug or title)
    try:
        read_page(markdown, slug=slug)
    except Refusal as refusal:
        return Skipped(origin, refusal.message)
    return PlannedPage(origin=origin, title=title, source=source, slug=slug, markdown=markdown)


def read_page(markdown: str, *, slug: str) -> grammar.Document:
    """Refuses what saving would refuse, so that the preview already says so."""
    if len(markdown.encode()) > settings.ONESELF_PAGE_BYTES:
        raise page_too_large()
    with grammar_refusals():
        return grammar.parse(
            markdown,
            slug=slug,
            max_frontmatter_bytes=settings.ONESELF_FRONTMATTER_BYTES,
            max_depth=settings.ONESELF_FRONTMATTER_DEPTH,
        )


def page_too_large() -> PayloadTooLarge:
    message = _("A page may hold %(limit)s, and this is longer. Split it into several files.")
    return PayloadTooLarge(message % {"limit": filesizeformat(settings.ONESELF_PAGE_BYTES)})


def guarded(origin: str, items: Iterator[PlanItem]) -> Iterator[PlanItem]:
    """Turns a refusal into a `Skipped`, so that the other files are still read."""
    try:
        yield from items
    except Refusal as refusal:
        yield Skipped(origin, refusal.message)


def storable(text: str) -> str:
    """JSON can spell a NUL or half of an emoji, and the database can hold neither."""
    return UNSTORABLE.sub("\ufffd", text)


def unix_lines(text: str) -> str:
    return re.sub(r"\r+\n?", lambda found: "\n" if found[0].endswith("\n") else "\n" * len(found[0]), text)


def one_line(text: str) -> str:
    return " ".join(filter(None, (line.strip() for line in storable(text).splitlines())))
