"""Finding an account: its figures, what it shows the public, its quota and its role."""

from typing import Any

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_POST

from accounts.models import User
from accounts.quotas import byte_quota, passage_quota
from accounts.reauthentication import recent_sign_in_required
from accounts.tenancy import owner_scope
from contexts.kinds.pages.visibility import visible_pages
from publicsite.moderation.console.decision_form import DecisionForm
from publicsite.moderation.console.forms import MIB, QuotaForm
from publicsite.moderation.console.section import Section, Tab, moderator_of
from publicsite.moderation.roles import may_set_role
from publicsite.moderation.services.administration import set_quota, set_role
from publicsite.moderation.services.decisions import account_for_suspension, open_reports
from publicsite.selectors.profiles import open_profile, visitor_of
from publicsite.sites.live import shown_release

MOST_PAGES_OFFERED = 200
MOST_DECISIONS_LISTED = 10


class Accounts(Section):
    slug, title, icon = "accounts", _("Accounts"), "person"
    search_fields = ["handle", "email"]
    search_help_text = _("Handle or email address")
    tabs = [
        Tab("all", pgettext_lazy("moderation", "All"), Q(), "-pk"),
        Tab("suspended", _("Suspended"), ~Q(suspended_at=None), "-suspended_at"),
        Tab("moderators", _("Moderators"), Q(is_staff=True), "handle"),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.filter(is_active=True).select_related("usage")

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.route("<str:handle>/", self.account, name="account"),
            self.route("<str:handle>/role/", recent_sign_in_required(require_POST(self.role)), name="role"),
        ]

    def account(self, request: HttpRequest, *, handle: str) -> HttpResponse:
        owner: User = self.require(request, handle=handle)
        moderator = moderator_of(request)
        account_for_suspension(owner)
        public = _public_face(owner)
        form = DecisionForm(request, owner, pages=public["pages"], has_site=public["has_site"])
        if decision := form.decide():
            return redirect("admin:decision", decision.pk)
        quota = _quota_form(request, owner)
        if quota.is_valid():
            mebibytes, passages = quota.cleaned_data["mebibytes"], quota.cleaned_data["passages"]
            set_quota(moderator, owner, max_bytes=mebibytes and mebibytes * MIB, max_passages=passages)
            messages.success(request, _("The quota was saved."))
            return redirect("admin:account", handle)
        context = {
            **public,
            "account": owner,
            "byte_quota": byte_quota(owner),
            "passage_quota": passage_quota(owner),
            "open_reports": open_reports(owner).count(),
            "decisions": owner.decisions.order_by("-pk")[:MOST_DECISIONS_LISTED],
            "may_set_role": may_set_role(moderator, owner),
            "form": form,
            "quota_form": quota,
        }
        return self.show(request, "moderation/console/account.html", context)

    def role(self, request: HttpRequest, *, handle: str) -> HttpResponse:
        user: User = self.require(request, handle=handle)
        set_role(moderator_of(request), user, is_moderator=request.POST.get("role") == "moderator")
        return redirect("admin:account", handle)


def _public_face(owner: User) -> dict[str, Any]:
    """What the account shows in public now. A moderator sees no more than a visitor."""
    profile = open_profile(owner.handle)
    if profile is None:
        return {"profile": None, "pages": {}, "has_site": False}
    with owner_scope(owner.pk):
        newest = visible_pages(visitor_of(profile)).order_by("-updated_at")[:MOST_PAGES_OFFERED]
        pages = dict(sorted(newest.values_list("public_id", "title")))
    return {"profile": profile, "pages": pages, "has_site": shown_release(owner) is not None}


def _quota_form(request: HttpRequest, owner: User) -> QuotaForm:
    now = {"mebibytes": owner.max_bytes and -(-owner.max_bytes // MIB), "passages": owner.max_passages}
    return QuotaForm(request.POST if "passages" in request.POST else None, initial=now)
