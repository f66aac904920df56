from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from contexts.changes.display import show
from contexts.changes.selectors import suggestions
from contexts.changes.selectors.activity import activity_entries, changes_by_others
from contexts.changes.selectors.suggestions import reviews
from contexts.core.access import Access
from contexts.kinds.choices.models import Question
from contexts.kinds.choices.visibility import questions_of
from contexts.kinds.pages.selectors.fact_review import due_facts
from contexts.web.decorators import owner_view
from grants.selectors import alerts_for
from oneself_site.home.overview import recent_readers
from oneself_site.onboarding.selectors import first_steps
from publicsite.sites.services.activations import waiting_activations

ROWS = 4
LINES = 4


@owner_view
def home(request: HttpRequest, access: Access) -> HttpResponseBase:
    waiting = suggestions.waiting(access)
    newest = reviews(access, list(waiting.order_by("-pk")[:ROWS]))
    context = {
        "alerts": alerts_for(access),
        "steps": first_steps(access),
        "waiting": waiting.count(),
        "suggestions": [
            (one, [show(first.edit, context=0, most=LINES) for first in one.proposals[:1]]) for one in newest
        ],
        "questions": questions_of(access).filter(status=Question.Status.OPEN).select_related("asked_by")[:ROWS],
        "activations": waiting_activations(access)[:ROWS],
        "due_facts": due_facts(access).select_related("author")[:ROWS],
        "activity": activity_entries(access, list(changes_by_others(access)[:ROWS]), most_lines=LINES),
        "readers": recent_readers(access)[: 2 * ROWS],
    }
    return render(request, "home/home.html", context)
