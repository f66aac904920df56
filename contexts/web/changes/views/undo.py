from datetime import timedelta
from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from accounts.pagination import paginate
from contexts.changes.display import ShownEdit, name_identities, show
from contexts.changes.selectors.activity import activity_entries, changes_by_others, other_actors
from contexts.changes.selectors.suggestions import waiting
from contexts.core.access import Access, Tier
from contexts.core.states import shortened
from contexts.features.undo import selectors, services
from contexts.features.undo.plan import plan_undo
from contexts.features.undo.results import Undone
from contexts.web.changes.forms import AgentFilter, SinceForm
from contexts.web.decorators import owner_view, redirect_back

ROWS_A_PAGE = 20
UNDOS_OFFERED = 5
MOST_NAMED = 10


@owner_view
def activity(request: HttpRequest, access: Access) -> HttpResponseBase:
    changes = changes_by_others(access)
    form = AgentFilter(request.GET, actors=other_actors(access))
    if agent := form.is_valid() and form.cleaned_data["agent"]:
        changes = changes.filter(actor=agent)
    paged = paginate(request, changes, size=ROWS_A_PAGE)
    context = {"paged": paged, "entries": activity_entries(access, paged, most_lines=8), "form": form, "agent": agent}
    return render(request, "changes/activity.html", context)


@owner_view
def change(request: HttpRequest, access: Access, number: int) -> HttpResponseBase:
    found = get_object_or_404(changes_by_others(access), pk=number)
    if request.method == "POST":
        _report(request, services.undo(access, changes=selectors.changes_in_force(access).filter(pk=found.pk)))
        return redirect("changes:change", number)
    (entry,) = activity_entries(access, [found], most_lines=None)
    in_force = selectors.changes_in_force(access)
    plans = plan_undo(access, changes=in_force.filter(pk=found.pk), identities=[found.identity])
    undoing = [ShownEdit(plan.edit, []) for plan in plans if plan.changes_anything]
    context = {
        "entry": entry,
        "change": found,
        "left": [one for plan in plans for one in plan.left],
        "undoing": [shown for shown in undoing if shown.new_tier not in (None, Tier.PRIVATE)],
        "redone_items": in_force.filter(batch=found.undone_by).count() if found.undone_by else 0,
    }
    return render(request, "changes/change.html", context)


@owner_view
def undo_agent(request: HttpRequest, access: Access, number: int) -> HttpResponseBase:
    actor = get_object_or_404(other_actors(access), pk=number)
    form = SinceForm(request.GET)
    context = {"actor": actor, "form": form, "spans": _spans()}
    if not form.is_valid():
        return render(request, "changes/undo.html", context, status=400)
    if request.method == "POST":
        _report(request, services.undo_actor(access, actor=actor, since=form.moment))
        return redirect(request.get_full_path())
    changes = selectors.changes_by(access, actor=actor, since=form.moment)
    paged = paginate(request, selectors.identities_of(changes), size=ROWS_A_PAGE)
    plans = plan_undo(access, changes=changes, identities=paged, voucher=None if form.moment else actor)
    names = name_identities(access, {plan.edit.identity: plan.edit.item for plan in plans})
    sources = access.sources().filter(created_by=actor).values_list("name", flat=True)
    undos = selectors.undos_of(access, actor=actor).values("batch").annotate(when=Max("at"), count=Count("pk"))
    context |= {
        "paged": paged,
        "count": changes.count(),
        "rows": [
            (plan, show(plan.edit, context=1, most=40), names[plan.edit.identity].path, plan.left[:MOST_NAMED])
            for plan in plans
        ],
        "sources": sources.filter(created_at__gte=form.moment) if form.moment else sources,
        "waiting": waiting(access).filter(actor=actor).count(),
        "undos": undos.order_by("-when")[:UNDOS_OFFERED],
    }
    return render(request, "changes/undo.html", context)


@require_POST
@owner_view
def redo(request: HttpRequest, access: Access, batch: UUID) -> HttpResponseBase:
    _report(request, services.redo(access, batch=batch), is_redo=True)
    return redirect_back(request)


def _spans() -> list[tuple[str, str]]:
    spans = [(_("The last hour"), 1), (_("The last day"), 24), (_("The last week"), 7 * 24)]
    now = timezone.now()
    return [(label, f"{timezone.localtime(now - timedelta(hours=hours)):%Y-%m-%dT%H:%M}") for label, hours in spans]


def _report(request: HttpRequest, undone: Undone, *, is_redo: bool = False) -> None:
    if undone.changed and is_redo:
        messages.success(request, _("The undo is taken back."))
    elif undone.changed:
        done = ngettext("Undone in %(count)s item.", "Undone in %(count)s items.", undone.changed)
        messages.success(request, done % {"count": undone.changed})
    elif not undone.left:
        messages.info(request, _("Nothing of it was left to undo."))
    parts = list(dict.fromkeys((one.item, one.statement, one.reason) for one in undone.details))
    for item, statement, reason in parts[:MOST_NAMED]:
        said = (
            _("“%(fact)s” is left as it is in %(item)s. %(reason)s")
            if statement
            else _("A change is left in %(item)s. %(reason)s")
        )
        messages.warning(request, said % {"fact": shortened(statement, 120), "item": item, "reason": reason})
    if more := len(parts[MOST_NAMED:]):
        items = ", ".join(dict.fromkeys(item for item, _statement, _reason in parts[MOST_NAMED:]))
        said = ngettext("%(count)s more is left, in %(items)s", "%(count)s more are left, in %(items)s", more)
        messages.warning(request, said % {"count": more, "items": shortened(items, 400)})
