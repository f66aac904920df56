"""The one form behind consent, making a key and editing a connection."""

import json
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import Invalid
from contexts.core.access import EVERY_SOURCE, ONLY_ME, Access, Level, Rule, Tier
from contexts.core.arguments import require_line
from grants.models import Grant
from grants.presets import DEFAULT_PRESET, PRESET_FLAGS, PRESETS
from grants.services import Terms

CUSTOM = "custom"
KEEP = "keep"

_NO_ACCESS = Rule(Level.NONE)
_UNLESS_NAMED = {ONLY_ME: _NO_ACCESS}
_LIFETIMES = {1: _("After a day"), 7: _("After a week"), 30: _("After 30 days"), 365: _("After a year")}
_TIERS = {
    Tier.PRIVATE: _("All of it"),
    Tier.FRIEND: _("As a friend"),
    Tier.RECRUITER: _("As a recruiter"),
    Tier.PUBLIC: _("Public only"),
}

# Lists and not checkboxes, because a checkbox that is not sent cannot be told from one that was cleared.
_YES_OR_NO = [("True", _("Yes")), ("False", _("No"))]


class TermsForm(forms.Form):
    label = forms.CharField(
        label=_("Name"), max_length=100, help_text=_("You will see it beside everything that it reads or changes.")
    )
    preset = forms.ChoiceField(choices=[(name, name) for name in [*PRESETS, CUSTOM]])
    expiry = forms.ChoiceField(label=_("Access ends"), required=False)
    file_sensitive = forms.ChoiceField(
        label=_("May file health and money facts"),
        choices=_YES_OR_NO,
        required=False,
        help_text=_(
            "What you tell it about your health or money goes to “health” and “finances”, even if it cannot read them."
        ),
    )
    project_facts = forms.ChoiceField(
        label=_("May keep project facts"),
        choices=_YES_OR_NO,
        required=False,
        help_text=_("It can remember and forget facts that hold in one project, even if it only reads your profile."),
    )
    site_write = forms.BooleanField(
        label=_("May build my website"),
        required=False,
        help_text=_("It can upload and preview a site. Only you can put one live."),
    )
    all_tools = forms.BooleanField(
        label=_("Show it every tool"),
        required=False,
        help_text=_("Lists the less common tools too. It gains no rights by this."),
    )

    def __init__(
        self,
        request: HttpRequest,
        access: Access,
        *,
        label: str = "",
        preset: str = DEFAULT_PRESET,
        like: Grant | None = None,
        editing: bool = False,
    ) -> None:
        """It starts from `preset`, or from the terms of `like`."""
        super().__init__(request.POST if request.method == "POST" else None, initial={"label": label})
        self.purposes = dict(access.sources().values_list("name", "purpose"))
        named = [name for name in (like.rules if like else ()) if name != EVERY_SOURCE]
        self.sources = [*dict.fromkeys([*self.purposes, *named]), EVERY_SOURCE]
        self.shown = self._rules_by_row(like.access.rules if like else PRESETS[preset].rules)
        self.current_expiry = like.expires_at if like and editing else None
        self.fields["label"].required = not label
        self.shown_flags = {name: getattr(like or PRESETS[preset], name) for name in PRESET_FLAGS}
        same = (
            name
            for name, preset in PRESETS.items()
            if self._rules_by_row(preset.rules) == self.shown and preset.flags == self.shown_flags
        )
        self.initial.update(self.shown_flags, preset=next(same, CUSTOM))
        self._add_rule_fields()
        self._offer_expiries(like)
        if like:
            self.initial.update(label=like.label, site_write=like.site_write, all_tools=like.all_tools)

    @property
    def state(self) -> object:
        """What the form opens with, for its token. A submission is read as changes to this, so it must still hold."""
        return [self.initial, {name: field.initial for name, field in self.fields.items()}, self.current_expiry]

    @property
    def has_hidden_facts(self) -> bool:
        return ONLY_ME in self.purposes

    def presets(self) -> Iterator[dict[str, Any]]:
        for name, preset in PRESETS.items():
            values = {flag: str(is_on) for flag, is_on in preset.flags.items()}
            for source, rule in self._rules_by_row(preset.rules).items():
                values |= {f"level:{source}": rule.level.slug, f"tier:{source}": rule.tier.slug}
            yield {"name": name, "title": preset.title, "meaning": preset.meaning, "values": json.dumps(values)}

    def rows(self) -> Iterator[dict[str, Any]]:
        for source in self.sources:
            purpose = self.purposes.get(source, "")
            yield {
                "source": source,
                "purpose": purpose,
                "level": self[f"level:{source}"],
                "tier": self[f"tier:{source}"],
            }

    def clean_label(self) -> str:
        label: str = self.cleaned_data["label"] or self.initial["label"]
        try:
            require_line(label, name=gettext("Name"), most=100)
        except Invalid as refusal:
            raise forms.ValidationError(refusal.message) from None
        return label

    def clean(self) -> None:
        self.rules, self.flags = self._chosen_rules(), self._chosen_flags()
        for source, rule in self.rules.items():
            if rule.ceiling not in (None, rule.tier):
                self.add_error(
                    f"tier:{source}",
                    _("Writing to a source includes reading all of it. Choose “Suggest” to keep this limit."),
                )
        if all(rule.level == Level.NONE for rule in self.rules.values()) and not self.cleaned_data.get("site_write"):
            self.add_error(None, _("This would allow nothing. Give access to at least one source."))

    @property
    def terms(self) -> Terms:
        others = self.rules[EVERY_SOURCE]
        rules = {source: rule for source, rule in self.rules.items() if rule != _UNLESS_NAMED.get(source, others)}
        return Terms(
            label=self.cleaned_data["label"],
            rules=rules if others == _NO_ACCESS else {**rules, EVERY_SOURCE: others},
            expires_at=self._chosen_expiry(),
            site_write=self.cleaned_data["site_write"],
            all_tools=self.cleaned_data["all_tools"],
            **self.flags,
        )

    def _rules_by_row(self, rules: Mapping[str, Rule]) -> dict[str, Rule]:
        """The rule in force for each row of the table."""
        rules = {**_UNLESS_NAMED, **rules}
        spread = {source: rules.get(source) or rules.get(EVERY_SOURCE) or _NO_ACCESS for source in self.sources}
        return {source: _NO_ACCESS if rule.ceiling is None else rule for source, rule in spread.items()}

    def _chosen_rules(self) -> dict[str, Rule]:
        """The preset, and over it whatever was changed in the table. Without scripts, the two can differ."""
        preset = PRESETS.get(self.cleaned_data.get("preset", ""))
        chosen = {}
        for source, rule in (self._rules_by_row(preset.rules) if preset else self.shown).items():
            level, tier = self.cleaned_data.get(f"level:{source}"), self.cleaned_data.get(f"tier:{source}")
            shown = self.shown[source]
            new_level = Level.named(level) if level and level != shown.level.slug else rule.level
            new_tier = Tier.named(tier) if tier and tier != shown.tier.slug else rule.tier
            # The script disables the tier of a row that writes, and a disabled field is not sent.
            if not tier and new_level >= Level.WRITE:
                new_tier = Tier.PRIVATE
            chosen[source] = _NO_ACCESS if new_level == Level.NONE else Rule(new_level, new_tier)
        return chosen

    def _chosen_flags(self) -> dict[str, Any]:
        """As with the rules: the preset's, unless the field was changed."""
        preset = PRESETS.get(self.cleaned_data.get("preset", ""))
        changed = {
            name: not shown for name, shown in self.shown_flags.items() if self.cleaned_data.get(name) == str(not shown)
        }
        return (preset.flags if preset else self.shown_flags) | changed

    def _add_rule_fields(self) -> None:
        for source, rule in self.shown.items():
            name = {"source": gettext("Any other source") if source == EVERY_SOURCE else source}
            for field, start, choices, label in [
                ("level", rule.level, {level: level.label for level in Level}, gettext("Access to %(source)s")),
                ("tier", rule.tier, _TIERS, gettext("What it sees in %(source)s")),
            ]:
                self.fields[f"{field}:{source}"] = forms.ChoiceField(
                    choices=[(choice.slug, words) for choice, words in choices.items()],  # type: ignore[attr-defined]
                    initial=start.slug,
                    required=False,
                    widget=forms.Select({"aria-label": label % name}),
                )

    def _offer_expiries(self, like: Grant | None) -> None:
        choices: list[tuple[Any, Any]] = [("", _("When I revoke it")), *_LIFETIMES.items()]
        if self.current_expiry:
            day = date_format(timezone.localtime(self.current_expiry), pgettext("date format", "j M Y"))
            choices.insert(0, (KEEP, gettext("On %(date)s, as now") % {"date": day}))
            self.initial["expiry"] = KEEP
        elif like and like.expires_at:
            lasted = (like.expires_at - like.created_at).days
            self.initial["expiry"] = min(_LIFETIMES, key=lambda days: abs(days - lasted))
        self.fields["expiry"].choices = choices  # type: ignore[attr-defined]

    def _chosen_expiry(self) -> datetime | None:
        choice = self.cleaned_data["expiry"]
        if choice == KEEP:
            return self.current_expiry
        return timezone.now() + timedelta(days=int(choice)) if choice else None
