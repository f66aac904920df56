"""Recognises a hidden page that is published again: by its name, its words or its files."""

import hashlib
import heapq
import re
import unicodedata
from collections.abc import Iterator

from django.db.models import QuerySet

from accounts.models import User
from contexts import grammar
from contexts.core.access import Tier
from contexts.kinds.files.models import File
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.projection import rebuild_projections
from contexts.kinds.pages.text import read
from publicsite.moderation.models import Copy, Decision

WORDS_A_PHRASE = 4
PHRASES_KEPT = 64
# A page is a copy if it has this share of the kept phrases.
COPY_SHARE = 0.8

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")


def fingerprint_of(copy: Copy) -> list[int]:
    """Hashes of a sample of its phrases. Hashes, so that the decision still works after the text is erased.

    It leaves out phrases that a different public page has too, such as a signature.
    """
    phrases = _phrases(read(copy.text))
    own = set(phrases)
    for markdown in _other_public_pages(copy).values_list("markdown", flat=True).iterator(chunk_size=20):
        theirs = _phrases(read(markdown))
        if not phrases <= theirs:
            own -= theirs
    return heapq.nsmallest(PHRASES_KEPT, own)


def own_file_hashes(copy: Copy) -> list[str]:
    """Of the files that no other public page shows. A shared logo is not what the page was hidden for."""
    shared = {id for ids in _other_public_pages(copy).values_list("files", flat=True) for id in ids}
    return [file["sha256"] for file in copy.files if file["id"] not in shared]


def is_hidden(page: Page, document: grammar.Document) -> bool:
    hides = list(Decision.objects.filter(owner=page.owner_id, kind=Decision.Kind.PAGE, lifted_at=None))
    if any(hide.item == page.public_id for hide in hides):
        return True
    if not hides or Tier.named(document.tier) != Tier.PUBLIC:
        return False
    return _is_copy(page, document, hides)


def hidden_copies(decision: Decision) -> list[Page]:
    """The other pages that this decision hides. Call it in the owner's scope."""
    if decision.kind != Decision.Kind.PAGE or decision.lifted_at:
        return []
    others = Page.objects.filter(owner=decision.owner_id, moderated=True).exclude(public_id=decision.item)
    return [page for page in others.order_by("pk") if _is_copy(page, read(page.markdown), [decision])]


def _is_copy(page: Page, document: grammar.Document, hides: list[Decision]) -> bool:
    phrases = _phrases(document)
    if any(len(phrases.intersection(hide.fingerprint)) > COPY_SHARE * len(hide.fingerprint) for hide in hides):
        return True
    hashes = [sha256 for hide in hides for sha256 in hide.file_hashes]
    return File.objects.filter(owner=page.owner_id, public_id__in=page.files, sha256__in=hashes).exists()


def screen_again(owner: User, *, item: str) -> None:
    """Recompute `Page.moderated` after `item` is hidden or reinstated. Hold the account's lock."""
    # One in the trash is screened when it is restored.
    Page.with_deleted.filter(owner=owner, moderated=True).exclude(deleted_at=None).update(moderated=False)
    pages = Page.objects.filter(owner=owner)
    concerned = pages.filter(tier=Tier.PUBLIC) | pages.filter(moderated=True) | pages.filter(public_id=item)
    for page in concerned.iterator(chunk_size=20):
        page.owner = owner
        if (hidden := is_hidden(page, read(page.markdown))) != page.moderated:
            page.moderated = hidden
            rebuild_projections(page)


def _other_public_pages(copy: Copy) -> QuerySet[Page]:
    return Page.objects.filter(owner=copy.owner_id, tier=Tier.PUBLIC).exclude(public_id=copy.item)


def _phrases(document: grammar.Document) -> set[int]:
    return {
        int.from_bytes(hashlib.blake2b(phrase.encode(), digest_size=8).digest(), signed=True)
        for text in _texts(document)
        for phrase in _phrases_in(text)
    }


def _texts(document: grammar.Document) -> Iterator[str]:
    yield from (section.text for section in document.sections)
    yield from (fact.statement for fact in document.facts)
    yield from (f"{entry.title} {entry.detail}" for entry in document.timeline)


def _phrases_in(text: str) -> Iterator[str]:
    if words := _WORD.findall(unicodedata.normalize("NFKC", text).casefold()):
        starts = range(max(1, len(words) - WORDS_A_PHRASE + 1))
        yield from (" ".join(words[start : start + WORDS_A_PHRASE]) for start in starts)
