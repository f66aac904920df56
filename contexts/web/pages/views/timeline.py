from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.pagination import paginate
from contexts.core.access import Access
from contexts.kinds.pages.models import TimelineEntry
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.selectors.timeline import require_entry
from contexts.kinds.pages.services.timeline import add_timeline_entry, correct_entry, remove_entry
from contexts.kinds.pages.visibility import find_page
from contexts.web.decorators import owner_view, redirect_back
from contexts.web.pages.forms import EntryForm, NewEntryForm, posted, refusal_shown_in, source_names, warn_if_wider

SLUG = "timeline"


@owner_view
def timeline(request: HttpRequest, access: Access) -> HttpResponse:
    sources = source_names(access)
    form = NewEntryForm(posted(request), sources=sources)
    if form.is_valid():
        with refusal_shown_in(form):
            warn_if_wider(form, find_page(access, page_id(form.cleaned_data["source"], SLUG)))
            del form.cleaned_data["widen_to"]
            add_timeline_entry(access, slug=SLUG, **form.cleaned_data)
            messages.success(request, _("The event is added."))
            return redirect("pages:timeline")
    entries = access.visible(TimelineEntry.objects.order_by("-date", "pk"))
    if source := request.GET.get("source"):
        entries = entries.filter(source=source)
    if item := request.GET.get("item"):
        entries = entries.filter(public_id__startswith=f"{item}#")
    paged = paginate(request, entries.select_related("author"))
    return render(request, "pages/timeline.html", {"form": form, "paged": paged, "sources": sources})


@owner_view
def correct(request: HttpRequest, access: Access) -> HttpResponse:
    entry_id = request.GET.get("id", "")
    # A form that was sent is shown again with its text, even if the entry has gone since.
    entry = require_entry(access, entry_id) if request.method != "POST" else None
    form = EntryForm(posted(request), initial=vars(entry) if entry else None)
    if form.is_valid():
        with refusal_shown_in(form):
            correct_entry(access, id=entry_id, **form.cleaned_data)
            messages.success(request, _("The event is saved."))
            return redirect("pages:timeline")
    return render(request, "pages/correct_entry.html", {"form": form})


@require_POST
@owner_view
def remove(request: HttpRequest, access: Access) -> HttpResponseBase:
    remove_entry(access, id=request.GET.get("id", ""))
    messages.success(request, _("The event is removed. It stays in its page’s history."))
    return redirect_back(request)
