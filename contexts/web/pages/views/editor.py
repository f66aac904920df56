from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.errors import Refusal
from contexts.changes.diff import diff_lines
from contexts.changes.form_versions import FormVersion
from contexts.core.access import Access
from contexts.core.names import clean_name
from contexts.kinds.pages.display import prose_html
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.services.editor import EditConflict, create_page, save_typed
from contexts.kinds.pages.text import read_new
from contexts.kinds.pages.visibility import require_page
from contexts.web.decorators import owner_view
from contexts.web.pages.forms import EditPageForm, NewPageForm, posted, refusal_shown_in, source_names

# Tells the browser that it can let go of its own copy of the text.
SAVED = "draft-saved"


@owner_view
def new(request: HttpRequest, access: Access) -> HttpResponse:
    initial = {"source": request.GET.get("source") or "profile"}
    form = NewPageForm(posted(request), sources=source_names(access), initial=initial)
    if form.is_valid():
        given = form.cleaned_data
        with refusal_shown_in(form):
            item = create_page(access, source=given["source"], title=given["title"], typed=given["markdown"])
            messages.success(request, _("The page is saved."), extra_tags=SAVED)
            return redirect(PAGE.path(item))
    return render(request, "pages/editor.html", {"form": form})


@owner_view
def edit(request: HttpRequest, access: Access, *, source: str, slug: str) -> HttpResponse:
    item = page_id(source, slug)
    context: dict[str, object] = {"item": item, "source": source, "slug": slug}
    if request.method != "POST":
        page = require_page(access, item)
        form = EditPageForm(initial={"markdown": page.markdown, "hash": page.hash})
        return render(request, "pages/editor.html", {**context, "form": form})

    sent = request.POST.copy()
    form = EditPageForm(sent)
    if form.is_valid():
        given = form.cleaned_data
        with refusal_shown_in(form):
            try:
                saved = save_typed(access, item=item, typed=given["markdown"], version=FormVersion.read(given["hash"]))
            except EditConflict as conflict:
                sent["hash"] = str(conflict.version)
                context["meanwhile"] = conflict.current and diff_lines(
                    conflict.base, conflict.current.markdown, most=400
                )
                raise
            said = _("Saved, together with changes made while you were editing.")
            messages.success(request, said if saved.was_merged else _("The page is saved."), extra_tags=SAVED)
            return redirect(PAGE.path(saved.item))
    return render(request, "pages/editor.html", {**context, "form": form})


@require_POST
@owner_view
def preview(request: HttpRequest, access: Access) -> HttpResponse:
    try:
        document = read_new(request.POST.get("markdown", ""))
    except Refusal as refusal:
        return render(request, "pages/preview.html", {"problem": refusal.message})
    prose = prose_html(access, document, source=clean_name(request.POST.get("source") or "profile"))
    context = {"document": document, "prose": prose, "title": request.POST.get("title") or document.title}
    return render(request, "pages/preview.html", context)
