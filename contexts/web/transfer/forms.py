import io
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import Invalid
from contexts.core.access import Access
from contexts.core.names import clean_name


class PasteForm(forms.Form):
    text = forms.CharField(
        label=_("Or paste text"),
        help_text=_("A list of memories that your assistant wrote out, some JSON, or a page of Markdown."),
        strip=False,
        widget=forms.Textarea(attrs={"rows": 7, "placeholder": _("[2026-01-15] - Prefers short answers")}),
    )

    def upload(self) -> IO[bytes]:
        return io.BytesIO(self.cleaned_data["text"].encode())


class SourceForm(forms.Form):
    source = forms.ChoiceField(
        label=_("Put it in"),
        help_text=_("An agent that you have let into a source can read the private items there."),
        required=False,
    )
    new_source = forms.CharField(label=_("Or in a new source"), required=False)

    def __init__(self, access: Access, data: Any = None, *, chosen: str) -> None:
        names = list(access.sources().values_list("name", flat=True))
        super().__init__(data, initial={"source" if chosen in names else "new_source": chosen})
        suggested = ("", gettext("The source shown with each item"))
        cast(forms.ChoiceField, self.fields["source"]).choices = [suggested, *((name, name) for name in names)]

    def clean_new_source(self) -> str:
        try:
            return self.cleaned_data["new_source"] and clean_name(self.cleaned_data["new_source"])
        except Invalid as refusal:
            raise forms.ValidationError(refusal.message) from refusal

    @property
    def chosen(self) -> str:
        return str(self.cleaned_data["new_source"] or self.cleaned_data["source"])


@contextmanager
def as_one_upload(files: list[UploadedFile]) -> Iterator[tuple[IO[bytes], str]]:
    """Several files, such as LinkedIn's tables or Claude's ZIPs, are one import."""
    if not files:
        raise Invalid(gettext("Choose a file first."))
    if len(files) == 1:
        yield files[0], files[0].name or "file"
        return
    with tempfile.TemporaryFile() as spool:
        with zipfile.ZipFile(spool, "w") as packed:
            for number, file in enumerate(files, 1):
                name = file.name or "file"
                with packed.open(
                    f"{number}/{name}" if name in packed.NameToInfo else name, "w", force_zip64=True
                ) as to:
                    shutil.copyfileobj(file, to)
        yield spool, gettext("%(name)s and %(count)d more") % {"name": files[0].name, "count": len(files) - 1}
