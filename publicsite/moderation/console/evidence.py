"""Renders the copy that was kept with a report, never the owner's current page."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from accounts.tenancy import owner_scope
from contexts import grammar
from contexts.core.access import Access
from contexts.core.markdown import render_markdown
from contexts.kinds.files.downloads import file_response
from contexts.kinds.files.models import File
from contexts.kinds.pages.display import prose_text
from contexts.kinds.pages.text import read
from publicsite.moderation.models import Copy


@dataclass(frozen=True)
class Attachment:
    name: str
    url: str
    is_image: bool


@dataclass(frozen=True)
class Evidence:
    copy: Copy
    # None for a site, which is shown as source code.
    document: grammar.Document | None = None
    html: SafeString | None = None
    # The files that the text does not embed or link.
    attachments: tuple[Attachment, ...] = ()


def evidence_of(copy: Copy) -> Evidence:
    if not copy.is_page:
        return Evidence(copy)
    document = read(copy.text)
    urls = {file["id"]: reverse("admin:copied_file", args=[copy.pk, file["id"]]) for file in copy.files}
    html = render_markdown(prose_text(document), resolve_media=urls.get, top_heading=4)
    attached = (Attachment(file["name"], urls[file["id"]], file["is_image"]) for file in copy.files)
    return Evidence(copy, document, html, tuple(file for file in attached if file.url not in html))


def copied_file(request: HttpRequest, *, number: int, id: str) -> HttpResponse:
    """Only the bytes that the copy names, as a visitor got them: an image has lost its metadata."""
    copy = get_object_or_404(Copy.objects.select_related("owner").defer("text"), pk=number)
    for named in (file for file in copy.files if file["id"] == id):
        with owner_scope(copy.owner_id):
            file = File.with_deleted.filter(owner=copy.owner, public_id=id, sha256=named["sha256"]).first()
        if file:
            file.name = named["name"]
            return file_response(request, Access.of_visitor(copy.owner), file)
    raise NotFound(_("There is no such file, or its owner has erased it."))
