"""A change to a page: its prose under its title, then its settings, hidden remarks, facts and timeline."""

import re
from collections.abc import Iterable, Iterator

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from contexts.changes.diff import DiffLine, diff_lines
from contexts.core.access import Tier
from contexts.core.kind import Edit
from contexts.grammar import Document, added_other_lines
from contexts.kinds.pages.display import prose_text, without_markup
from contexts.kinds.pages.kind import text_of
from contexts.kinds.pages.summary import summarize
from contexts.kinds.pages.text import read
from contexts.web.changes.sentences.records import record_sentences
from contexts.web.changes.sentences.sentence import Sentence

MOST_LINES = 8

_HEADING_MARK = re.compile(r"^\s*#{1,6}\s+")
# Applied first, so that a link keeps its target and a task its box: the reader must get every word.
_KEPT = {"](": "] (", "|": " · ", "[ ]": "☐", "[x]": "☑"}
_WORDED_KEYS = {"title", "tags", "visibility", "pinned"}


def page_sentences(edit: Edit) -> Iterator[Sentence]:
    before, after = text_of(edit.before), text_of(edit.after)
    old, new, summary = read(before), read(after), summarize(before, after)
    title = page_title(edit.item, new.title or old.title)
    if edit.moved_from:
        yield Sentence(_("Move the page"), title, details=[f"{edit.moved_from} → {edit.item}"])
    if summary["other"] and edit.after is None:
        yield Sentence(_("Delete the page"), title)
    elif summary["other"] and (edit.before is None or before != after):
        verb = _("Add the page") if edit.before is None else _("Change the page")
        was = old.title if old.title != title else ""
        yield Sentence(verb, title, was, lines=_changed_prose(old, new))
        if edit.before is not None and old.tier != new.tier:
            yield Sentence(_("Who can see it"), str(Tier.named(new.tier).label), str(Tier.named(old.tier).label))
        if old.pinned != new.pinned:
            yield Sentence(_("Always tell agents") if new.pinned else _("Tell only when it matters"), title)
        yield from _added_and_removed(old.tags, new.tags, _("Add the tag"), _("Remove the tag"))
        yield from _added_and_removed(_settings(old), _settings(new), _("Add the detail"), _("Remove the detail"))
        yield from (Sentence(_("Add the detail"), line) for line in added_other_lines(old, new))
        yield from _added_and_removed(old.comments, new.comments, _("Add a hidden remark"), _("Remove a hidden remark"))
    yield from record_sentences(summary)


def page_title(item: str, title: str) -> str:
    """A page without a title of its own is called by its name, written as words."""
    slug = item.partition("/")[2]
    return title if title not in ("", slug) else str(capfirst(slug.replace("-", " ")))


def _changed_prose(old: Document, new: Document) -> list[DiffLine]:
    if old.body == new.body:
        return []
    before, after = ("\n".join(filter(None, map(_plain, prose_text(page).splitlines()))) for page in (old, new))
    return diff_lines(before, after, context=0, most=MOST_LINES)


def _plain(line: str) -> str:
    for mark, kept in _KEPT.items():
        line = line.replace(mark, kept)
    return without_markup(_HEADING_MARK.sub("", line))


def _settings(page: Document) -> list[str]:
    return [f"{key}: {value}" for key, value in page.frontmatter.items() if key not in _WORDED_KEYS]


def _added_and_removed(old: Iterable[str], new: Iterable[str], adding: str, removing: str) -> Iterator[Sentence]:
    was, now = dict.fromkeys(old), dict.fromkeys(new)
    yield from (Sentence(adding, text) for text in now if text not in was)
    yield from (Sentence(removing, text) for text in was if text not in now)
