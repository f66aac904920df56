from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.errors import Conflict
from accounts.pagination import paginate
from contexts.core.access import Access, Tier
from contexts.core.arguments import require_storable
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.selectors.contradictions import likely_contradictions
from contexts.kinds.pages.selectors.fact_review import due_facts, require_fact
from contexts.kinds.pages.services.fact_review import confirm_fact, correct_fact, move_fact
from contexts.kinds.pages.services.facts import forget, remember
from contexts.kinds.pages.visibility import find_page, visible_facts, visible_pages
from contexts.web.decorators import owner_view, redirect_back
from contexts.web.pages.forms import CorrectFactForm, MoveFactForm, NewFactForm, posted, refusal_shown_in, source_names

MOST_PAGES_OFFERED = 100


@owner_view
def fact_list(request: HttpRequest, access: Access) -> HttpResponse:
    sources = source_names(access)
    form = NewFactForm(posted(request), sources=sources, auto_id="new_%s")
    if form.is_valid():
        with refusal_shown_in(form):
            known = remember(access, **form.cleaned_data).status == "duplicate"
            messages.success(request, _("You had that already.") if known else _("The fact is saved."))
            return redirect("pages:facts")
    due = due_facts(access)
    facts = due if request.GET.get("show") == "due" else visible_facts(access).order_by("-stated_at", "-pk")
    if source := request.GET.get("source"):
        facts = facts.filter(source=source)
    if item := request.GET.get("item"):
        facts = facts.filter(public_id__startswith=f"{item}#")
    if words := request.GET.get("words", "").strip():
        facts = facts.filter(Q(statement__icontains=words) | Q(entity__icontains=words) | Q(key__icontains=words))
    context = {
        "form": form,
        "paged": paginate(request, facts.select_related("author")),
        "sources": sources,
        "due": due.count(),
        "is_filtered": bool(source or item or words),
    }
    return render(request, "pages/facts.html", context)


@owner_view
def contradictions(request: HttpRequest, access: Access) -> HttpResponse:
    paged = paginate(request, likely_contradictions(access), size=10)
    return render(request, "pages/contradictions.html", {"paged": paged, "due": due_facts(access).count()})


@require_POST
@owner_view
def confirm(request: HttpRequest, access: Access) -> HttpResponseBase:
    for fact in _posted_facts(request, access):
        confirmed = confirm_fact(access, id=fact.public_id)
        renewed = confirmed.valid_until != fact.valid_until
        said = _("Confirmed until %(date)s: %(fact)s") if renewed else _("Confirmed: %(fact)s")
        messages.success(request, said % {"fact": fact.statement, "date": confirmed.valid_until})
    return redirect_back(request)


@require_POST
@owner_view
def forget_fact(request: HttpRequest, access: Access) -> HttpResponseBase:
    for fact in _posted_facts(request, access):
        forget(access, id=fact.public_id)
        said = _(
            'Forgotten. It stays in <a href="{history}">the page’s history</a> '
            'unless you <a href="{erase}">erase it</a>.'
        )
        history = reverse("pages:history", args=[fact.source, fact.slug])
        erase = f"{reverse('erase')}?{urlencode({'id': fact.public_id})}"
        messages.success(request, format_html(said, history=history, erase=erase))
    return redirect_back(request)


@owner_view
def correct(request: HttpRequest, access: Access) -> HttpResponse:
    fact_id = request.GET.get("id", "")
    fact = require_fact(access, fact_id) if request.method != "POST" else None
    initial = {name: getattr(fact, name) for name in CorrectFactForm.base_fields} if fact else {}
    form = CorrectFactForm(posted(request), initial=initial)
    if form.is_valid():
        with refusal_shown_in(form):
            correct_fact(access, id=fact_id, **form.cleaned_data)
            messages.success(request, _("The fact is saved."))
            return redirect(_origin(request))
    return render(request, "pages/correct_fact.html", {"fact": fact, "form": form, "back": _origin(request)})


@owner_view
def move(request: HttpRequest, access: Access) -> HttpResponse:
    fact = require_fact(access, request.GET.get("id", ""))
    sent = request.POST.copy()
    form = MoveFactForm(sent or None, sources=source_names(access), initial={"source": fact.source, "slug": fact.slug})
    if form.is_valid():
        with refusal_shown_in(form):
            to = page_id(form.cleaned_data["source"], form.cleaned_data["slug"])
            if (target := find_page(access, to)) and target.tier < fact.tier and sent.get("widen_to") != to:
                sent["widen_to"] = to
                warning = _(
                    "That page’s tier is “%(tier)s”, so more people will see this fact. Press Move again to go on."
                )
                raise Conflict(warning % {"tier": Tier(target.tier).label})
            move_fact(access, id=fact.public_id, to=to)
            messages.success(request, _("The fact is now on %(page)s.") % {"page": to})
            return redirect(_origin(request))
    recent = visible_pages(access).order_by("-updated_at").values_list("slug", "public_id")[:MOST_PAGES_OFFERED]
    context = {"fact": fact, "form": form, "recent": recent, "back": _origin(request)}
    return render(request, "pages/move_fact.html", context)


def _posted_facts(request: HttpRequest, access: Access) -> list[Fact]:
    ids = request.POST.getlist("id")
    for fact_id in ids:
        require_storable(fact_id, name="id")
    facts = list(visible_facts(access).filter(public_id__in=ids))
    if len(facts) < len(set(ids)):
        raise Conflict(_("That fact has been forgotten or moved."))
    return facts


def _origin(request: HttpRequest) -> str:
    back = request.GET.get("next", "")
    return back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else reverse("pages:facts")
