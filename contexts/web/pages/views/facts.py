"""What the owner does to facts, from About me, the inbox or a page."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.errors import Conflict, Invalid
from contexts.core.access import Access
from contexts.core.arguments import require_storable
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.selectors.fact_review import require_fact
from contexts.kinds.pages.services.fact_review import (
    bring_back_fact,
    confirm_fact,
    end_fact,
    keep_filed_fact,
    move_fact,
    set_always,
    unfile_fact,
)
from contexts.kinds.pages.services.facts import forget
from contexts.kinds.pages.visibility import find_page, visible_facts, visible_pages
from contexts.web.decorators import owner_view, redirect_back
from contexts.web.last_step import undoable
from contexts.web.pages.fact_forms import CorrectFactForm, version_of
from contexts.web.pages.forms import MoveFactForm, posted, refusal_shown_in, source_names, warn_if_wider

MOST_PAGES_OFFERED = 100


@require_POST
@owner_view
def confirm(request: HttpRequest, access: Access) -> HttpResponseBase:
    return _apply(request, access, confirm_fact, _("Confirmed."))


@require_POST
@owner_view
def end(request: HttpRequest, access: Access) -> HttpResponseBase:
    return _apply(request, access, end_fact, _("Moved to the past."))


@require_POST
@owner_view
def bring_back(request: HttpRequest, access: Access) -> HttpResponseBase:
    return _apply(request, access, bring_back_fact, _("It is current again."))


@require_POST
@owner_view
def always(request: HttpRequest, access: Access) -> HttpResponseBase:
    if request.POST.get("always") == "yes":
        return _apply(request, access, partial(set_always, always=True), _("Agents that can see it are always told."))
    return _apply(request, access, partial(set_always, always=False), _("Agents are told when it matters."))


@require_POST
@owner_view
def keep_filed(request: HttpRequest, access: Access) -> HttpResponseBase:
    return _apply(request, access, keep_filed_fact, _("Kept apart."))


@require_POST
@owner_view
def unfile(request: HttpRequest, access: Access) -> HttpResponseBase:
    return _apply(request, access, unfile_fact, _("Moved back to your profile."))


@require_POST
@owner_view
def forget_fact(request: HttpRequest, access: Access) -> HttpResponseBase:
    said = _('Forgotten. It stays in history unless you <a href="{erase}">erase it</a>.')
    erase = reverse("erase", query={"id": request.POST.get("id", "").partition(" ")[0]})
    return _apply(request, access, forget, format_html(said, erase=erase))


@owner_view
def correct(request: HttpRequest, access: Access) -> HttpResponse:
    fact_id = request.GET.get("id", "")
    fact = require_fact(access, fact_id) if request.method != "POST" else None
    form = CorrectFactForm(posted(request), fact=fact)
    if form.save(request, access, id=fact_id):
        return redirect(_origin(request))
    return render(request, "pages/correct_fact.html", {"fact": fact, "form": form, "back": _origin(request)})


@owner_view
def move(request: HttpRequest, access: Access) -> HttpResponse:
    fact = require_fact(access, request.GET.get("id", ""))
    initial = {"source": fact.source, "slug": fact.slug}
    form = MoveFactForm(posted(request), sources=source_names(access), initial=initial)
    if form.is_valid():
        with refusal_shown_in(form):
            to = page_id(form.cleaned_data["source"], form.cleaned_data["slug"])
            warn_if_wider(form, find_page(access, to), than=fact.tier)
            move_fact(access, id=fact.public_id, to=to)
            messages.success(request, _("The fact is now on %(page)s.") % {"page": to})
            return redirect(_origin(request))
    recent = visible_pages(access).order_by("-updated_at").values_list("slug", "public_id")[:MOST_PAGES_OFFERED]
    context = {"fact": fact, "form": form, "recent": recent, "back": _origin(request)}
    return render(request, "pages/move_fact.html", context)


def _apply(request: HttpRequest, access: Access, change: Callable[..., object], message: str) -> HttpResponseBase:
    with undoable(request, access) as step:
        for fact in _posted_facts(request, access):
            change(access, id=fact.public_id)
        step.message = message
    return redirect_back(request)


def _posted_facts(request: HttpRequest, access: Access) -> list[Fact]:
    """A row's button sends `only`, which outweighs the ticked boxes. Each value is an id, a space and its version."""
    values = request.POST.getlist("only") or request.POST.getlist("id")
    if not values:
        raise Invalid(_("Tick the facts to decide on first."))
    require_storable("".join(values), name="id")
    versions = dict(value.partition(" ")[::2] for value in values)
    facts = list(visible_facts(access, include_past=True).filter(public_id__in=versions))
    if len(facts) < len(versions):
        raise Conflict(_("That fact has been forgotten or moved."))
    if any(versions[fact.public_id] not in ("", version_of(fact)) for fact in facts):
        raise Conflict(_("That fact changed after you opened this page, so nothing was done. Check it as it is now."))
    return facts


def _origin(request: HttpRequest) -> str:
    back = request.GET.get("next", "")
    return back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else reverse("home")
