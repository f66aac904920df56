"""Form parts for the pages that take a person's own words."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from contexts.core.access import Tier


class VerbatimField(forms.CharField):
    """Keeps spaces. A browser sends each line break as CRLF, which is not what was typed."""

    def __init__(self, *, rows: int = 2, **options: Any) -> None:
        super().__init__(strip=False, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class TierField(forms.TypedChoiceField):
    def __init__(self) -> None:
        choices = [(tier.slug, tier.label) for tier in reversed(Tier)]
        super().__init__(label=_("Who can see it"), choices=choices, coerce=Tier.named)
