"""What a guest is shown of a person, on a profile, a share link or the preview of either."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import QuerySet
from django.db.models.functions import Left
from django.utils.safestring import SafeString

from contexts.core.access import Access
from contexts.core.results import Seen
from contexts.kinds.files.models import File
from contexts.kinds.files.visibility import visible_files
from contexts.kinds.pages.display import prose_html
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.models import Fact, Page, TimelineEntry
from contexts.kinds.pages.text import read
from contexts.kinds.pages.visibility import shown_to, visible_facts, visible_pages

MOST_FEATURED = 8
MOST_RECORDS = 100
EXCERPT_LENGTH = 240
INTRODUCTION_SLUGS = ("about", "introduction", "index")


@dataclass(frozen=True)
class Guest:
    """A reader's rights, and the path under which they can load files."""

    access: Access
    media_root: str = "/media/"

    @cached_property
    def _file_ids(self) -> set[str]:
        return set(visible_files(self.access).values_list("public_id", flat=True))

    def file_url(self, id: str) -> str | None:
        """None if the guest may not see the file. In a preview the owner's browser could load it all the same."""
        return self.media_root + id if id in self._file_ids else None


@dataclass(frozen=True)
class Attachment:
    file: File
    url: str


@dataclass(frozen=True)
class Article:
    page: Page
    path: str
    html: SafeString
    # The attached files that the text does not embed or link.
    images: list[Attachment]
    documents: list[Attachment]


@dataclass(frozen=True)
class ProfileContent:
    introduction: Article | None
    photo: Attachment | None
    featured: list[Article]
    facts: list[Fact]
    timeline: list[TimelineEntry]

    @property
    def articles(self) -> list[Article]:
        return [self.introduction, *self.featured] if self.introduction else self.featured

    def disclosed(self) -> Iterator[Seen]:
        for article in self.articles:
            yield Seen(article.page.public_id, article.page.hash)
            yield from (Seen(one.file.public_id) for one in (*article.images, *article.documents))
        if self.photo:
            yield Seen(self.photo.file.public_id)
        yield from (Seen(record.public_id) for record in (*self.facts, *self.timeline))


def profile_content(guest: Guest) -> ProfileContent:
    """The introduction and the pinned pages in full, with the current facts and the timeline."""
    pages = visible_pages(guest.access).order_by("pk")
    opening = (pages.filter(type="profile") | pages.filter(source="profile", slug__in=INTRODUCTION_SLUGS)).first()
    introduction = article_for(guest, opening, top_heading=2) if opening else None
    pinned = pages.filter(pinned=True).exclude(prose="").exclude(pk__in=[opening.pk] if opening else [])[:MOST_FEATURED]
    return ProfileContent(
        introduction=introduction,
        photo=introduction.images.pop(0) if introduction and introduction.images else None,
        featured=[article_for(guest, page, top_heading=3) for page in pinned],
        facts=list(visible_facts(guest.access).order_by("pk")[:MOST_RECORDS]),
        timeline=list(guest.access.visible(TimelineEntry.objects.order_by("-date", "pk"))[:MOST_RECORDS]),
    )


def page_content(guest: Guest, page: Page) -> ProfileContent:
    return ProfileContent(
        introduction=article_for(guest, page, top_heading=2),
        photo=None,
        featured=[],
        facts=list(visible_facts(guest.access).filter(page=page).order_by("pk")),
        timeline=list(page.timelineentry_set.order_by("-date", "pk")),
    )


def further_pages(guest: Guest, shown: ProfileContent) -> QuerySet[Page]:
    """Every page with more to show than the profile already does, newest first."""
    pages = visible_pages(guest.access).exclude(pk__in=[article.page.pk for article in shown.articles])
    if len(shown.facts) < MOST_RECORDS and len(shown.timeline) < MOST_RECORDS:
        pages = pages.exclude(prose="", files=[])
    return pages.defer("markdown", "prose").annotate(excerpt=Left("prose", EXCERPT_LENGTH)).order_by("-pk")


def article_for(guest: Guest, page: Page, *, top_heading: int) -> Article:
    access = guest.access
    document = read(shown_to(access, page).markdown)
    # The cleaned form has no frontmatter, so without this its first heading would be taken for its title.
    document = replace(document, title=page.title)
    html = prose_html(access, document, source=page.source, resolve_media=guest.file_url, top_heading=top_heading)
    found = {file.public_id: file for file in visible_files(access).filter(public_id__in=page.files)}
    attached = [Attachment(found[id], guest.media_root + id) for id in page.files if id in found and id not in html]
    return Article(
        page=page,
        path=PAGE.path(page.public_id, root=access.page_root),
        html=html,
        images=[one for one in attached if one.file.format.is_image],
        documents=[one for one in attached if not one.file.format.is_image],
    )
