from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from contexts.kinds.choices.state import Option
from contexts.web.fields import TierField, VerbatimField

OWN_WORDS = "__own_words__"


class AnswerForm(forms.Form):
    """Once valid, `cleaned_data` holds the `choice` and the `note`."""

    own_words = VerbatimField(label=_("Your own answer"), required=False)
    note = VerbatimField(label=_("Remark (optional)"), required=False, rows=1)

    def __init__(self, data: Any, *, options: Sequence[Option], **others: Any) -> None:
        super().__init__(data, **others)
        self.options = options
        values = [*(option.label for option in options), OWN_WORDS]
        self.fields["picked"] = forms.ChoiceField(required=False, choices=[(value, value) for value in values])

    def clean(self) -> dict[str, Any]:
        picked, words, note = (self.cleaned_data.get(name, "") for name in ("picked", "own_words", "note"))
        typed = words if words.strip() and words != self.initial.get("own_words") else ""
        # New words outweigh an option that was merely left ticked. Beside one just picked, they are a remark.
        if picked not in ("", OWN_WORDS) and not (typed and picked == self.initial.get("picked")):
            return {"choice": picked, "note": "\n".join(filter(None, [typed, note]))}
        if not words.strip():
            raise forms.ValidationError(gettext("Pick an option, or write your own answer."))
        return {"choice": words, "note": note}


class RulesForm(forms.Form):
    always_ask = forms.BooleanField(
        label=_("Always ask me"), required=False, help_text=_("Agents see this answer as a hint, and ask each time.")
    )
    tier = TierField()
