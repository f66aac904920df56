"""The queue of visitors' reports."""

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from publicsite.moderation.console.decision_form import DecisionForm
from publicsite.moderation.console.evidence import copied_file, evidence_of
from publicsite.moderation.console.section import Section, Tab
from publicsite.moderation.models import Report, Subject
from publicsite.moderation.services.decisions import open_reports


class Reports(Section):
    slug, title, icon = "reports", _("Reports"), "flag"
    search_fields = ["owner__handle", "details"]
    search_help_text = _("Handle, or the reporter’s words")
    tabs = [
        Tab("open", pgettext_lazy("report", "Open"), Q(decision=None), "pk"),
        Tab("closed", pgettext_lazy("report", "Closed"), ~Q(decision=None), "-decision_id"),
    ]

    def waiting(self) -> int:
        return Report.objects.filter(decision=None).count()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return Report.objects.select_related("owner", "decision")

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.route("<int:number>/", self.report, name="report"),
            self.route("copies/<int:number>/<slug:id>", copied_file, name="copied_file"),
        ]

    def report(self, request: HttpRequest, *, number: int) -> HttpResponse:
        report: Report = self.require(request, pk=number)
        copies = sorted(report.copies.all(), key=lambda copy: (copy.is_page, copy.item))
        pages = {copy.item: copy.title for copy in copies if copy.is_page}
        form = DecisionForm(request, report.owner, pages=pages, has_site=report.subject == Subject.SITE, report=report)
        if decision := form.decide():
            messages.success(request, decision.get_kind_display())
            return redirect(self.url)
        context = {
            "report": report,
            "all_evidence": [evidence_of(copy) for copy in copies],
            "others": open_reports(report.owner).exclude(pk=number).count(),
            "form": form,
        }
        return self.show(request, "moderation/console/report.html", context)
