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
from contexts.changes.display import name_items, show
from contexts.changes.selectors.activity import changes_by_others, deeds, other_actors
from contexts.changes.selectors.suggestions import waiting
from contexts.changes.services import undo
from contexts.core.access import Access
from contexts.web.changes.forms import AgentFilter, SinceForm
from contexts.web.decorators import owner_view, redirect_back

ROWS_A_PAGE = 20
UNDOS_OFFERED = 5


@owner_view
def activity(request: HttpRequest, access: Access) -> HttpResponseBase:
    changes = changes_by_others(access)
    form = AgentFilter(request.GET, actors=other_actors(access))
    if agent := form.is_valid() and form.cleaned_data["agent"]:
        changes = changes.filter(actor=agent)
    paged = paginate(request, changes, size=ROWS_A_PAGE)
    context = {"paged": paged, "deeds": deeds(access, paged, most_lines=8), "form": form, "agent": agent}
    return render(request, "changes/activity.html", context)


@owner_view
def change(request: HttpRequest, access: Access, number: int) -> HttpResponseBase:
    found = get_object_or_404(changes_by_others(access), pk=number)
    if request.method == "POST":
        _report(request, undo.undo(access, changes=undo.standing_changes(access).filter(pk=found.pk)))
        return redirect("changes:change", number)
    (deed,) = deeds(access, [found], most_lines=None)
    can_redo = found.undone_by and undo.standing_changes(access).filter(batch=found.undone_by).exists()
    return render(request, "changes/change.html", {"deed": deed, "change": found, "can_redo": can_redo})


@owner_view
def undo_agent(request: HttpRequest, access: Access, number: int) -> HttpResponseBase:
    actor = get_object_or_404(other_actors(access), pk=number)
    form = SinceForm(request.GET)
    context = {"actor": actor, "form": form, "spans": _spans()}
    if not form.is_valid():
        return render(request, "changes/undo.html", context, status=400)
    if request.method == "POST":
        _report(request, undo.undo_actor(access, actor=actor, since=form.moment))
        return redirect(request.get_full_path())
    changes = undo.changes_by(access, actor=actor, since=form.moment)
    paged = paginate(request, undo.items_of(changes), size=ROWS_A_PAGE)
    names = name_items(access, paged)
    sources = access.sources().filter(created_by=actor).values_list("name", flat=True)
    undos = undo.undos_of(access, actor=actor).values("batch").annotate(when=Max("at"), count=Count("pk"))
    context |= {
        "paged": paged,
        "count": changes.count(),
        "rows": [
            (reversal, show(reversal.edit, context=1, most=14), names[reversal.edit.item].path)
            for reversal in undo.reversals(access, changes=changes, items=paged)
        ],
        "sources": sources.filter(created_at__gte=form.moment) if form.moment else sources,
        "waiting": waiting(access).filter(actor=actor).count(),
        "undos": undos.order_by("-when")[:UNDOS_OFFERED],
    }
    return render(request, "changes/undo.html", context)


@require_POST
@owner_view
def redo(request: HttpRequest, access: Access, batch: UUID) -> HttpResponseBase:
    _report(request, undo.redo(access, batch=batch), is_redo=True)
    return redirect_back(request)


def _spans() -> list[tuple[str, str]]:
    spans = [(_("The last hour"), 1), (_("The last day"), 24), (_("The last week"), 7 * 24)]
    now = timezone.now()
    return [(label, f"{timezone.localtime(now - timedelta(hours=hours)):%Y-%m-%dT%H:%M}") for label, hours in spans]


def _report(request: HttpRequest, undone: undo.Undone, *, is_redo: bool = False) -> None:
    if undone.changed and is_redo:
        messages.success(request, _("The undo is taken back."))
    elif undone.changed:
        done = ngettext("Undone in %(count)s item.", "Undone in %(count)s items.", undone.changed)
        messages.success(request, done % {"count": undone.changed})
    elif not undone.left:
        messages.info(request, _("Nothing of it was left to undo."))
    if undone.left:
        items = ", ".join(undone.left[:10]) + ("…" if undone.left[10:] else "")
        left = _("Some changes cannot be separated from later ones, and were left in: %(items)s")
        messages.warning(request, left % {"items": items})
