from django import forms
from django.utils.translation import gettext_lazy as _


class ThresholdsForm(forms.Form):
    answer_from = forms.FloatField(
        label=_("Answer for me from a similarity of"),
        min_value=0,
        max_value=1,
        widget=forms.NumberInput({"step": "0.01"}),
        help_text=_("The question must also have the same words in the same order, however low you set this."),
    )
    related_from = forms.FloatField(
        label=_("Count a choice as related from"),
        min_value=0,
        max_value=1,
        widget=forms.NumberInput({"step": "0.01"}),
        help_text=_("Raise it if agents bring up choices that have nothing to do with the question."),
    )
    most_related = forms.IntegerField(label=_("Related choices to show with a question"), min_value=0, max_value=20)
