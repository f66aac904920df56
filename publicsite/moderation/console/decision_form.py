"""The form with which a moderator decides, on a report or on an account."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import Refusal
from accounts.models import User
from accounts.tenancy import owner_scope
from publicsite.moderation.console.section import moderator_of
from publicsite.moderation.forms import WordsField
from publicsite.moderation.hidden_pages import hidden_copies
from publicsite.moderation.models import IN_FORCE, Decision, Report
from publicsite.moderation.roles import has_authority, may_suspend
from publicsite.moderation.services.decisions import dismiss, hide_page, hide_site, reports_like, suspend

Kind = Decision.Kind


class DecisionForm(forms.Form):
    """Offers only what this moderator can do here, and what is not in force already."""

    measure = forms.ChoiceField(label=_("What should happen?"), widget=forms.RadioSelect)
    page = forms.ChoiceField(label=_("The page to hide"), required=False)
    with_alike = forms.BooleanField(required=False)
    reason = WordsField(label=_("Reason"), help_text=_("The owner reads this. Do not say who reported them."), rows=4)

    def __init__(
        self, request: HttpRequest, owner: User, *, pages: dict[str, str], has_site: bool, report: Report | None = None
    ) -> None:
        """`pages` gives the title of each page that could be hidden, by its id."""
        super().__init__(request.POST if "reason" in request.POST else None)
        self.request = request
        self.moderator, self.owner, self.report = moderator_of(request), owner, report
        in_force = set(Decision.objects.filter(IN_FORCE, owner=owner).values_list("kind", "item"))
        self.pages = {item: title for item, title in pages.items() if (Kind.PAGE, item) not in in_force}
        is_open = report is not None and report.decision_id is None
        is_of_a_page = report is not None and bool(report.item)
        can_suspend = may_suspend(self.moderator, owner) and not owner.is_suspended
        measures = [
            (Kind.DISMISSAL, gettext("Dismiss the report"), is_open),
            (Kind.PAGE, gettext("Hide the page") if is_of_a_page else gettext("Hide a page"), bool(self.pages)),
            (Kind.SITE, gettext("Hide the custom site"), has_site and (Kind.SITE, "") not in in_force),
            (Kind.SUSPENSION, gettext("Suspend the account"), can_suspend),
        ]
        self.is_allowed = has_authority(self.moderator, owner)
        self.offered = [(kind, label) for kind, label, applies in measures if applies and self.is_allowed]
        self._set_choices("measure", self.offered)
        self._offer_pages(is_implied=is_of_a_page)
        self._offer_alike(reports_like(report).count() if report and is_open else 0)

    def decide(self) -> Decision | None:
        """Carries out the decision. None if the form has errors."""
        if not self.is_valid():
            return None
        try:
            return self._carry_out()
        except Refusal as refusal:
            self.add_error(None, refusal.message)
            return None

    def clean_page(self) -> str:
        page: str = self.cleaned_data["page"]
        if self.cleaned_data.get("measure") == Kind.PAGE and not page:
            raise forms.ValidationError(gettext("Choose the page to hide."))
        return page

    def _carry_out(self) -> Decision:
        given = self.cleaned_data
        measure, reason = given["measure"], given["reason"]
        if measure == Kind.DISMISSAL and self.report:
            return dismiss(self.moderator, self.report, reason=reason, with_alike=bool(given.get("with_alike")))
        if measure == Kind.PAGE:
            item = given.get("page") or next(iter(self.pages))
            decision = hide_page(self.moderator, self.owner, item=item, reason=reason, report=self.report)
            self._warn_of_copies(decision)
            return decision
        if measure == Kind.SITE:
            return hide_site(self.moderator, self.owner, reason=reason, report=self.report)
        return suspend(self.moderator, self.owner, reason=reason)

    def _warn_of_copies(self, decision: Decision) -> None:
        with owner_scope(self.owner.pk):
            count = len(hidden_copies(decision))
        if count:
            text = ngettext("%(count)s copy of it is hidden too.", "%(count)s copies of it are hidden too.", count)
            messages.warning(self.request, text % {"count": count})

    def _offer_pages(self, *, is_implied: bool) -> None:
        if is_implied or not self.pages:
            del self.fields["page"]
            return
        named = [(item, f"{Truncator(title).chars(60)} ({item})") for item, title in self.pages.items()]
        self._set_choices("page", [("", "—"), *named])

    def _offer_alike(self, count: int) -> None:
        if not count:
            del self.fields["with_alike"]
            return
        self.fields["with_alike"].label = ngettext(
            "Also dismiss the %(count)s other report of this",
            "Also dismiss the %(count)s other reports of this",
            count,
        ) % {"count": count}

    def _set_choices(self, name: str, choices: object) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]
