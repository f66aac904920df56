from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from contexts.core.access import Tier
from contexts.kinds.pages.models import Fact
from contexts.web.fields import VerbatimField
from oneself_site.audiences import Audiences

# These hold notes and choices, and are offered only for a fact that is in one already.
_NOT_FOR_FACTS = {"notes", "choices"}
_MOST_NAMED = 12


class AddForm(forms.Form):
    """One box for a fact or a note."""

    statement = VerbatimField(label=gettext_lazy("Add something about you"), rows=1)
    source = forms.ChoiceField(label=gettext_lazy("Keep it in"), required=False)
    as_note = forms.BooleanField(required=False)
    widen_to = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, *, sources: list[str]) -> None:
        super().__init__(data, auto_id="new_%s")
        self.fields["statement"].widget.attrs["placeholder"] = _("Allergic to walnuts")
        choices = [("", _("Decide for me")), *((name, name) for name in sources)]
        cast(forms.ChoiceField, self.fields["source"]).choices = choices


@dataclass(frozen=True)
class AudienceOption:
    source: str
    tier: Tier
    readers: str
    explanation: str

    @property
    def value(self) -> str:
        return f"{self.source}:{self.tier.slug}"


class AudienceForm(forms.Form):
    """Each place where a fact could be kept, named by who would see it there."""

    audience = forms.ChoiceField()

    def __init__(self, data: QueryDict | None, *, fact: Fact, sources: list[str], audiences: Audiences) -> None:
        super().__init__(data, initial={"audience": f"{fact.source}:{Tier(fact.tier).slug}"})
        self.options = list(_options(fact, sources, audiences))
        cast(forms.ChoiceField, self.fields["audience"]).choices = [(one.value, one.readers) for one in self.options]

    @property
    def chosen(self) -> AudienceOption:
        return next(option for option in self.options if option.value == self.cleaned_data["audience"])


def _options(fact: Fact, sources: list[str], audiences: Audiences) -> Iterator[AudienceOption]:
    for source in sources:
        if source == fact.source or source not in _NOT_FOR_FACTS:
            readers = audiences.describe(source, Tier.PRIVATE, most=_MOST_NAMED)
            yield AudienceOption(source, Tier.PRIVATE, readers, _("Private, in “%(source)s”") % {"source": source})
    wider = {
        Tier.FRIEND: _("Also friends to whom you give a link"),
        Tier.RECRUITER: _("Also friends and recruiters to whom you give a link"),
        Tier.PUBLIC: _("Also anyone, while your public profile is on"),
    }
    for tier, explanation in wider.items():
        yield AudienceOption(fact.source, tier, audiences.describe(fact.source, tier, most=_MOST_NAMED), explanation)
