"""The forms of visitors and owners."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from contexts.web.fields import VerbatimField
from publicsite.moderation.models import Report

MOST_CHARACTERS = 2000


class WordsField(VerbatimField):
    """A short message to another person. Whitespace alone counts as empty."""

    def __init__(self, *, rows: int = 3, **options: Any) -> None:
        super().__init__(rows=rows, max_length=MOST_CHARACTERS, **options)

    def to_python(self, value: Any) -> str:
        return super().to_python(value).strip()


class ReportForm(forms.Form):
    category = forms.ChoiceField(label=_("What is wrong?"), choices=Report.Category.choices, widget=forms.RadioSelect)
    details = WordsField(
        label=_("What should the moderators know?"),
        help_text=_("Only the moderators read this. If you want them to reach you, say how."),
        required=False,
        rows=4,
    )


class AnswerForm(forms.Form):
    text = WordsField(label=_("Your answer"), rows=4)
    with_page = forms.BooleanField(
        label=_("Show the moderators the page as it is now"),
        help_text=_("They cannot see your edits otherwise. They get what a visitor would, with its attached files."),
        required=False,
    )
