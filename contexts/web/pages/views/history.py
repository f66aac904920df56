from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.errors import NotFound
from accounts.pagination import paginate
from contexts.changes.diff import diff_lines, diff_of
from contexts.changes.models import Change
from contexts.core.access import Access
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.selectors.history import versions_of
from contexts.kinds.pages.selectors.moves import former_names, moved_to
from contexts.kinds.pages.services.history import restore_page, revert_version
from contexts.web.decorators import owner_view
from contexts.web.pages.views.page import page_or_trashed

MOST_DIFF_LINES = 60


@owner_view
def history(request: HttpRequest, access: Access, *, source: str, slug: str) -> HttpResponse:
    page = page_or_trashed(access, source, slug)
    changes = Change.objects.applied().filter(owner=access.owner, item=page.public_id).select_related("actor")
    paged = paginate(request, changes.order_by("-pk"), size=10)
    elsewhere = [name for name in former_names(access.owner, page.public_id) if not name.startswith(f"{page.source}/")]
    context = {
        "page": page,
        "paged": paged,
        "steps": [(change, diff_of(change.edit, most=MOST_DIFF_LINES)) for change in paged],
        "formerly": [name.split("/") for name in elsewhere],
    }
    return render(request, "pages/history.html", context)


@owner_view
def version(request: HttpRequest, access: Access, *, source: str, slug: str, hash: str) -> HttpResponse:
    page = page_or_trashed(access, source, slug)
    change = versions_of(page).filter(version=hash).select_related("actor").first()
    if change is None and (name := moved_to(page)):
        return redirect("pages:version", *name.split("/"), hash)
    if change is None or change.after is None:
        raise NotFound(_("That version is no longer kept."))
    markdown = change.after["markdown"]
    context = {
        "page": page,
        "change": change,
        "markdown": markdown,
        "tier": PAGE.tier(change.after),
        "lines": diff_lines(page.markdown, markdown, most=2000),
    }
    return render(request, "pages/version.html", context)


@require_POST
@owner_view
def revert(request: HttpRequest, access: Access, *, source: str, slug: str, hash: str) -> HttpResponse:
    revert_version(access, source=source, slug=slug, hash=hash)
    messages.success(request, _("The page is back as it was. The version that this replaced is in its history."))
    return redirect(PAGE.path(page_id(source, slug)))


@require_POST
@owner_view
def restore(request: HttpRequest, access: Access, *, source: str, slug: str) -> HttpResponse:
    restore_page(access, source=source, slug=slug)
    messages.success(request, _("The page is restored."))
    return redirect(PAGE.path(page_id(source, slug)))
