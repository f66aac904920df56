from django.conf import settings
from django.db.models import Count, F, Func, OuterRef, Subquery
from django.db.models.functions import Left, Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.pagination import paginate
from contexts.changes.models import Change
from contexts.core.access import Access, Tier
from contexts.core.models import Source
from contexts.features.erase.selectors import trashed_items
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.visibility import visible_pages
from contexts.web.decorators import owner_view
from contexts.web.pages.forms import source_names

MOST_TAGS = 200
MOST_OTHERS_IN_TRASH = 20


@owner_view
def page_list(request: HttpRequest, access: Access) -> HttpResponse:
    pages = visible_pages(access)
    tags = pages.values(name=Func(F("tags"), function="unnest")).annotate(uses=Count("*")).order_by("-uses", "name")
    if source := request.GET.get("source"):
        pages = pages.filter(source=source)
    if tag := request.GET.get("tag"):
        pages = pages.filter(tags__contains=[tag])
    if tier := request.GET.get("tier"):
        pages = pages.filter(tier=Tier.named(tier))
    order = (Lower("title"), F("pk")) if request.GET.get("order") == "title" else ("-pinned", "-updated_at", "-pk")
    pages = pages.defer("markdown", "prose").annotate(opening=Left("prose", 400)).order_by(*order)
    context = {
        "paged": paginate(request, pages),
        "sources": source_names(access),
        "tags": sorted({*tags.values_list("name", flat=True)[:MOST_TAGS], *filter(None, [tag])}),
        "tiers": reversed(Tier),
        "is_filtered": bool(source or tag or tier),
    }
    return render(request, "pages/list.html", context)


@owner_view
def trash(request: HttpRequest, access: Access) -> HttpResponse:
    last = Change.objects.applied().filter(owner=access.owner, identity=OuterRef("identity")).order_by("-pk")
    pages = (
        access.visible(Page.with_deleted.exclude(deleted_at=None))
        .defer("markdown", "prose")
        .annotate(deleted_by=Subquery(last.values("actor__label")[:1]))
    )
    context = {
        "paged": paginate(request, pages.order_by("-deleted_at", "-pk")),
        "sources": Source.objects.filter(owner=access.owner).exclude(deleted_at=None),
        "others": trashed_items(access, most=MOST_OTHERS_IN_TRASH),
        "days": settings.ONESELF_RESTORE_DAYS,
    }
    return render(request, "pages/trash.html", context)
