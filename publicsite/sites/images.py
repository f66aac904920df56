"""A site's images are served as those of pages are: without location or other metadata."""

import posixpath

from accounts.errors import Refusal
from contexts.kinds.files.detection import detect
from contexts.kinds.files.images import BrokenImage, read_image

_PHOTO_SUFFIXES = {
    ".jpg",
    ".jpeg",
    ".jpe",
    ".jfif",
    ".png",
    ".webp",
    ".gif",
    ".avif",
    ".heic",
    ".heif",
    ".tif",
    ".tiff",
}


def is_photo(path: str) -> bool:
    return posixpath.splitext(path)[1].lower() in _PHOTO_SUFFIXES


def without_metadata(data: bytes) -> bytes | None:
    """None if the image is damaged, or in a format that we cannot strip."""
    try:
        format = detect(data)
        return read_image(data, format).bare if format.is_image else None
    except (Refusal, BrokenImage):
        return None
