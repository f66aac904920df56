"""Taking in a file: as bytes, as base64, or later through a one-time URL."""

import hashlib
import re
import secrets
import unicodedata
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.addresses import absolute
from accounts.errors import Invalid, NotFound
from accounts.quotas import lock_account, require_room
from contexts.changes.services.commit import commit, vouch_for_item
from contexts.core.access import Access, Level
from contexts.core.arguments import decode_base64
from contexts.core.items import random_id
from contexts.core.kind import Edit, State
from contexts.core.names import clean_name
from contexts.core.results import Internal, Seen, Written
from contexts.kinds.files import originals
from contexts.kinds.files.detection import detect
from contexts.kinds.files.formats import FORMATS, Format
from contexts.kinds.files.kind import FILES
from contexts.kinds.files.models import UploadLink, media_url
from contexts.kinds.files.visibility import files_of_sources

LONGEST_NAME = 200

# Control characters, halves of characters, and the marks that make `gpj.exe` look like `exe.jpg`.
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


class Uploaded(Written):
    id: str | None = None
    url: str | None = None
    media_type: str | None = None
    upload_url: str | None = None
    expires_at: datetime | None = None
    seen: Internal[Seen | None] = None


def file_upload(
    access: Access,
    *,
    data_base64: str | None = None,
    media_type: str = "",
    filename: str = "",
    source: str = "profile",
) -> Uploaded:
    source = clean_name(source)
    if data_base64 is None:
        return _offer_upload_url(access, filename=filename, source=source)
    return store_file(access, data=_decoded(data_base64), filename=filename, source=source, claimed_type=media_type)


def store_file(access: Access, *, data: bytes, filename: str, source: str, claimed_type: str = "") -> Uploaded:
    access.require(Level.SUGGEST, source)
    state = examine(data, filename=filename, claimed_type=claimed_type)
    if twin := _duplicate(access, state, source):
        return twin
    require_room(access.owner, size=len(data))
    item = random_id("file")
    # Stored before the lock is taken, so that the account's other writes do not wait for the network.
    with originals.storing(access.owner, item, data):
        lock_account(access.owner)
        if twin := _duplicate(access, state, source):
            return twin
        outcome = commit(access, [Edit(FILES, item, source, None, state)], action="file_upload")
        if not outcome.changes:
            return Uploaded(**outcome.as_fields())
        # A suggestion that was made before keeps its first id and its first bytes.
        if (kept := outcome.changes[0].item) == item:
            originals.claim(access.owner, item, sha256=state["sha256"], size=len(data))
            require_room(access.owner)
    return _answer(kept, state, outcome.as_fields(*_surprises(FORMATS[state["media_type"]], filename)))


def examine(data: bytes, *, filename: str, claimed_type: str = "") -> State:
    """Validate the bytes, and return the state of a file that holds them."""
    name = tidy_name(filename)
    found = detect(data, filename=name, claimed_type=claimed_type)
    return {
        "name": name or found.safe_name("file"),
        "media_type": found.media_type,
        "byte_size": len(data),
        "sha256": hashlib.sha256(data).hexdigest(),
    }


def tidy_name(filename: str) -> str:
    """The last part of the path, on one line. A name is only ever shown, so none is refused."""
    name = " ".join(_UNSEEN.sub(" ", re.split(r"[/\\]", filename)[-1]).split())
    name = unicodedata.normalize("NFC", name)
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 21]}…{name[-20:]}"


def find_upload_link(token: str) -> UploadLink:
    links = UploadLink.objects.select_related("owner", "actor").filter(expires_at__gt=timezone.now())
    link = links.filter(digest=_digest(token)).first()
    if link is None:
        raise _used_up()
    return link


def upload_through(access: Access, link: UploadLink, *, data: bytes, filename: str) -> Uploaded:
    """Consume the one-time link. A refused upload rolls this back, so the person can try another file."""
    was_unused, _by_model = UploadLink.objects.filter(pk=link.pk).delete()
    if not was_unused:
        raise _used_up()
    return store_file(access, data=data, filename=filename or link.filename, source=link.source)


def _offer_upload_url(access: Access, *, filename: str, source: str) -> Uploaded:
    access.require(Level.SUGGEST, source)
    UploadLink.objects.filter(owner=access.owner, expires_at__lt=timezone.now()).delete()
    token = secrets.token_urlsafe(32)
    link = UploadLink.objects.create(
        digest=_digest(token),
        owner=access.owner,
        actor=access.author,
        source=source,
        filename=tidy_name(filename),
        expires_at=timezone.now() + timedelta(minutes=settings.ONESELF_UPLOAD_URL_MINUTES),
    )
    return Uploaded(
        status="pending",
        warnings=[_("Nothing is stored yet. Send the file to upload_url.")],
        upload_url=absolute(f"/upload/{token}"),
        expires_at=link.expires_at,
    )


def _decoded(data_base64: str) -> bytes:
    try:
        return decode_base64(data_base64)
    except ValueError:
        raise Invalid(
            _("“data_base64” is not base64. Encode the file’s bytes, or leave it out to get a URL.")
        ) from None


def _duplicate(access: Access, state: State, source: str) -> Uploaded | None:
    twins = files_of_sources(access).filter(source=source, sha256=state["sha256"])
    if not twins.exists():
        return None
    lock_account(access.owner)
    if (twin := twins.first()) is None:
        return None
    vouch_for_item(access, FILES.unchanged(twin))
    return _answer(twin.public_id, FILES.state_of(twin), {"status": "duplicate"})


def _answer(id: str, state: State, written: dict[str, object]) -> Uploaded:
    known = {"id": id, "url": media_url(id), "media_type": state["media_type"], "seen": Seen(id, state["sha256"])}
    return Uploaded.model_validate(written | known)


def _surprises(found: Format, filename: str) -> list[str]:
    named = next((each for each in FORMATS.values() if filename.lower().endswith(each.suffixes)), found)
    if named is found or (named.is_text and found.is_text):
        return []
    message = _("The name says %(named)s, but the content is %(found)s, so it was kept as that.")
    return [message % {"named": named.label, "found": found.label}]


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _used_up() -> NotFound:
    return NotFound(_("This upload link has expired or has been used. Ask your agent for a new one."))
