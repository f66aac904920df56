from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from oneself_site.onboarding.answers import PAGES


class ParagraphField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser sends each line break as CRLF."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


def _line(label: Any, **attributes: Any) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=200, widget=forms.TextInput(attributes))


def _paragraph(label: Any, example: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": 3, "placeholder": example})
    return ParagraphField(label=label, required=False, widget=widget, show_hidden_initial=True)


class IntroductionForm(forms.Form):
    name = _line(_("What should you be called?"), autocomplete="given-name", autofocus=True)
    home = _line(_("Where do you live?"), autocomplete="address-level2")
    role = _line(_("What do you do?"), autocomplete="organization-title")
    employer = _line(_("Where do you work or study?"), autocomplete="organization")
    language = _line(_("Which language do you want answers in?"))

    style = _paragraph(_("How should an AI talk to you?"), _("Short answers first. Tell me when I am wrong."))
    preferences = _paragraph(
        _("What do you like, and what not?"), _("Vegetarian. Trains over planes. No early meetings.")
    )
    skills = _paragraph(
        _("What are you good at, and what are you learning?"), _("Fluent in spreadsheets, new to Python.")
    )
    background = _paragraph(
        _("What else do you find yourself explaining?"), _("Family, history, what you are working towards.")
    )

    def __init__(
        self, data: QueryDict | None, *, statements: dict[str, str], paragraphs: dict[str, str], shared: list[str]
    ) -> None:
        super().__init__(data, initial=paragraphs)
        for key, statement in statements.items():
            self.fields[key].help_text = format_html("{} {}", _("Now:"), statement)
        for field in (self.fields[name] for name in shared):
            warning = _("This is not private.")
            field.help_text = format_html('<span class="badge warn">{}</span> {}', warning, field.help_text)

    @property
    def changed_answers(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in self.changed_data}

    @property
    def shown_paragraphs(self) -> dict[str, str]:
        """What each text area held when the form was opened."""
        sent = {name: self.data.get(self[name].html_initial_name, self.initial[name]) for name in PAGES}
        return {name: ParagraphField().to_python(text) for name, text in sent.items()}
