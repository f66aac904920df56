"""The console's forms for everything but a decision."""

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.signup.models import Mode
from publicsite.moderation.forms import WordsField

MIB = 1024 * 1024
LARGEST_INTEGER = 2**31 - 1


class ReplyForm(forms.Form):
    reason = WordsField(label=_("Your reply to the owner"))


class BlockForm(forms.Form):
    blocked = forms.BooleanField(required=False, widget=forms.HiddenInput)
    reason = WordsField(label=_("Reason"), help_text=_("It goes in the log."))


class QuotaForm(forms.Form):
    mebibytes = forms.IntegerField(label=_("Storage, in MiB"), min_value=0, max_value=LARGEST_INTEGER, required=False)
    passages = forms.IntegerField(label=_("Search passages"), min_value=0, max_value=LARGEST_INTEGER, required=False)


class ModeForm(forms.Form):
    mode = forms.TypedChoiceField(
        label=_("Who may sign up"), choices=Mode.choices, coerce=Mode, widget=forms.RadioSelect
    )


class InvitationForm(forms.Form):
    note = forms.CharField(label=_("Who it is for"), max_length=200, required=False)
    days = forms.IntegerField(label=_("Days until it expires"), min_value=1, max_value=365, initial=14)
