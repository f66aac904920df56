from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from django import forms
from django.db import transaction
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from accounts.errors import Conflict, Refusal
from contexts.core.access import Access, Tier
from contexts.kinds.pages.models import Page


@contextmanager
def refusal_shown_in(form: forms.Form) -> Iterator[None]:
    """A refusal undoes the block's writes and becomes the form's error, so that what was typed stays."""
    try:
        with transaction.atomic():
            yield
    except Refusal as refusal:
        form.add_error(None, refusal.message)


def warn_if_wider(form: forms.Form, page: Page | None, *, than: int = Tier.PRIVATE) -> None:
    """Refuse once if text would go to a page that more people see. Sending the form again agrees to it.

    The form needs a hidden `widen_to`, which holds the page so that agreeing to one is not agreeing to another.
    """
    if page and page.tier < than and form.data.get("widen_to") != page.public_id:
        form.data = {**dict(form.data.items()), "widen_to": page.public_id}
        warning = _("That page’s tier is “%(tier)s”, so more people will see this. Press the button again to go on.")
        raise Conflict(warning % {"tier": Tier(page.tier).label})


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def source_names(access: Access) -> list[str]:
    return list(access.sources().values_list("name", flat=True))


class InSourceForm(forms.Form):
    source = forms.ChoiceField(label=_("Source"), initial="profile")

    def __init__(self, data: QueryDict | None, *, sources: list[str], **options: Any) -> None:
        super().__init__(data, **options)
        cast(forms.ChoiceField, self.fields["source"]).choices = [(name, name) for name in sources]


def _text_field() -> forms.CharField:
    widget = forms.Textarea({"class": "mono", "rows": 22})
    return forms.CharField(label=_("Text, in Markdown"), required=False, strip=False, widget=widget)


class NewPageForm(InSourceForm):
    title = forms.CharField(label=_("Title"), max_length=200, widget=forms.TextInput({"autofocus": True}))
    markdown = _text_field()


class EditPageForm(forms.Form):
    markdown = _text_field()
    hash = forms.CharField(required=False, widget=forms.HiddenInput)


class MovePageForm(InSourceForm):
    slug = forms.CharField(label=_("Page name"), help_text=_("Letters, digits, - and _. Spaces become hyphens."))


class MoveFactForm(InSourceForm):
    slug = forms.CharField(
        label=_("Page name"),
        help_text=_("If there is no such page, a private one is made."),
        widget=forms.TextInput({"list": "slugs", "autocomplete": "off"}),
    )
    widen_to = forms.CharField(required=False, widget=forms.HiddenInput)


class EntryForm(forms.Form):
    date = forms.CharField(label=_("When"), help_text=_("A year, a month or a day: 2024, 2024-06 or 2024-06-30."))
    title = forms.CharField(label=_("What happened"))
    detail = forms.CharField(label=_("Detail"), required=False)


class NewEntryForm(InSourceForm, EntryForm):
    widen_to = forms.CharField(required=False, widget=forms.HiddenInput)

    field_order = ["date", "title", "detail", "source"]


class NewSourceForm(forms.Form):
    id = forms.CharField(label=_("Name"), help_text=_("Letters, digits, - and _. Spaces become hyphens."))
    purpose = forms.CharField(
        label=_("Purpose"), required=False, max_length=200, help_text=_("Tells an agent what belongs here.")
    )
