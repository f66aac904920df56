from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.pagination import paginate
from contexts.changes.models import Suggestion
from contexts.changes.selectors.activity import other_actors
from contexts.changes.selectors.suggestions import get_suggestion, reviews, suggestions, waiting
from contexts.core.access import Access
from contexts.kinds.pages.selectors.contradictions import likely_contradictions
from contexts.kinds.pages.selectors.fact_review import filed_facts
from contexts.kinds.pages.selectors.stale_facts import stale_facts
from contexts.web.changes.forms import AgentFilter, AllSuggestionsForm
from contexts.web.decorators import owner_view
from contexts.web.last_step import undoable
from contexts.web.pages.forms import posted, refusal_shown_in
from oneself_site.audiences import Audiences
from oneself_site.inbox.forms import RewordForm
from oneself_site.inbox.selectors import asked_questions
from oneself_site.inbox.services import accept_reworded, wording_of
from oneself_site.inbox.suggestions import show_suggestions
from publicsite.sites.services.activations import waiting_activations

# Of each sort. More take their place as these are settled.
MOST_SHOWN = 20
MOST_CONFLICTS = 5


@owner_view
def inbox(request: HttpRequest, access: Access) -> HttpResponseBase:
    decided = "decided" in request.GET
    if decided:
        found = suggestions(access).exclude(status=Suggestion.Status.PENDING).order_by("-decided_at", "-pk")
    else:
        found = waiting(access).order_by("pk")
    agents = found.order_by("actor__label").values("actor", "actor__label").annotate(count=Count("pk"), last=Max("pk"))
    # Once all of the chosen agent's are settled, the others' show again.
    form = AgentFilter(request.GET, actors=other_actors(access).filter(pk__in=found.values("actor")))
    if agent := form.is_valid() and form.cleaned_data["agent"]:
        found = found.filter(actor=agent)
    paged = paginate(request, found, size=MOST_SHOWN)
    context = {
        "decided": decided,
        "paged": paged,
        "suggestions": show_suggestions(access, list(paged)),
        "agents": list(agents),
        "agent": agent,
        "audiences": Audiences(access.owner),
        "sends_mail": settings.ONESELF_SENDS_MAIL,
    }
    return render(request, "inbox/inbox.html", context if decided else context | _others(access))


@owner_view
def accept_all(request: HttpRequest, access: Access) -> HttpResponseBase:
    """The inbox shows only a page of an agent's suggestions, so ask before accepting any that is not private."""
    form = AllSuggestionsForm(posted(request))
    if not form.is_valid():
        return redirect("inbox")
    found = waiting(access).filter(actor=form.cleaned_data["agent"], pk__lte=form.cleaned_data["up_to"]).order_by("pk")
    shared = [one for one in show_suggestions(access, list(found)) if one.is_shared]
    if not shared:
        return redirect("changes:decide", preserve_request=True)
    context = {"shared": shared, "audiences": Audiences(access.owner), **form.cleaned_data}
    return render(request, "inbox/accept_all.html", context)


@owner_view
def reword(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    """Anything but one fact or note is edited as a whole text, on the suggestion's own page."""
    suggestion = get_suggestion(access, id=id)
    if suggestion.status != Suggestion.Status.PENDING:
        messages.warning(request, _("This suggestion has been decided already."))
        return redirect("inbox")
    wording = wording_of(reviews(access, [suggestion])[0])
    if wording is None:
        return redirect("changes:suggestion", id)
    form = RewordForm(posted(request), initial={"words": wording.words})
    if form.is_valid():
        with refusal_shown_in(form), undoable(request, access) as step:
            accept_reworded(access, id=id, wording=wording, words=form.cleaned_data["words"])
            step.suggestions, step.message = [id], _("Accepted.")
            return redirect("inbox")
    context = {"form": form, "shown": show_suggestions(access, [suggestion])[0], "audiences": Audiences(access.owner)}
    return render(request, "inbox/reword.html", context)


def _others(access: Access) -> dict[str, Any]:
    return {
        "questions": asked_questions(access, most=MOST_SHOWN),
        "activations": list(waiting_activations(access)[:MOST_SHOWN]),
        "conflicts": likely_contradictions(access, most=MOST_CONFLICTS),
        "filed": list(filed_facts(access).select_related("author")[:MOST_SHOWN]),
        "stale": stale_facts(access),
    }
