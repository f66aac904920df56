from django import forms
from django.utils.translation import gettext_lazy as _

from contexts.web.fields import VerbatimField


class RewordForm(forms.Form):
    words = VerbatimField(label=_("In your own words"))
