from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from contexts.core.access import Access, Tier
from publicsite.models import Profile
from publicsite.selectors.share_links import SHARED_TIERS


class ProfileForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Profile
        fields = ["name", "headline", "is_indexed"]
        help_texts = {"headline": _("Your share links show your name and this line too.")}


class ShareForm(forms.Form):
    label = forms.CharField(label=_("Who is it for?"), max_length=100, help_text=_("Only you see this."))
    tier = forms.TypedChoiceField(
        label=_("Kind of reader"),
        choices=[(tier.slug, tier.label) for tier in SHARED_TIERS],
        coerce=Tier.named,
        help_text=_("A friend also sees all that a recruiter does. Private items are never shared."),
    )
    sources = forms.MultipleChoiceField(label=_("Sources that they can read"), widget=forms.CheckboxSelectMultiple)
    days = forms.TypedChoiceField(
        label=_("The link ends"),
        choices=[
            (7, _("In a week")),
            (30, _("In a month")),
            (365, _("In a year")),
            (0, _("When I revoke it")),
        ],
        coerce=int,
    )

    def __init__(self, data: Any, access: Access) -> None:
        super().__init__(data, initial={"sources": ["profile", "career"], "days": 30})
        names = access.sources().values_list("name", flat=True)
        self.fields["sources"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]
