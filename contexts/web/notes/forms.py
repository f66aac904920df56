import re

from django import forms
from django.utils.translation import gettext_lazy as _

from contexts.kinds.notes.state import TYPE_NAMES
from contexts.web.fields import TierField, VerbatimField


class CaptureForm(forms.Form):
    content = VerbatimField(label=_("What is on your mind?"))
    type = forms.ChoiceField(label=_("Type"), choices=TYPE_NAMES)
    tags = forms.CharField(label=_("Tags"), required=False)
    mood = forms.CharField(label=_("Mood"), required=False, max_length=100)
    energy_level = forms.IntegerField(label=_("Energy, 1–10"), required=False, min_value=1, max_value=10)

    def clean_tags(self) -> list[str]:
        return re.split("[,，、]", self.cleaned_data["tags"])


class FilterForm(forms.Form):
    keyword = forms.CharField(label=_("Words"), required=False, widget=forms.SearchInput)
    type = forms.ChoiceField(label=_("Type"), required=False, choices={"": _("Every type"), **TYPE_NAMES})
    show = forms.ChoiceField(
        label=_("Show"),
        required=False,
        choices={"": _("All notes"), "current": _("Current"), "done": _("Done"), "dropped": _("Dropped")},
    )
    tag = forms.CharField(required=False, widget=forms.HiddenInput)


class DropForm(forms.Form):
    reason = VerbatimField(
        label=_("Why are you dropping it?"),
        required=False,
        help_text=_("The note is kept with your reason, so that an agent can remind you if the idea comes back."),
    )


class TierForm(forms.Form):
    tier = TierField()
