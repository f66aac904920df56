from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.errors import NotFound
from accounts.pagination import paginate
from accounts.quotas import lock_account
from contexts.changes.diff import diff_lines, diff_of
from contexts.changes.selectors.history import edit_of, edits_of
from contexts.core.access import Access, Tier
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.selectors.history import find_version, history_of
from contexts.kinds.pages.services.history import restore_from_trash, revert_version
from contexts.web.decorators import owner_view
from contexts.web.pages.views.page import page_or_trashed
from contexts.web.versions import require_shown

MOST_DIFF_LINES = 60


@owner_view
def history(request: HttpRequest, access: Access, *, source: str, slug: str) -> HttpResponse:
    # Several pages in the trash may have had this name.
    chosen = Page.with_deleted.filter(identity=request.GET.get("page_id", ""), public_id=page_id(source, slug))
    page = access.visible(chosen).first() or page_or_trashed(access, source, slug)
    paged = paginate(request, history_of(access, page).select_related("actor"), size=10)
    diffs = [diff_of(edit, most=MOST_DIFF_LINES) for edit in edits_of(paged)]
    return render(
        request, "pages/history.html", {"page": page, "paged": paged, "steps": list(zip(paged, diffs, strict=True))}
    )


@owner_view
def version(request: HttpRequest, access: Access, *, source: str, slug: str, hash: str) -> HttpResponse:
    page = page_or_trashed(access, source, slug)
    change = find_version(access, page, hash)
    if change is None:
        raise NotFound(_("That version is no longer kept."))
    # The address may be from before a move, and another page may have it now.
    if change.identity != page.identity:
        page = access.visible(Page.objects.filter(identity=change.identity)).first() or page
    state = edit_of(change).after or {}
    markdown = state["markdown"]
    context = {
        "page": page,
        "change": change,
        "markdown": markdown,
        "tier": PAGE.tier(state),
        "widens": PAGE.tier(state) < (Tier.PRIVATE if page.deleted_at else page.tier),
        "lines": diff_lines(page.markdown, markdown, most=2000),
    }
    return render(request, "pages/version.html", context)


@require_POST
@owner_view
def revert(request: HttpRequest, access: Access, *, source: str, slug: str, hash: str) -> HttpResponse:
    lock_account(access.owner)
    require_shown(request, page_or_trashed(access, source, slug).hash)
    revert_version(access, source=source, slug=slug, hash=hash)
    messages.success(request, _("The page is back as it was. The version that this replaced is in its history."))
    return redirect(PAGE.path(page_id(source, slug)))


@require_POST
@owner_view
def restore(request: HttpRequest, access: Access, *, source: str, slug: str) -> HttpResponse:
    item = page_id(source, slug)
    identity = request.GET.get("page_id") or page_or_trashed(access, source, slug).identity
    name = restore_from_trash(access, item=item, identity=identity)
    said = (
        _("The page is restored.") if name == item else _("Another page has its name, so it is restored as %(page)s.")
    )
    messages.success(request, said % {"page": name})
    return redirect(PAGE.path(name))
