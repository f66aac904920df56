from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import Actor
from contexts.core.states import YEARS


class AgentField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def __init__(self) -> None:
        super().__init__(None, label=_("Agent"), empty_label=_("All agents"), required=False)


class AgentFilter(forms.Form):
    agent = AgentField()

    def __init__(self, data: Any, *, actors: QuerySet[Actor]) -> None:
        super().__init__(data)
        self.fields["agent"].queryset = actors  # type: ignore[attr-defined]


class AllSuggestionsForm(forms.Form):
    agent = forms.IntegerField()
    # The last one that the page counted, so that none that arrived since is decided unseen.
    up_to = forms.IntegerField()


def within_calendar(moment: Any) -> None:
    """Near the ends of the calendar, a change of time zone overflows."""
    if moment.year not in YEARS:
        raise ValidationError(_("Choose a year from 1900 to 2199."))


class SinceForm(forms.Form):
    since = forms.DateTimeField(
        label=_("Since"),
        required=False,
        validators=[within_calendar],
        widget=forms.DateTimeInput({"type": "datetime-local", "step": "1"}),
    )

    @property
    def moment(self) -> datetime | None:
        moment: datetime | None = self.cleaned_data["since"]
        return moment
