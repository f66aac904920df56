"""Reading one page, and the small changes that are made from there."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from accounts.pagination import paginate
from contexts import grammar
from contexts.core.access import Access, Tier
from contexts.core.kind import kind_named
from contexts.kinds.pages import text
from contexts.kinds.pages.display import prose_html
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.models import Link, Page
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.selectors.history import moved_page, page_named, versions_of
from contexts.kinds.pages.services.moves import move_page
from contexts.kinds.pages.services.pages import Draft, delete_page
from contexts.kinds.pages.services.tags import add_tag, remove_tag
from contexts.kinds.pages.visibility import no_such_page, require_page, visible_pages
from contexts.web.decorators import owner_view
from contexts.web.pages.forms import MovePageForm, posted, refusal_shown_in, source_names

MOST_RECORDS_SHOWN = 50


def page_or_trashed(access: Access, source: str, slug: str) -> Page:
    """An address that a page has moved from gives that page."""
    item = page_id(source, slug)
    page = page_named(access, item) or moved_page(access, item)
    if page is None:
        raise no_such_page(item)
    return page


@owner_view
def read(request: HttpRequest, access: Access, *, source: str, slug: str) -> HttpResponse:
    page = page_or_trashed(access, source, slug)
    if page.public_id != page_id(source, slug):
        return redirect(PAGE.path(page.public_id))
    document = text.read(page.markdown)
    origins = Link.objects.filter(owner=access.owner, target=page.public_id).values("page")
    backlinks = visible_pages(access).filter(pk__in=origins).only("source", "slug", "title").order_by("title", "pk")
    context = {
        "page": page,
        "document": document,
        "prose": prose_html(access, document, source=page.source),
        "facts": page.fact_set.select_related("author").order_by("pk")[:MOST_RECORDS_SHOWN],
        "entries": page.timelineentry_set.order_by("-date", "pk")[:MOST_RECORDS_SHOWN],
        "files": access.visible(kind_named("file").model.objects.filter(public_id__in=page.files))
        if page.files
        else [],
        "last_change": versions_of(access, page).select_related("actor").without_states().first(),
        "paged": paginate(request, backlinks, size=20),
        "tiers": reversed(Tier),
    }
    return render(request, "pages/read.html", context)


@owner_view
def move(request: HttpRequest, access: Access, *, source: str, slug: str) -> HttpResponse:
    page = require_page(access, page_id(source, slug))
    form = MovePageForm(posted(request), sources=source_names(access), initial={"source": source, "slug": slug})
    if form.is_valid():
        with refusal_shown_in(form):
            name = page_id(**form.cleaned_data)
            relinked = move_page(access, item=page.public_id, to=name)
            messages.success(request, _("The page is now %(page)s.") % {"page": name})
            if relinked:
                said = ngettext("Links on %(n)s page followed it.", "Links on %(n)s pages followed it.", relinked)
                messages.success(request, said % {"n": relinked})
            return redirect(PAGE.path(name))
    return render(request, "pages/move.html", {"page": page, "form": form, "days": settings.ONESELF_RESTORE_DAYS})


@require_POST
@owner_view
def set_visibility(request: HttpRequest, access: Access, *, source: str, slug: str) -> HttpResponse:
    tier = Tier.named(request.POST.get("tier", ""))
    draft = Draft.open(access, page_id(source, slug))
    draft.change(lambda markdown: grammar.set_field(markdown, "visibility", tier.slug), action="set_visibility")
    messages.success(request, _("This page’s tier is now “%(tier)s”.") % {"tier": tier.label})
    return redirect(PAGE.path(draft.item))


@require_POST
@owner_view
def pin(request: HttpRequest, access: Access, *, source: str, slug: str) -> HttpResponse:
    pinned = True if request.POST.get("pinned") == "yes" else None
    draft = Draft.open(access, page_id(source, slug))
    draft.change(lambda markdown: grammar.set_field(markdown, "pinned", pinned), action="pin_page")
    return redirect(PAGE.path(draft.item))


@require_POST
@owner_view
def change_tags(request: HttpRequest, access: Access, *, source: str, slug: str) -> HttpResponse:
    if "remove" in request.POST:
        remove_tag(access, source=source, slug=slug, tag=request.POST["remove"])
    else:
        add_tag(access, source=source, slug=slug, tag=request.POST.get("tag", ""))
    return redirect(PAGE.path(page_id(source, slug)))


@require_POST
@owner_view
def delete(request: HttpRequest, access: Access, *, source: str, slug: str) -> HttpResponse:
    delete_page(access, source=source, slug=slug)
    return redirect(PAGE.path(page_id(source, slug)))
