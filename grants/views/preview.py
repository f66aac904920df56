"""What `who_am_i` would answer under the rules on the form, before anything is granted."""

import re
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts.form_tokens import form_token
from contexts.core.access import Access, Role
from contexts.features.briefing.selectors import make_briefing
from contexts.web.decorators import owner_view
from grants.views.forms import TermsForm


def form_context(request: HttpRequest, access: Access, form: TermsForm) -> dict[str, Any]:
    """What `grants/terms.html` needs."""
    return {"form": form, "once": form_token(request, form.state), "briefing": _briefing(access, form)}


@require_POST
@owner_view
def preview(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "grants/preview.html", {"briefing": _briefing(access, TermsForm(request, access))})


def _briefing(access: Access, form: TermsForm) -> list[tuple[str, str]]:
    """Each line, split after the marks that make it a heading."""
    form.is_valid()
    rules, flags = (form.rules, form.flags) if form.is_bound else (form.shown, form.shown_flags)
    markdown = make_briefing(replace(access, role=Role.AGENT, rules=rules, site_write=False, **flags)).markdown
    return re.findall(r"(#+ )?(.*\n|.+)", markdown)
