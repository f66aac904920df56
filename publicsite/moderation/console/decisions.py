"""Decisions, their owners' answers, and reinstating."""

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.errors import Refusal
from publicsite.moderation.console.evidence import evidence_of
from publicsite.moderation.console.forms import ReplyForm
from publicsite.moderation.console.section import Section, Tab, moderator_of
from publicsite.moderation.models import IN_FORCE, AuditEntry, Decision
from publicsite.moderation.roles import has_authority
from publicsite.moderation.services.decisions import reinstate, uphold

MOST_REPORTS_LISTED = 20


class Decisions(Section):
    slug, title, icon = "decisions", _("Decisions"), "shield"
    search_fields = ["owner__handle", "reason"]
    search_help_text = _("Handle or reason")
    tabs = [
        Tab("answered", _("Awaiting a reply"), ~Q(waiting_since=None), "waiting_since"),
        Tab("in-force", _("In force"), IN_FORCE, "-pk"),
        Tab("all", pgettext_lazy("moderation", "All"), Q(), "-pk"),
    ]

    def waiting(self) -> int:
        return Decision.objects.exclude(waiting_since=None).count()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Decision]:
        return Decision.objects.select_related("owner")

    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.route("<int:number>/", self.decision, name="decision")]

    def decision(self, request: HttpRequest, *, number: int) -> HttpResponse:
        decision: Decision = self.require(request, pk=number)
        form = ReplyForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            lifts = "reinstate" in request.POST
            try:
                (reinstate if lifts else uphold)(moderator_of(request), decision, **form.cleaned_data)
            except Refusal as refusal:
                form.add_error(None, refusal.message)
            else:
                sent = (
                    _("Reinstated. The owner can read your reply.") if lifts else _("Your reply was sent to the owner.")
                )
                messages.success(request, sent)
                return redirect("admin:decision", number)
        shown = decision.remarks.exclude(copy=None).last()
        context = {
            "decision": decision,
            "decided_by": AuditEntry.objects.filter(decision_number=number).order_by("pk").first(),
            "reports": decision.reports.order_by("pk")[:MOST_REPORTS_LISTED],
            "hidden": decision.copy and evidence_of(decision.copy),
            "revised": shown and shown.copy and evidence_of(shown.copy),
            "is_allowed": has_authority(moderator_of(request), decision.owner),
            "form": form,
        }
        return self.show(request, "moderation/console/decision.html", context)
