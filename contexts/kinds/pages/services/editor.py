"""Saving what the owner typed, although an agent may have changed the page since the editor opened."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from django.utils.translation import gettext as _

from accounts.errors import Conflict
from contexts import grammar
from contexts.changes.form_versions import GONE, FormVersion
from contexts.changes.models import Change
from contexts.changes.selectors.history import edit_of
from contexts.core.access import Access
from contexts.core.kind import MergeConflict, State
from contexts.core.names import clean_name, grammar_refusals
from contexts.grammar.lines import newline_of, split_lines
from contexts.kinds.pages.kind import PAGE, page_state, text_of
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.names import free_name
from contexts.kinds.pages.services.pages import Draft
from contexts.kinds.pages.text import read_new


class EditConflict(Conflict):
    """The typed text and the page as it is now differ in the same place. Saving again with `version` goes through."""

    def __init__(self, message: str, *, base: str, current: Page | None, version: FormVersion) -> None:
        super().__init__(message)
        self.base, self.current, self.version = base, current, version


class Saved(NamedTuple):
    # The page's name, which may have changed since the editor opened.
    item: str
    was_merged: bool


def save_typed(access: Access, *, item: str, typed: str, version: FormVersion) -> Saved:
    draft = Draft.open(access, item)
    if draft.page and draft.page.hash == version.base:
        draft.save(_with_line_endings_of(draft.text, typed), action="put_page")
        return Saved(item, False)
    changes = Change.objects.applied().filter(owner=access.owner, item=item, version=version.base).exclude(version="")
    opened = changes.last()
    page = PAGE.with_identities(access.owner, [opened.identity]).first() if opened else None
    if page and not page.deleted_at:
        draft = Draft.open(access, page.public_id)
    base = edit_of(opened).after if opened else None
    typed = _with_line_endings_of(text_of(base), typed)
    read_new(typed)
    if draft.page is None:
        if version.base and version.seen != GONE:
            message = _("This page was deleted or moved while you were editing. Saving again brings it back.")
            raise EditConflict(message, base=typed, current=None, version=FormVersion(version.base, GONE))
        is_restorable = page is not None and page.public_id == item
        draft.commit(
            replace(draft.edit_to(typed), identity=page.identity if page and is_restorable else ""), action="put_page"
        )
        return Saved(item, False)
    # With no base in common, as when another page has taken the name, the two cannot be merged.
    is_same_page = page is not None and page.pk == draft.page.pk
    draft.save(_merged(base if is_same_page else None, draft.page, typed, version), action="put_page")
    return Saved(draft.item, draft.page.hash != version.base)


def _merged(base: State | None, page: Page, typed: str, version: FormVersion) -> str:
    def merge(*, theirs_wins: bool) -> str | None:
        with suppress(MergeConflict):
            if base is not None:
                ours, theirs = PAGE.state_of(page), page_state(typed)
                return text_of(PAGE.merge_states(base=base, ours=ours, theirs=theirs, theirs_wins=theirs_wins))
        return None

    if (merged := merge(theirs_wins=False)) is not None:
        return merged
    merged = merge(theirs_wins=True)
    if version.seen == page.hash:
        return typed if merged is None else merged
    if merged is None:
        message = _(
            "This page was changed while you were editing, and the two cannot be merged. "
            "Saving again replaces it with your text."
        )
    else:
        message = _(
            "This page was changed in the same place while you were editing. "
            "Saving again keeps your text there, and the other changes elsewhere."
        )
    shown = typed if base is None else text_of(base)
    raise EditConflict(message, base=shown, current=page, version=FormVersion(version.base, page.hash))


def create_page(access: Access, *, source: str, title: str, typed: str) -> str:
    """Returns the new page's id, whose slug comes from the title and is numbered if that is taken."""
    wanted = Draft.open(access, f"{clean_name(source)}/{grammar.derive_slug(title)}").item
    item = free_name(access.owner, wanted)
    with grammar_refusals():
        markdown = grammar.set_field(_with_line_endings_of("", typed), "title", title)
    Draft(access, item, None).save(markdown, action="put_page")
    return item


def _with_line_endings_of(original: str, typed: str) -> str:
    """A browser sends every line ending as CRLF. Lines that the page already had get their own back."""
    endings = {line.rstrip("\r\n"): line for line in split_lines(original) if line.endswith(("\r", "\n"))}
    usual = newline_of(original)
    return "".join(
        line if (text := line.rstrip("\r\n")) == line else endings.get(text, text + usual)
        for line in split_lines(typed)
    )
