from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from contexts.core.access import ONLY_ME, PROFILE, Tier
from contexts.kinds.pages.models import Fact
from contexts.web.fields import VerbatimField
from oneself_site.audiences import Audiences, listed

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
    title: str
    explanation: str
    # All who would see it, by name.
    readers: str

    @property
    def value(self) -> str:
        return f"{self.source}:{self.tier.slug}"

    @property
    def is_shared(self) -> bool:
        return self.tier != Tier.PRIVATE


class AudienceForm(forms.Form):
    """Each place where a fact could be kept, named by who would see it there."""

    audience = forms.ChoiceField()

    def __init__(self, data: QueryDict | None, *, fact: Fact, sources: list[str], audiences: Audiences) -> None:
        super().__init__(data, initial={"audience": f"{fact.source}:{Tier(fact.tier).slug}"})
        self.options = list(_private_options(fact, sources, audiences))
        # A profile or a link shows none of these, whatever its page.
        if not (fact.ended or fact.is_expired or fact.project):
            self.options += _shared_options(fact, audiences)
        self.history_readers = listed(audiences.history_readers(fact.source))
        cast(forms.ChoiceField, self.fields["audience"]).choices = [(one.value, one.title) for one in self.options]

    @property
    def chosen(self) -> AudienceOption:
        return next(option for option in self.options if option.value == self.cleaned_data["audience"])


def _private_options(fact: Fact, sources: list[str], audiences: Audiences) -> Iterator[AudienceOption]:
    hidden = _("Hidden from every agent, even one that you connect later")
    if let_in := audiences.names(ONLY_ME, Tier.PRIVATE) if ONLY_ME in sources else []:
        hidden = _("Saving shuts %(names)s out of all that you have hidden") % {"names": listed(let_in)}
    yield AudienceOption(ONLY_ME, Tier.PRIVATE, _("Only you"), hidden, _("Only you"))
    for source in sources:
        if source != ONLY_ME and (source == fact.source or source not in _NOT_FOR_FACTS):
            title = audiences.summarize(source, Tier.PRIVATE, most=_MOST_NAMED)
            if not audiences.names(source, Tier.PRIVATE):
                title = _("No agent so far")
            explanation = _("Kept under “%(source)s”") % {"source": source}
            readers = audiences.describe(source, Tier.PRIVATE, most=_MOST_NAMED)
            yield AudienceOption(source, Tier.PRIVATE, title, explanation, readers)


def _shared_options(fact: Fact, audiences: Audiences) -> Iterator[AudienceOption]:
    source = PROFILE if fact.source == ONLY_ME and fact.tier == Tier.PRIVATE else fact.source
    had = set(audiences.names(fact.source, Tier.PRIVATE))
    titles = {
        Tier.FRIEND: _("Friends with a link"),
        Tier.RECRUITER: _("Friends and recruiters with a link"),
        Tier.PUBLIC: _("Anyone, while your public profile is on"),
    }
    for tier, title in titles.items():
        readers = audiences.describe(source, tier, most=_MOST_NAMED)
        if gaining := [name for name in audiences.names(source, tier) if name not in had]:
            explanation = _("That lets in %(names)s") % {"names": listed(gaining)}
        elif tier == Tier.PUBLIC:
            explanation = _("It is on now") if audiences.has_public_profile else _("It is off now")
        else:
            explanation = _("None of your links covers it yet")
        yield AudienceOption(source, tier, title, explanation, readers)
