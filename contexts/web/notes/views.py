"""The journal."""

from functools import partial
from itertools import groupby

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.errors import Refusal
from accounts.pagination import paginate
from contexts.core.access import Access, Tier
from contexts.core.vector import Vector
from contexts.kinds.notes.models import Note
from contexts.kinds.notes.selectors.notes import matching_notes
from contexts.kinds.notes.services import MOST_ECHOES, capture_fragment, remove_fragment, restore_note, set_note_tier
from contexts.kinds.notes.visibility import get_note, visible_notes
from contexts.search.embedding import embed_query
from contexts.web.decorators import owner_view, redirect_back
from contexts.web.notes.energy_chart import energy_points
from contexts.web.notes.forms import CaptureForm, DropForm, FilterForm, TierForm


@login_required
def journal(request: HttpRequest) -> HttpResponseBase:
    form = CaptureForm(request.POST if request.method == "POST" else None, auto_id="capture_%s")
    # Out here, because no transaction may wait for the model.
    vector = embed_query(form.cleaned_data["content"][: settings.ONESELF_TEXT_BYTES]) if form.is_valid() else None
    response: HttpResponseBase = owner_view(partial(_journal, form=form, vector=vector))(request)
    return response


def _journal(request: HttpRequest, access: Access, form: CaptureForm, vector: Vector | None) -> HttpResponseBase:
    if form.is_valid():
        try:
            captured = capture_fragment(access, **form.cleaned_data, vector=vector)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
        else:
            messages.success(request, _("Noted."))
            return redirect(reverse("notes:journal", query={"echo": [echo.id for echo in captured.related]}))
    filters = FilterForm(request.GET)
    paged = paginate(request, _filtered(access, filters))
    by_day = groupby(paged, key=lambda note: timezone.localdate(note.said_at))
    context = {
        "form": form,
        "filters": filters,
        "paged": paged,
        "days": [(day, list(notes)) for day, notes in by_day],
        "echoes": list(visible_notes(access).filter(public_id__in=request.GET.getlist("echo")[:MOST_ECHOES])),
        "points": energy_points(access),
    }
    return render(request, "notes/journal.html", context, status=400 if form.errors else 200)


def _filtered(access: Access, filters: FilterForm) -> QuerySet[Note]:
    if not filters.is_valid():
        return Note.objects.none().order_by("pk")
    wanted = filters.cleaned_data
    notes = matching_notes(access, wanted["keyword"], wanted["type"], wanted["tag"])
    if wanted["show"]:
        notes = notes.filter(outcome="" if wanted["show"] == "current" else wanted["show"])
    return notes


@owner_view
def note(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    """One note. Posting here drops it."""
    form = DropForm(request.POST if request.method == "POST" else None)
    found = get_note(access, id)
    if form.is_valid():
        try:
            remove_fragment(access, id=id, reason=form.cleaned_data["reason"], outcome="dropped")
        except Refusal as refusal:
            form.add_error(None, refusal.message)
        else:
            messages.success(request, _("Dropped. The note stays in your journal."))
            return redirect("notes:note", id)
    context = {"note": found, "form": form, "tier_form": TierForm(initial={"tier": Tier(found.tier).slug})}
    return render(request, "notes/note.html", context, status=400 if form.errors else 200)


@require_POST
@owner_view
def finish(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    remove_fragment(access, id=id, outcome="done")
    return _after_change(request, access, id)


@require_POST
@owner_view
def restore(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    restore_note(access, id=id)
    return _after_change(request, access, id)


@require_POST
@owner_view
def set_tier(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    set_note_tier(access, id=id, tier=Tier.named(request.POST.get("tier", "")))
    messages.success(request, _("Saved."))
    return redirect("notes:note", id)


def _after_change(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    if request.headers.get("HX-Request"):
        return render(request, "notes/row.html", {"note": get_note(access, id)})
    return redirect_back(request)
