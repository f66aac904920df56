from django.conf import settings
from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.errors import Conflict, Invalid, Refusal
from accounts.models import Usage
from accounts.pagination import paginate
from accounts.quotas import byte_quota
from contexts.core.access import Access, Tier
from contexts.kinds.files.extraction import PENDING
from contexts.kinds.files.parsers import Outcome
from contexts.kinds.files.selectors import extract_file, own_file, own_files, pages_attaching
from contexts.kinds.files.services.files import set_attached, set_trashed
from contexts.kinds.files.services.uploads import store_file
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.visibility import find_page, visible_pages
from contexts.web.decorators import owner_view

_PAGES_OFFERED = 200
_TEXT_SHOWN = 8000


@require_safe
@owner_view
def file_list(request: HttpRequest, access: Access) -> HttpResponse:
    in_trash = "trash" in request.GET
    files = own_files(access).filter(deleted_at__isnull=not in_trash)
    paged = paginate(request, files.annotate(outcome=F("extraction__outcome")).order_by("-created_at", "-pk"))
    widest: dict[str, int] = {}
    attaching = visible_pages(access).filter(files__overlap=[file.public_id for file in paged])
    for tier, ids in attaching.order_by("-tier").values_list("tier", "files"):
        widest |= dict.fromkeys(ids, tier)
    context = {
        "paged": paged,
        "rows": [(file, Tier.PRIVATE if in_trash else widest.get(file.public_id, Tier.PRIVATE)) for file in paged],
        "in_trash": in_trash,
        "is_reading": not in_trash and any(file.outcome is None for file in paged),
        "sources": access.sources(),
        "limit": settings.ONESELF_FILE_BYTES,
        "days": settings.ONESELF_RESTORE_DAYS,
        "used": Usage.objects.get(owner=access.owner).bytes,
        "quota": byte_quota(access.owner),
    }
    return render(request, "files/list.html", context)


@require_POST
@owner_view
def upload(request: HttpRequest, access: Access) -> HttpResponse:
    files = request.FILES.getlist("file")
    if not files:
        raise Invalid(_("Choose a file first."))
    source = request.POST.get("source", "profile").replace("\0", "")
    for file in files:
        name = file.name or ""
        try:
            data = file.read(settings.ONESELF_FILE_BYTES + 1)
            uploaded = store_file(access, data=data, filename=name, source=source)
        except Refusal as refusal:
            problem = _("“%(name)s” was not uploaded. %(reason)s")
            messages.error(request, problem % {"name": name, "reason": refusal.message})
            continue
        news = _("“%(name)s” is already here.") if uploaded.status == "duplicate" else _("Uploaded “%(name)s”.")
        messages.success(request, " ".join([news % {"name": name}, *uploaded.warnings]))
    return redirect("files:list")


@require_safe
@owner_view
def read(request: HttpRequest, access: Access, id: str) -> HttpResponse:
    file = own_file(access, id)
    context: dict[str, object] = {"file": file, "days": settings.ONESELF_RESTORE_DAYS}
    if file.deleted_at is None:
        extracted = extract_file(access, id=id, limit=_TEXT_SHOWN)
        recent_pages = visible_pages(access).order_by("-updated_at").values_list("public_id", "title")
        context |= {
            "extracted": extracted,
            "is_reading": extracted.status == PENDING,
            "is_picture": file.format.is_image and extracted.status != Outcome.BROKEN,
            "paged": paginate(request, pages_attaching(access, id).defer("markdown", "prose")),
            "offered": recent_pages[:_PAGES_OFFERED],
        }
    return render(request, "files/read.html", context)


@require_POST
@owner_view
def attach(request: HttpRequest, access: Access, id: str) -> HttpResponse:
    is_attaching = "detach" not in request.POST
    source, _slash, slug = request.POST.get("page" if is_attaching else "detach", "").strip().partition("/")
    page = find_page(access, page_id(source, slug)) if source and slug else None
    if page is None:
        raise Conflict(_("There is no such page. Choose one from the list, written as source/slug."))
    set_attached(access, id=id, page=page.public_id, attached=is_attaching)
    news = (
        _("Attached. Whoever sees “%(page)s” now sees this file.") if is_attaching else _("Detached from “%(page)s”.")
    )
    messages.success(request, news % {"page": page.title})
    return redirect("files:read", id)


@require_POST
@owner_view
def trash(request: HttpRequest, access: Access, id: str) -> HttpResponse:
    set_trashed(access, id=id, trashed="restore" not in request.POST)
    return redirect("files:read", id)
