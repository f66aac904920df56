"""Detects an upload's format from its bytes, and refuses one that would be too large to unpack or display."""

import io
import re
import zipfile
from contextlib import suppress

from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from accounts.errors import Invalid, PayloadTooLarge
from contexts.core.encoding import NotText, decode_text
from contexts.kinds.files import formats, images
from contexts.kinds.files.formats import Format
from contexts.kinds.files.parsers import OFFICE_CONTAINER

MOST_DOCX_PARTS = 5000

_SIGNATURES = {
    formats.JPEG: re.compile(rb"\xff\xd8\xff"),
    formats.PNG: re.compile(rb"\x89PNG\r\n\x1a\n"),
    formats.WEBP: re.compile(rb"RIFF.{4}WEBP", re.DOTALL),
    formats.GIF: re.compile(rb"GIF8[79]a"),
    formats.PDF: re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1024}%PDF-"),
}
_HEIF = re.compile(rb".{4}ftyp(?:hei|hev|mif|avi)", re.DOTALL)
_WORD_PART = re.compile(rb"word/document\d?\.xml")
_ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")


def detect(data: bytes, *, filename: str = "", claimed_type: str = "") -> Format:
    """The name and the claimed type decide only between plain text and Markdown."""
    require_size(len(data))
    found = _binary_format(data)
    if found is formats.DOCX:
        _check_docx_size(data)
    elif found is not None and found.is_image:
        _check_image_size(data, found)
    elif found is None:
        _require_text(data)
        is_markdown = filename.lower().endswith(formats.MARKDOWN.suffixes) or "markdown" in claimed_type.lower()
        return formats.MARKDOWN if is_markdown else formats.TEXT
    return found


def require_size(size: int) -> None:
    if size == 0:
        raise Invalid(_("The file is empty. Check that it was saved, and send it again."))
    if size > settings.ONESELF_FILE_BYTES:
        raise PayloadTooLarge(
            _("A file may be at most %(limit)s. Shrink or split this one.")
            % {"limit": filesizeformat(settings.ONESELF_FILE_BYTES)}
        )


def _binary_format(data: bytes) -> Format | None:
    for candidate, signature in _SIGNATURES.items():
        if signature.match(data):
            return candidate
    if data.startswith(b"PK\x03\x04"):
        # Search the raw bytes, so that a truncated DOCX is still recognised.
        if _WORD_PART.search(data):
            return formats.DOCX
        raise Invalid(_("This is a ZIP, a spreadsheet or a slide deck. Save it as PDF, or bring a ZIP to Import."))
    if data.startswith(OFFICE_CONTAINER):
        if _ENCRYPTED_OFFICE in data:
            return formats.DOCX
        raise Invalid(_("This is an old Office file, such as a .doc. Save it as DOCX or PDF."))
    if _HEIF.match(data):
        raise Invalid(_("This is a HEIC or AVIF photo. Save it as JPEG."))
    # Some programs write junk before the PDF header, and PDF viewers accept it.
    if b"%PDF-" in data[:1024] and b"startxref" in data[-1024:]:
        return formats.PDF
    return None


def _require_text(data: bytes) -> None:
    with suppress(NotText):
        decode_text(data)
        return
    raise Invalid(
        _("This is not a JPEG, PNG, WebP, GIF, PDF, DOCX or text file. Convert it, or if it is text, save it as UTF-8.")
    )


def _check_image_size(data: bytes, format: Format) -> None:
    # A broken image is kept for its owner, and never shown to anyone else.
    with suppress(images.BrokenImage):
        if images.read_image(data, format).pixels > settings.ONESELF_IMAGE_PIXELS:
            raise PayloadTooLarge(
                _("An image may have at most %(limit)g megapixels. Scale this one down.")
                % {"limit": settings.ONESELF_IMAGE_PIXELS / 1e6}
            )


def _check_docx_size(data: bytes) -> None:
    limit = settings.ONESELF_DOCX_UNPACKED_BYTES
    refusal = PayloadTooLarge(
        _("This document unpacks to more than %(limit)s or %(parts)s parts, as a ZIP bomb does. Save it as PDF.")
        % {"limit": filesizeformat(limit), "parts": MOST_DOCX_PARTS}
    )
    if data.count(b"PK\x01\x02") > MOST_DOCX_PARTS:
        raise refusal
    # A DOCX that does not open is accepted here. Text extraction reports it as broken.
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError), zipfile.ZipFile(io.BytesIO(data)) as package:
        if sum(part.file_size for part in package.infolist()) > limit:
            raise refusal
