"""What `who_am_i` would answer under the rules on the form, before anything is granted."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from contexts.core.access import Access, Role
from contexts.features.briefing.selectors import who_am_i
from contexts.web.decorators import owner_view
from grants.views.forms import TermsForm


def form_context(access: Access, form: TermsForm) -> dict[str, Any]:
    """What `grants/terms.html` needs."""
    form.is_valid()
    rules = form.rules if form.is_bound else form.shown
    agent = replace(access, role=Role.AGENT, rules=rules, site_write=False)
    return {"form": form, "briefing": who_am_i(agent).markdown}


@require_POST
@owner_view
def preview(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "grants/preview.html", form_context(access, TermsForm(request, access)))
