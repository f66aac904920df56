from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.pagination import paginate
from contexts.core.access import Access
from contexts.kinds.pages.models import TimelineEntry
from contexts.kinds.pages.services.timeline import add_timeline_entry
from contexts.web.decorators import owner_view
from contexts.web.pages.forms import NewEntryForm, posted, refusal_shown_in, source_names

SLUG = "timeline"


@owner_view
def timeline(request: HttpRequest, access: Access) -> HttpResponse:
    sources = source_names(access)
    form = NewEntryForm(posted(request), sources=sources)
    if form.is_valid():
        with refusal_shown_in(form):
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
