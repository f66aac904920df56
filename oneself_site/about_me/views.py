"""The address holds all that the screen shows, so htmx only has to load the page again in place."""

from functools import partial
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from accounts.form_tokens import form_token, use_form_token
from contexts.core.access import ONLY_ME, PROFILE, Access, Tier
from contexts.core.vector import Vector
from contexts.kinds.notes.services import capture_fragment
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.selectors.fact_review import require_fact
from contexts.kinds.pages.services.fact_edits import default_page
from contexts.kinds.pages.services.facts import remember
from contexts.kinds.pages.visibility import find_page, visible_facts, visible_pages
from contexts.search.classifier import classify
from contexts.search.embedding import embed_query
from contexts.web.decorators import owner_view
from contexts.web.last_step import undoable
from contexts.web.pages.fact_forms import CorrectFactForm, version_of
from contexts.web.pages.forms import posted, refusal_shown_in, source_names, warn_if_wider
from grants.selectors import alerts_for
from oneself_site.about_me.forms import AddForm, AudienceForm
from oneself_site.about_me.sections import outline_of
from oneself_site.about_me.selectors import fact_groups, has_past_values, matching_facts
from oneself_site.about_me.services import hide_fact
from oneself_site.audiences import Audiences
from oneself_site.onboarding.answers import PAGES
from oneself_site.onboarding.selectors import first_steps
from oneself_site.view_as.viewers import viewers_of
from publicsite.services.fact_tiers import show_fact

MOST_PINNED = 4
MOST_OUTDATED = 3
FILTERS = ("words", "source", "item")


@login_required
def about_me(request: HttpRequest) -> Any:
    if request.GET.get("show") == "due":
        return redirect("inbox")
    # The model runs before the owner's transaction opens.
    typed = "" if "correct" in request.GET else request.POST.get("statement", "")
    vector = embed_query(typed[: settings.ONESELF_TEXT_BYTES]) if typed.strip() else None
    return owner_view(partial(_screen, vector=vector))(request)


def _screen(request: HttpRequest, access: Access, *, vector: Vector | None) -> HttpResponseBase:
    sources, audiences = source_names(access), Audiences(access.owner)
    opened = request.GET.get("correct") or request.GET.get("who") or ""
    fact = visible_facts(access, include_past=True).filter(public_id=opened).first() if opened else None
    context: dict[str, Any] = {"audiences": audiences, "opened": opened}
    context["form"] = AddForm(None if opened else posted(request), sources=sources)

    if "correct" in request.GET and (fact or request.POST):
        context["correct_form"] = CorrectFactForm(posted(request), fact=fact)
        if context["correct_form"].save(request, access, id=opened):
            return _reload(request)
    elif fact:
        form = AudienceForm(posted(request), fact=fact, sources=sources, audiences=audiences)
        shown = [version_of(fact), fact.tier, form.options]
        if form.is_valid():
            use_form_token(request, shown)
            with undoable(request, access) as step:
                if form.chosen.source == ONLY_ME and not form.chosen.is_shared:
                    hide_fact(access, id=opened)
                else:
                    show_fact(access, id=opened, source=form.chosen.source, tier=form.chosen.tier)
                step.message = _("Saved. Who can see it: %(readers)s.") % {"readers": form.chosen.readers}
            return _reload(request)
        context |= {"audience_form": form, "token": form_token(request, shown)}
        context["has_past_values"] = has_past_values(access, fact)
    elif opened:
        messages.warning(request, _("That fact has been forgotten or moved."))
        return _reload(request)
    elif context["form"].is_valid():
        with refusal_shown_in(context["form"]):
            return _add(request, access, context["form"], vector, audiences)
    return render(request, "about_me/about_me.html", context | _contents(request, access, opened) | {"fact": fact})


def _contents(request: HttpRequest, access: Access, opened: str) -> dict[str, Any]:
    viewers = viewers_of(access)
    viewer = next((one for one in viewers if one.id == request.GET.get("as")), None)
    if viewer is None and request.GET.get("as"):
        raise NotFound(_("There is no such connection."))
    reader = viewer.access if viewer else access
    filters = {name: request.GET.get(name, "").strip() for name in FILTERS}
    facts = matching_facts(reader, **filters)
    outline = outline_of(request, fact_groups(reader, facts), facts)
    is_narrowed = outline.paged is not None or any(filters.values())
    pinned = visible_pages(reader).filter(pinned=True).exclude(prose="").defer("markdown").order_by("public_id")
    closest = request.GET.getlist("outdates")[:MOST_OUTDATED]
    outdated = visible_facts(access).filter(public_id__in=closest).select_related("author")
    return {
        "viewers": viewers,
        "viewer": viewer,
        "outline": outline,
        "is_narrowed": is_narrowed,
        "is_in_place": outline.shows(opened),
        "pinned": [] if is_narrowed else [(page, _edit_url(page)) for page in pinned[:MOST_PINNED]],
        "outdated": sorted(outdated, key=lambda fact: closest.index(fact.public_id)),
        "alerts": alerts_for(access),
        "steps": first_steps(access),
    }


def _edit_url(page: Page) -> str:
    """A private answer to the welcome page is edited there, where it needs no Markdown."""
    for name, (item, _title) in PAGES.items():
        if item == page.public_id and page.tier == Tier.PRIVATE:
            return reverse("onboarding", query={"next": reverse("home")}, fragment=f"id_{name}")
    return reverse("pages:edit", args=[page.source, page.slug])


def _add(
    request: HttpRequest, access: Access, form: AddForm, vector: Vector | None, audiences: Audiences
) -> HttpResponseBase:
    text, source = form.cleaned_data["statement"], form.cleaned_data["source"]
    with undoable(request, access) as step:
        if form.cleaned_data["as_note"]:
            capture_fragment(access, content=text, type="idea", source=source or "notes", vector=vector)
            step.message = _("Kept in your journal.")
            return redirect("home")
        source = source or _source_for(access, text, vector)
        warn_if_wider(form, find_page(access, default_page(source)))
        remembered = remember(access, statement=" ".join(text.split()), source=source, vector=vector)
        if remembered.status == "duplicate":
            messages.success(request, _("You had that already."), extra_tags="toast")
            return redirect("home")
        fact = require_fact(access, remembered.id)
        step.message = _("Saved. Who can see it: %(readers)s.") % {"readers": audiences.describe(source, fact.tier)}
    related = [one.id for one in remembered.related if one.kind == "fact"]
    return redirect(reverse("home", query={"outdates": related[:MOST_OUTDATED]}))


def _source_for(access: Access, text: str, vector: Vector | None) -> str:
    labels = classify(text, vector)
    sensitive = labels.sensitive_source if labels else None
    return sensitive if sensitive and access.sources().filter(name=sensitive).exists() else PROFILE


def _reload(request: HttpRequest) -> HttpResponseBase:
    """The same screen, with its open form closed."""
    kept = {name: value for name, value in request.GET.items() if name not in ("correct", "who", "outdates")}
    return redirect(reverse("home", query=kept))
