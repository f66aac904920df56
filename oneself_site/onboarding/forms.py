from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _


def _line(label: Any, **attributes: Any) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=200, widget=forms.TextInput(attributes))


def _paragraph(label: Any, example: Any) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.Textarea({"rows": 3, "placeholder": example}))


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
