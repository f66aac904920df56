"""The sections that are only read."""

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from publicsite.models import Profile
from publicsite.moderation.console.section import Section
from publicsite.moderation.models import AuditEntry, Decision
from publicsite.selectors.profiles import open_profiles


class NewProfiles(Section):
    slug, title, icon = "profiles", _("New profiles"), "globe"
    search_fields = ["owner__handle", "name", "headline"]
    search_help_text = _("Handle, name or headline")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Profile]:
        return open_profiles().order_by("-published_at", "pk")


class Log(Section):
    slug, title, icon = "log", pgettext_lazy("moderation", "Log"), "receipt"
    search_fields = ["moderator", "target", "detail"]
    search_help_text = _("Handle, client or reason")

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEntry]:
        decision = Decision.objects.filter(pk=OuterRef("decision_number"))
        return AuditEntry.objects.annotate(has_decision=Exists(decision)).order_by("-pk")
