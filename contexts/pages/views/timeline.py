from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.paging import paginate
from contexts.access import Access
from contexts.pages.lookup import page_id
from contexts.pages.models import TimelineEntry
from contexts.pages.timeline import add_timeline_entry
from contexts.pages.views.forms import NewEntryForm, posted, refusal_shown_in, source_names
from contexts.pages.writing import Draft
from contexts.web import owner_view

SLUG = "timeline"


@owner_view
def timeline(request: HttpRequest, access: Access) -> HttpResponse:
    sources = source_names(access)
    form = NewEntryForm(posted(request), sources=sources)
    if form.is_valid():
        with refusal_shown_in(form):
            draft = Draft.open(access, page_id(form.cleaned_data["source"], SLUG))
            if draft.page is None:
                draft.save("", action="put_page")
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
