from django.conf import settings
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.pagination import paginate
from contexts.core.access import Access
from contexts.features.sources.services import set_purpose, sources_add, sources_delete, sources_restore
from contexts.kinds.pages.visibility import visible_pages
from contexts.web.decorators import owner_view
from contexts.web.pages.forms import NewSourceForm, posted, refusal_shown_in


@owner_view
def source_list(request: HttpRequest, access: Access) -> HttpResponse:
    form = NewSourceForm(posted(request))
    if form.is_valid():
        with refusal_shown_in(form):
            written = sources_add(access, **form.cleaned_data)
            said = _("“%(source)s” is added.") if written.status == "saved" else _("You already have “%(source)s”.")
            messages.success(request, said % {"source": written.id})
            return redirect("pages:sources")
    paged = paginate(request, access.sources())
    counts = dict(visible_pages(access).values_list("source").annotate(Count("pk")))
    context = {
        "form": form,
        "paged": paged,
        "rows": [(source, counts.get(source.name, 0)) for source in paged],
        "days": settings.ONESELF_RESTORE_DAYS,
    }
    return render(request, "pages/sources.html", context)


@require_POST
@owner_view
def describe(request: HttpRequest, access: Access, *, name: str) -> HttpResponse:
    set_purpose(access, id=name, purpose=request.POST.get("purpose", ""))
    messages.success(request, _("The purpose is saved."))
    return redirect("pages:sources")


@require_POST
@owner_view
def delete(request: HttpRequest, access: Access, *, name: str) -> HttpResponse:
    sources_delete(access, id=name)
    messages.success(request, _("“%(source)s” is in the trash, with everything in it.") % {"source": name})
    return redirect("pages:trash")


@require_POST
@owner_view
def restore(request: HttpRequest, access: Access, *, name: str) -> HttpResponse:
    sources_restore(access, id=name)
    messages.success(request, _("“%(source)s” is restored.") % {"source": name})
    return redirect("pages:sources")
