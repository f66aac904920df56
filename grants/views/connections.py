"""The list of connections, and the page of one agent."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from accounts.errors import Conflict
from accounts.form_tokens import use_form_token
from accounts.pagination import paginate
from accounts.quotas import lock_account
from accounts.reauthentication import recent_sign_in_required_to_post
from contexts.changes.display import Named
from contexts.changes.selectors.activity import activity_entries, changes_by_others
from contexts.changes.selectors.suggestions import waiting
from contexts.core.access import EVERY_SOURCE, Access, Level, Rule, Tier
from contexts.kinds.pages.visibility import visible_pages
from contexts.web.changes.sentences.pages import page_title
from contexts.web.decorators import owner_view, redirect_back
from grants.models import Grant, Receipt
from grants.receipts.selectors import find_receipts, with_item_names
from grants.selectors import ENDED, agents_of, alerts_for, get_agent, status_of
from grants.services import change_terms, revoke_grant, set_paused
from grants.views.forms import TermsForm
from grants.views.preview import form_context

RECENT_ROWS = 4

_Read = tuple[Receipt, list[Named], int]
_VERBS = {
    Level.NONE: gettext_lazy("Cannot see"),
    Level.READ: gettext_lazy("Reads"),
    Level.SUGGEST: gettext_lazy("Reads and suggests"),
    Level.WRITE: gettext_lazy("Reads and changes"),
    Level.PUBLISH: gettext_lazy("Reads, changes and publishes"),
}


@require_safe
@owner_view
def connections(request: HttpRequest, access: Access) -> HttpResponse:
    revoked = request.GET.get("show") == "revoked"
    paged = paginate(request, agents_of(access).filter(revoked_at__isnull=not revoked), size=25)
    context = {"paged": paged, "agents": list(map(_summary, paged)), "revoked": revoked, "alerts": alerts_for(access)}
    return render(request, "grants/connections.html", context)


@recent_sign_in_required_to_post
@owner_view
def connection(request: HttpRequest, access: Access, id: str) -> HttpResponse:
    if request.method == "POST":
        # So that two tabs that save at the same moment cannot both pass the check of the form's token.
        lock_account(access.owner)
    grant = get_agent(access, id=id)
    if request.method == "POST":
        _require_not_ended(grant)
    form = TermsForm(request, access, label=grant.label, like=grant, editing=True)
    if not form.is_valid():
        context = {"agent": _summary(grant)} | _recent_activity(access, grant)
        if status_of(grant) not in ENDED:
            context |= form_context(request, access, form)
        return render(request, "grants/connection.html", context)
    use_form_token(request, form.state)
    change_terms(access, id=id, terms=form.terms)
    messages.success(request, _("Saved. It holds from the agent’s next call."))
    return redirect("grants:connections")


@require_POST
@owner_view
def pause(request: HttpRequest, access: Access, id: str, paused: bool) -> HttpResponseBase:
    grant = get_agent(access, id=id)
    _require_not_ended(grant)
    set_paused(access, id=id, paused=paused)
    message = _("Paused “%(name)s”. Its calls are refused until you resume it.") if paused else _("Resumed “%(name)s”.")
    messages.success(request, message % {"name": grant.label})
    return redirect_back(request)


@require_POST
@owner_view
def revoke(request: HttpRequest, access: Access, id: str) -> HttpResponse:
    grant = get_agent(access, id=id)
    revoke_grant(access, id=id)
    messages.success(request, _("Revoked “%(name)s”. Its next call will be refused.") % {"name": grant.label})
    return redirect("grants:connections")


def _require_not_ended(grant: Grant) -> None:
    if status_of(grant) in ENDED:
        raise Conflict(_("This connection has ended, so it cannot be changed. Connect the agent again."))


def _recent_activity(access: Access, grant: Grant) -> dict[str, Any]:
    reads = find_receipts(access, agent=grant.actor).exclude(items=[]).defer("seen")
    changes = changes_by_others(access).filter(actor=grant.actor)
    return {
        "reads": _with_titles(access, with_item_names(access, list(reads[:RECENT_ROWS]))),
        "entries": activity_entries(access, list(changes[:RECENT_ROWS]), most_lines=4),
        "waiting": waiting(access).filter(actor=grant.actor).count(),
    }


def _with_titles(access: Access, reads: list[_Read]) -> list[_Read]:
    """Calls each page by its title and source, in place of its id."""
    pages = visible_pages(access).filter(public_id__in=[item.id for _receipt, items, _more in reads for item in items])
    labels = {
        id: _("%(kind)s in %(source)s") % {"kind": page_title(id, title), "source": source}
        for id, title, source in pages.values_list("public_id", "title", "source")
    }
    return [
        (receipt, [replace(item, label=labels.get(item.id, item.label)) for item in items], more)
        for receipt, items, more in reads
    ]


def _summary(grant: Grant) -> dict[str, Any]:
    sources_by_rule: dict[Rule, list[str]] = {}
    for source, rule in sorted(grant.access.rules.items(), key=lambda pair: (pair[0] == EVERY_SOURCE, pair[0])):
        rest = _("everything") if len(grant.rules) == 1 else _("everything else")
        sources_by_rule.setdefault(rule, []).append(rest if source == EVERY_SOURCE else source)
    rules = [
        {
            "level": rule.level,
            "verb": _VERBS[rule.level],
            "sources": sources,
            "tier": rule.tier.slug if rule.tier < Tier.PRIVATE else "",
        }
        for rule, sources in sorted(sources_by_rule.items(), key=lambda pair: -pair[0].level)
    ]
    status = status_of(grant)
    return {"grant": grant, "rules": rules, "status": status, "ended": status in ENDED}
