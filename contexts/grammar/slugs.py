"""The one rule for page slugs and source names."""

import hashlib
import re
import unicodedata

from .errors import GrammarError, excerpt, gettext_noop

MAX_CHARACTERS = 80
MAX_BYTES = 200


def clean_slug(text: str) -> str:
    slug = _fold(text)
    if not slug or len(slug) > MAX_CHARACTERS or not all(map(_is_allowed, slug)) or _is_too_heavy(slug):
        raise GrammarError(
            gettext_noop(
                "“%(name)s” cannot be a name. Use letters, digits, - and _, up to 80 characters and 200 bytes."
            ),
            name=excerpt(text),
        )
    return slug


def derive_slug(text: str) -> str:
    """A valid slug for any title: `clean_slug(text)` where that succeeds, else the nearest thing."""
    try:
        return clean_slug(text)
    except GrammarError:
        kept = "".join(character if _is_allowed(character) else "-" for character in _fold(text[:1000]))
    slug = re.sub("-+", "-", kept).strip("-")[:MAX_CHARACTERS]
    slug = slug.encode()[:MAX_BYTES].decode(errors="ignore").rstrip("-")
    return slug or "page-" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", "-".join(text.lower().split()))


def _is_allowed(character: str) -> bool:
    # Marks count as letters: Hindi and Thai cannot be spelled without them. Variation selectors are
    # marks too, but invisible, so two slugs that look the same would differ.
    if "\ufe00" <= character <= "\ufe0f":
        return False
    return character in "-_" or unicodedata.category(character)[0] in "LNM"


def _is_too_heavy(slug: str) -> bool:
    return len(slug.encode()) > MAX_BYTES
