import hashlib
from dataclasses import dataclass, replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from accounts.errors import Invalid, Refusal
from contexts.changes.diff import DiffLine, diff_lines
from contexts.changes.display import ShownEdit, show
from contexts.changes.emails import set_daily_email
from contexts.changes.form_versions import GONE, FormVersion
from contexts.changes.selectors.suggestions import Proposal, get_suggestion, reviews, waiting
from contexts.changes.services.suggestions import Revision, accept, accept_all, reject_all, text_to_save
from contexts.changes.services.suggestions import reconsider as reconsider_suggestion
from contexts.core.access import Access
from contexts.core.arguments import require_storable
from contexts.web.changes.forms import AllSuggestionsForm
from contexts.web.decorators import owner_view, redirect_back
from contexts.web.last_step import undoable


@dataclass(frozen=True)
class Part:
    """A proposal on the page of its suggestion."""

    proposal: Proposal
    shown: ShownEdit
    text: str | None
    version: FormVersion
    # From the item as it is now to the typed text, when the item changed under the owner's hands.
    comparison: list[DiffLine] | None = None

    @property
    def offered(self) -> str:
        """Tells an editor that was left alone from one that was typed in. After a conflict, either is a decision."""
        return "" if self.proposal.conflict else _digest(self.proposal.text or "")


@require_POST
@owner_view
def decide(request: HttpRequest, access: Access) -> HttpResponseBase:
    """A row's button names its own suggestion. The others name none, and take those ticked or all of one agent's."""
    accepting = "accept" in request.POST
    named = request.POST.get("accept" if accepting else "reject")
    with undoable(request, access) as step:
        ids = [named] if named else request.POST.getlist("chosen") or _all_of_one_agent(request, access)
        require_storable("".join(ids), name="chosen")
        if not ids or named is None:
            raise Invalid(_("Tick the suggestions to decide on first."))
        step.suggestions = list(waiting(access).filter(public_id__in=ids).values_list("public_id", flat=True))
        if accepting:
            count, reasons = accept_all(access, ids=ids)
            done = ngettext("Accepted %(count)s suggestion.", "Accepted %(count)s suggestions.", count)
            for reason in dict.fromkeys(reasons):
                messages.warning(request, _("Left in the inbox: %(reason)s") % {"reason": reason})
        else:
            count = reject_all(access, ids=ids)
            done = ngettext("Rejected %(count)s suggestion.", "Rejected %(count)s suggestions.", count)
        if count:
            step.message = done % {"count": count}
    return redirect_back(request)


def _all_of_one_agent(request: HttpRequest, access: Access) -> list[str]:
    form = AllSuggestionsForm(request.POST)
    if not form.is_valid():
        return []
    shown = waiting(access).filter(actor=form.cleaned_data["agent"], pk__lte=form.cleaned_data["up_to"])
    return list(shown.values_list("public_id", flat=True))


@owner_view
def suggestion(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    found = get_suggestion(access, id=id)
    revisions, refusal = _revisions(request), None
    if request.method == "POST":
        try:
            accept(access, id=id, revisions=revisions)
        except Refusal as caught:
            refusal = caught
        else:
            messages.success(request, _("Accepted."))
            return redirect("inbox")
    (review,) = reviews(access, [found])
    parts = [_part(access, proposal, revisions.get(proposal.change.pk)) for proposal in review.proposals]
    context = {"suggestion": found, "review": review, "parts": parts, "refusal": refusal}
    return render(request, "changes/suggestion.html", context, status=refusal.status if refusal else 200)


@require_POST
@owner_view
def reconsider(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    reconsider_suggestion(access, id=id)
    return redirect("changes:suggestion", id)


@require_POST
@owner_view
def daily_email(request: HttpRequest, access: Access) -> HttpResponseBase:
    wanted = request.POST.get("wanted") == "yes"
    set_daily_email(access, wanted=wanted)
    messages.success(request, _("The daily email is on.") if wanted else _("The daily email is off."))
    return redirect("inbox")


def _revisions(request: HttpRequest) -> dict[int, Revision]:
    numbers = (name.removeprefix("text-") for name in request.POST if name.startswith("text-"))
    return {
        int(number): Revision(
            request.POST[f"text-{number}"], FormVersion.read(request.POST.get(f"version-{number}", ""))
        )
        for number in numbers
        if number.isdecimal() and len(number) < 20
        if _digest(request.POST[f"text-{number}"]) != request.POST.get(f"offered-{number}")
    }


def _digest(text: str) -> str:
    return hashlib.sha256("\n".join(text.splitlines()).encode()).hexdigest()


def _part(access: Access, proposal: Proposal, revision: Revision | None) -> Part:
    part = Part(proposal, show(proposal.edit), proposal.text, FormVersion(proposal.version))
    if revision is None or proposal.text is None:
        return part
    if revision.version.base == proposal.version:
        return replace(part, text=revision.text)
    return replace(
        part,
        text=revision.text,
        version=FormVersion(revision.version.base, proposal.version or GONE),
        comparison=diff_lines(proposal.current_text, text_to_save(access, proposal, revision)),
    )
