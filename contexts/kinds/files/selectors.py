"""Listing files and reading their text."""

import re

from django.db.models import QuerySet
from django.db.models.functions import Substr
from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts.core.access import Access
from contexts.core.arguments import one_page_of
from contexts.core.names import clean_name
from contexts.core.results import Internal, Listing, Result, Seen
from contexts.kinds.files.extraction import EXPLANATIONS, PENDING
from contexts.kinds.files.models import Extraction, File
from contexts.kinds.files.visibility import files_of_page, files_of_sources, no_such_file, require_file, visible_files
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.visibility import visible_pages


def own_files(access: Access) -> QuerySet[File]:
    """Includes files in the trash."""
    access.require_owner()
    return access.visible(File.with_deleted.all())


def own_file(access: Access, id: str) -> File:
    file = own_files(access).filter(public_id=id).first()
    if file is None:
        raise no_such_file(id)
    return file


def pages_attaching(access: Access, id: str) -> QuerySet[Page]:
    return visible_pages(access).filter(files__contains=[id]).order_by("tier", "public_id")


TEXT_PAGE = 30_000
LONGEST_TEXT_PAGE = 200_000


class FileInfo(Result):
    id: str
    url: str
    filename: str
    media_type: str
    byte_size: int
    sha256: str
    seen: Internal[Seen]


class Files(Listing):
    files: list[FileInfo]


class FileText(Listing):
    id: str
    # `pending`, or one of `contexts.kinds.files.parsers.Outcome`.
    status: str
    message: str
    text: str
    seen: Internal[Seen]


def file_list(
    access: Access, *, source: str | None = None, slug: str | None = None, limit: int = 50, cursor: str | None = None
) -> Files:
    source = clean_name(source) if source else None
    if slug:
        files = files_of_page(access, source=source, slug=clean_name(slug))
    else:
        files = files_of_sources(access).filter(source=source) if source else visible_files(access)
    found, next_cursor = one_page_of(files.order_by("-created_at", "-pk"), limit=limit, cursor=cursor)
    return Files(files=[_info(file) for file in found], next_cursor=next_cursor)


def file_url(access: Access, *, id: str) -> FileInfo:
    return _info(require_file(access, id))


def extract_file(access: Access, *, id: str, limit: int = TEXT_PAGE, cursor: str | None = None) -> FileText:
    if limit < 1:
        raise Invalid(_("“limit” must be 1 or more."))
    if cursor and not re.fullmatch(r"[0-9]{1,9}", cursor):
        raise Invalid(_("“cursor” must be the next_cursor of an earlier answer."))
    file = require_file(access, id)
    start, size = int(cursor or 0), min(limit, LONGEST_TEXT_PAGE)
    read = Extraction.objects.filter(file=file).values_list("outcome", Substr("text", start + 1, size + 1))
    status, text = read.first() or (PENDING, "")
    return FileText(
        id=id,
        status=status,
        message=str(EXPLANATIONS[status]),
        text=text[:size],
        next_cursor=str(start + size) if len(text) > size else None,
        seen=Seen(id, file.sha256),
    )


def _info(file: File) -> FileInfo:
    return FileInfo(
        id=file.public_id,
        url=file.url,
        filename=file.name,
        media_type=file.media_type,
        byte_size=file.byte_size,
        sha256=file.sha256,
        seen=Seen(file.public_id, file.sha256),
    )
