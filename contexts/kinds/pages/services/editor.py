"""Saving what the owner typed, although an agent may have changed the page since the editor opened."""

from django.utils.translation import gettext as _

from accounts.errors import Conflict
from contexts import grammar
from contexts.core.access import Access
from contexts.core.kind import MergeConflict, State
from contexts.core.names import clean_name, grammar_refusals
from contexts.grammar.lines import newline_of, split_lines
from contexts.kinds.pages.kind import PAGE, page_state
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.selectors.history import versions_of
from contexts.kinds.pages.services.pages import Draft
from contexts.kinds.pages.text import read_new


class EditConflict(Conflict):
    """The typed text and the page as it now stands differ in the same place."""

    def __init__(self, *, base: str, current: Page | None) -> None:
        super().__init__(
            _("This page was changed in the same place while you were editing. Saving again keeps your text.")
            if current
            else _("This page was deleted or moved while you were editing. Saving again brings it back.")
        )
        self.base, self.current = base, current


def save_typed(access: Access, *, item: str, typed: str, base_hash: str) -> bool:
    """Returns whether the text had to be merged with changes made since the version `base_hash`."""
    draft = Draft.open(access, item)
    if base_hash == (draft.page.hash if draft.page else ""):
        draft.save(_with_line_endings_of(draft.text if draft.page else "", typed), action="put_page")
        return False
    base = _version(access, item, base_hash)
    if base is None or draft.page is None:
        raise EditConflict(base=base["markdown"] if base else typed, current=draft.page)
    typed = _with_line_endings_of(base["markdown"], typed)
    read_new(typed)
    try:
        merged = PAGE.merge_states(base=base, ours=PAGE.state_of(draft.page), theirs=page_state(typed))
    except MergeConflict as clash:
        raise EditConflict(base=base["markdown"], current=draft.page) from clash
    draft.save(merged["markdown"], action="put_page")
    return True


def create_page(access: Access, *, source: str, title: str, typed: str) -> str:
    """Returns the new page's id, whose slug comes from the title and is numbered if that is taken."""
    source, slug = clean_name(source), grammar.derive_slug(title)
    item, number = f"{source}/{slug}", 1
    Draft.open(access, item)
    # A name in the trash counts as taken: a new page should not inherit another's history.
    while Page.with_deleted.filter(owner=access.owner, public_id=item).exists():
        number += 1
        item = f"{source}/{slug[:48]}-{number}"
    with grammar_refusals():
        markdown = grammar.set_field(_with_line_endings_of("", typed), "title", title)
    Draft(access, item, None).save(markdown, action="put_page")
    return item


def _version(access: Access, item: str, hash: str) -> State | None:
    page = access.visible(Page.with_deleted.filter(public_id=item)).first()
    return versions_of(page).filter(version=hash).values_list("after", flat=True).first() if page else None


def _with_line_endings_of(original: str, typed: str) -> str:
    """A browser sends every line ending as CRLF. Lines that the page already had get their own back."""
    endings = {line.rstrip("\r\n"): line for line in split_lines(original) if line.endswith(("\r", "\n"))}
    usual = newline_of(original)
    return "".join(
        line if (text := line.rstrip("\r\n")) == line else endings.get(text, text + usual)
        for line in split_lines(typed)
    )
