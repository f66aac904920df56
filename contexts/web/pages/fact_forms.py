"""The forms that change one fact. Each carries the version that it showed, so none overwrites a newer edit."""

import hashlib

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import Conflict
from contexts.core.access import Access
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.selectors.fact_review import require_fact
from contexts.kinds.pages.services.fact_review import correct_fact
from contexts.web.last_step import undoable
from contexts.web.pages.forms import refusal_shown_in

EDITABLE = ("statement", "entity", "since", "valid_until", "key")


def version_of(fact: Fact) -> str:
    return hashlib.blake2b(repr([*_values(fact).values(), fact.ended]).encode(), digest_size=6).hexdigest()


def _values(fact: Fact) -> dict[str, str]:
    return {name: getattr(fact, name) for name in EDITABLE}


class CorrectFactForm(forms.Form):
    statement = forms.CharField(label=_("What is true"), widget=forms.TextInput({"autofocus": True}))
    entity = forms.CharField(label=_("Who or what it is about"), required=False, help_text=_("Empty means you."))
    since = forms.CharField(
        label=_("True since"), required=False, help_text=_("A year, a month or a day: 2024, 2024-06 or 2024-06-30.")
    )
    valid_until = forms.CharField(
        label=_("True until"), required=False, help_text=_("Such as 2030-06-30 or 2030-06. Empty means no end.")
    )
    key = forms.CharField(
        label=_("The question it answers"),
        required=False,
        help_text=_("A word such as “home” or “employer”. An agent’s next fact with that word replaces this one."),
    )
    version = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, *, fact: Fact | None) -> None:
        super().__init__(data, initial={**_values(fact), "version": version_of(fact)} if fact else None)
        for name in EDITABLE:
            self.fields[name].show_hidden_initial = True

    def save(self, request: HttpRequest, access: Access, *, id: str) -> bool:
        """If it fails, the form holds the reason and what was typed."""
        if self.is_valid():
            with refusal_shown_in(self), undoable(request, access) as step:
                fact = require_fact(access, id)
                if self.cleaned_data["version"] not in ("", version_of(fact)):
                    self._start_from(fact)
                    warning = gettext(
                        "This fact has changed. It now says “%(fact)s”. Check your edit, then save again."
                    )
                    raise Conflict(warning % {"fact": fact.statement})
                correct_fact(access, id=id, **{name: self.cleaned_data[name] for name in EDITABLE})
                step.message = gettext("The fact is saved.")
        return self.is_valid()

    def _start_from(self, fact: Fact) -> None:
        """Keep the fields that the owner changed, and take the rest from the fact as it is now."""
        typed = {name: self.cleaned_data[name] for name in EDITABLE if name in self.changed_data}
        shown = {self.add_initial_prefix(name): value for name, value in _values(fact).items()}
        self.data = {**_values(fact), **typed, **shown, "version": version_of(fact)}
