"""Taking back the owner's last step on About me or in the inbox. The session holds its ids, and no text."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

from django.contrib import messages
from django.db.models import Max
from django.http import HttpRequest, HttpResponseBase
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.errors import Conflict
from accounts.quotas import lock_account
from contexts.changes.models import Change
from contexts.changes.services.suggestions import reopen_suggestions
from contexts.core.access import Access
from contexts.features.undo.selectors import changes_in_force
from contexts.features.undo.services import undo
from contexts.kinds.choices.services.answers import reopen_question
from contexts.web.decorators import owner_view, redirect_back

SESSION_KEY = "last_step"
_MESSAGE = (
    '<span>{}</span> <button class="button small" type="submit" form="take-back" name="step" value="{}">{}</button>'
)


@dataclass
class Step:
    id: str
    # Its changes are those after the first number, up to the second.
    changes: tuple[int, int]
    suggestions: list[str] = field(default_factory=list)
    question: str = ""
    # What to tell the owner. Without it, nothing was done.
    message: str = ""


@contextmanager
def undoable(request: HttpRequest, access: Access) -> Iterator[Step]:
    """Show the step's message with an Undo button that takes back every change made in the block."""
    lock_account(access.owner)
    before = _last_change(access)
    step = Step(secrets.token_hex(8), (before, before))
    yield step
    if step.message:
        step.changes = (before, _last_change(access))
        request.session[SESSION_KEY] = asdict(step) | {"message": ""}
        messages.success(request, format_html(_MESSAGE, step.message, step.id, _("Undo")), extra_tags="toast")


@require_POST
@owner_view
def take_back(request: HttpRequest, access: Access) -> HttpResponseBase:
    lock_account(access.owner)
    stored = request.session.get(SESSION_KEY)
    if not stored or stored["id"] != request.POST.get("step"):
        raise Conflict(_("Only your last step can be undone here."))
    step = Step(**stored)
    if step.question:
        reopen_question(access, id=step.question)
    reopen_suggestions(access, ids=step.suggestions)
    undone = undo(access, changes=changes_in_force(access).filter(pk__gt=step.changes[0], pk__lte=step.changes[1]))
    if undone.details:
        raise Conflict(_("Nothing was undone: %(reason)s") % {"reason": undone.details[0].reason})
    del request.session[SESSION_KEY]
    messages.success(request, _("Undone."), extra_tags="toast")
    return redirect_back(request)


def _last_change(access: Access) -> int:
    return int(Change.objects.filter(owner=access.owner).aggregate(last=Max("pk", default=0))["last"])
