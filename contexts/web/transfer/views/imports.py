"""The pages of an import: upload, preview, progress and report."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q
from django.db.models.fields.json import KT
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.errors import Refusal
from accounts.pagination import paginate
from contexts.changes.models import Change
from contexts.core.access import Access, Tier
from contexts.features.imports import selectors, sensitive
from contexts.features.imports.models import Import, ImportItem
from contexts.features.imports.selectors import imports_of, require_import
from contexts.features.imports.services import imports
from contexts.features.imports.services.imports import begin_import, confirm
from contexts.features.imports.services.review import choose_user, set_resolutions, set_sources, tick, widen
from contexts.features.undo.selectors import changes_in_force
from contexts.web.decorators import owner_view
from contexts.web.transfer.forms import PasteForm, SourceForm, as_one_upload

Status, Outcome = Import.Status, ImportItem.Outcome

_TICKABLE = Q(outcome__in=(Outcome.WAITING, Outcome.UNTICKED))
_WIDER = _TICKABLE & Q(tier__lt=Tier.PRIVATE)
_PREVIEW_TABS = {
    "new": _TICKABLE,
    "conflicts": _TICKABLE & ImportItem.HAS_CONFLICT,
    "doubtful": _TICKABLE & Q(is_doubtful=True),
    "wider": _WIDER | (_TICKABLE & Q(content__offered_tier__in=[tier.slug for tier in Tier])),
    "skipped": ~_TICKABLE,
}
_REPORT_TABS = {
    "skipped": ~Q(outcome=Outcome.ADDED),
    "conflicts": Q(outcome=Outcome.ADDED) & ImportItem.HAS_CONFLICT,
    "remarks": Q(outcome=Outcome.ADDED) & ~Q(remark=""),
    "added": Q(outcome=Outcome.ADDED),
}


@require_http_methods(["GET", "HEAD", "POST"])
@owner_view
def start(request: HttpRequest, access: Access) -> HttpResponseBase:
    form = PasteForm(request.POST if "text" in request.POST else None)
    if form.is_valid():
        try:
            return _to(begin_import(access, upload=form.upload(), name=_("Pasted text") + ".txt"))
        except Refusal as refusal:
            form.add_error("text", refusal.message)
    elif request.method == "POST" and not form.is_bound:
        with as_one_upload(request.FILES.getlist("file")) as (upload, name):
            return _to(begin_import(access, upload=upload, name=name))
    undone = Change.objects.filter(owner=access.owner, actor=OuterRef("actor"), undone_by__isnull=False)
    found = imports_of(access).annotate(is_undone=Exists(undone))
    return render(request, "importing/start.html", {"form": form, "paged": paginate(request, found, size=10)})


@require_safe
@owner_view
def show(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    job = require_import(access, id=id)
    if job.status in (Status.READING, Status.RUNNING):
        tally = selectors.tally(job) if job.status == Status.RUNNING else None
        context: dict[str, Any] = {"job": job}
        if tally:
            context |= {"added": tally[Outcome.ADDED], "total": tally[Outcome.ADDED] + tally[Outcome.WAITING]}
        template = "importing/progress_bar.html" if request.headers.get("HX-Request") else "importing/progress.html"
        return render(request, template, context)
    if request.headers.get("HX-Request"):
        return HttpResponseClientRefresh()
    if job.status == Status.READY:
        return _preview(request, access, job, SourceForm(access, chosen=job.source))
    if job.status == Status.FAILED:
        return render(request, "importing/failed.html", {"job": job})
    can_undo = changes_in_force(access).filter(actor=job.actor).exists()
    return render(
        request, "importing/report.html", {"job": job, "can_undo": can_undo, **_tabbed(request, job, _REPORT_TABS)}
    )


@require_POST
@owner_view
def review(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    """Every button of the preview comes here, so that turning a page keeps the ticks."""
    job = require_import(access, id=id, lock=True)
    shown = job.rows.filter(pk__in=_numbers(request, "shown"))
    tick(job, shown, ticked=_numbers(request, "take"))
    widen(job, shown, widened=_numbers(request, "widen"))
    set_sources(job, _by_row(request, "source"))
    set_resolutions(job, _by_row(request, "resolution"))
    tab = request.GET.get("tab", "")
    if "all" in request.POST:
        tick(job, job.rows.filter(_PREVIEW_TABS.get(tab, _TICKABLE)), ticked=request.POST["all"] == "on")
    form = SourceForm(access, request.POST, chosen=job.source)
    if not form.is_valid():
        return _preview(request, access, job, form)
    job.source = form.chosen
    job.save(update_fields=["source"])
    choose_user(job, request.POST.get("user_id", job.chosen_user))
    if "confirm" in request.POST:
        try:
            with transaction.atomic():
                confirm(access, job)
        except Refusal as refusal:
            messages.error(request, refusal.message)
        return _to(job)
    if "tab" in request.POST:
        return _to(job, tab=request.POST["tab"])
    return _to(job, tab=tab, page=request.POST.get("page") or request.GET.get("page", ""))


@require_POST
@owner_view
def stop(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    job = require_import(access, id=id, lock=True)
    imports.stop(job)
    return _to(job)


@require_POST
@owner_view
def discard(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    imports.discard(require_import(access, id=id, lock=True))
    messages.success(request, _("The upload is discarded. Nothing was imported."))
    return redirect("transfer:import")


def _preview(request: HttpRequest, access: Access, job: Import, form: SourceForm) -> HttpResponseBase:
    context = _tabbed(request, job, _PREVIEW_TABS)
    sources = {*access.sources().values_list("name", flat=True), sensitive.HEALTH, sensitive.FINANCES}
    context |= {
        "job": job,
        "form": form,
        "sources": sorted(sources | {row.source for row in context["paged"] if row.source}),
        "user_ids": selectors.user_ids(job),
        "not_private": job.rows.filter(_WIDER).count(),
    }
    return render(request, "importing/preview.html", context)


def _tabbed(request: HttpRequest, job: Import, tabs: dict[str, Q]) -> dict[str, Any]:
    counts = job.rows.aggregate(**{name: Count("pk", filter=wanted) for name, wanted in tabs.items()})
    tab = request.GET.get("tab", "")
    if tab not in tabs:
        tab = next((name for name in tabs if counts[name]), next(iter(tabs)))
    details = {name: KT(f"content__{name}") for name in ("entity", "since", "ended", "offered_tier")}
    rows = job.rows.filter(tabs[tab]).defer("content").annotate(excerpt=Left(KT("content__markdown"), 2000), **details)
    paged = paginate(request, rows)
    conflicts = selectors.conflicts_of(job, paged)
    return {"tab": tab, "counts": counts, "paged": paged, "rows": [(row, conflicts.get(row.pk)) for row in paged]}


def _numbers(request: HttpRequest, name: str) -> list[int]:
    return [int(value) for value in request.POST.getlist(name) if value.isdecimal() and len(value) < 19]


def _by_row(request: HttpRequest, name: str) -> dict[int, str]:
    """The values of the fields `NAME-ID`, for the rows that were shown."""
    return {pk: value for pk in _numbers(request, "shown") if (value := request.POST.get(f"{name}-{pk}"))}


def _to(job: Import, **query: str) -> HttpResponseBase:
    address = reverse("transfer:import_detail", args=[job.public_id], query={k: v for k, v in query.items() if v})
    return redirect(address)
