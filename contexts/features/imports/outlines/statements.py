"""Walks the tree of a list, and gives each item the subject, the date and the headings that it needs to stand alone.

A statement only ever joins the list's own words. Nothing is paraphrased.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from contexts.features.imports.outlines import labels, people, tables, tree
from contexts.features.imports.outlines.item_dates import Dated, read_stamp, split_date
from contexts.features.imports.outlines.people import Person
from contexts.features.imports.outlines.tree import Node, Role

_LONGEST_HEADING = 300
_TASK_BOX = re.compile(r"(?:(?P<done>\[[xX✓✔√]\]|[✅☑☒]\ufe0f?)|(?P<dropped>\[-\])|\[ ?\]|[☐⬜])(?!\()\s*+")
_STRUCK = re.compile(r"~~([^~]++)~~|<(?:s|del)>([^<]++)</(?:s|del)>")
_ASIDES = re.compile(r"[\[(（【][^\[\]()（）【】]*+[\])）】]|[-–—:：].*")
_THE_OWNER = re.compile(r"i|me|myself|self|you|(?:the )?user|我|本人|自己|你|用户", re.IGNORECASE)


@dataclass(frozen=True)
class Statement:
    """One item of the list. While walking, it also carries what an item inherits from those above it."""

    text: str = ""
    line: int = 0
    person: Person | None = None
    since: str | None = None
    ended: str | None = None
    # Every heading and parent above it, outermost first, except those that name `person` or a date.
    headings: tuple[str, ...] = ()
    # The nearest heading that is not a list item.
    section: str = ""
    # Why it should be left out, if it should.
    doubt: str = ""
    remark: str = ""
    is_prose: bool = False


def read_statements(text: str) -> list[Statement]:
    return _with_namesakes_apart(list(_walk(tree.parse(text), Statement())))


def _walk(nodes: list[Node], above: Statement) -> Iterator[Statement]:
    for node in nodes:
        here = replace(above, line=node.line)
        if node.role is Role.ROW:
            yield from _row(node, here)
        elif node.role is Role.ITEM and labels.are_evidence([child.text for child in node.children]):
            yield from _with_evidence(node, here)
        elif node.children:
            yield from _parent(node, here)
        elif node.role is Role.ITEM:
            yield _item(node.text, here)
        elif labels.is_remark(node.text):
            yield replace(here, text=labels.plain(node.text), person=None, doubt=_assistants_remark())
        else:
            prose = _item(node.text, here)
            yield replace(
                prose, doubt=prose.doubt or _("It is not part of the list."), is_prose=node.role is Role.PROSE
            )


def _parent(node: Node, here: Statement) -> Iterator[Statement]:
    text, here = _without_marks(node.text, here)
    label = labels.label_of(text)
    if len(label) > _LONGEST_HEADING:
        # Too long to repeat in every item below it.
        yield _finished(text, here)
        text = label = f"{label[:100]}…"
    here = replace(here, doubt=_doubt_under(label) or here.doubt)
    # An assistant makes its offers outside the list. In it, “If unclear, let me know:” is the person's own rule.
    if labels.is_offer(text) and node.role is not Role.ITEM:
        here = replace(here, doubt=_assistants_remark())
        yield replace(here, text=text, person=None)
    elif labels.is_introduction(label) and not labels.is_offer(text):
        yield replace(here, text=text, person=None, doubt=_assistants_remark())
        label = labels.subject_of_introduction(label)
    if (stamp := read_stamp(label)) and not stamp.text:
        here, label = _dated(here, stamp), ""
    elif label and node.role is Role.HEADING:
        here = replace(here, section=label)
    person = people.related_person(label) or _named_person(label, node, here)
    if person and (person.name or not here.person):
        if person.is_described:
            # Under another person, “Son, Ali” is about that person's son, so it is a fact about them.
            yield _finished(label, replace(here, person=here.person or person))
        here = replace(here, person=person)
        if not person.relation and not _is_among_people(here):
            here = replace(here, remark=_("The line above it was taken for a person’s name."))
    elif label:
        here = replace(here, headings=(*here.headings, label))
    yield from _walk(node.children, here)


def _with_evidence(node: Node, here: Statement) -> Iterator[Statement]:
    notes = list(_walk(node.children, replace(here, headings=(), doubt=_assistants_remark())))
    dates = (note.since or (read_stamp(note.text) or Dated("")).since for note in notes)
    yield _item(node.text, replace(here, since=next(filter(None, dates), None)))
    yield from notes


def _doubt_under(label: str) -> str:
    if labels.says_nothing_is_known(label):
        return _nothing_known()
    return _("The list says that it was forgotten or is out of date.") if labels.is_withdrawn(label) else ""


def _named_person(label: str, node: Node, here: Statement) -> Person | None:
    if here.person:
        return None
    texts = (labels.plain(child.text) for child in node.children)
    is_expected = _is_among_people(here) or any(map(people.is_said_of_a_person, texts))
    person = people.named_person(label) if is_expected else None
    # A document's title is as likely to be the owner's own name as someone else's.
    return None if node.level == 1 and not _is_among_people(here) else person


def _item(written: str, here: Statement) -> Statement:
    text, here = _without_marks(written, here)
    if labels.ends_with_colon(text):
        here = replace(here, doubt=_("It is a label with nothing under it."))
    elif labels.says_nothing_is_known(text):
        here = replace(here, doubt=here.doubt or _nothing_known())
    elif text.endswith(("?", "？")) and not labels.split_field(text):
        here = replace(here, doubt=here.doubt or _("It is a question."))
    if not here.person and (field := labels.split_field(text)):
        label, value = field
        person = people.related_person(label)
        if not person and _is_among_people(here) and labels.is_sentence(value):
            person = people.named_person(label)
        here = replace(here, person=person)
    return _finished(text, here)


def _row(node: Node, here: Statement) -> Iterator[Statement]:
    row = tables.read_row(node.cells, is_about_people=_is_among_people(here))
    here = _dated(here, row.dated)
    heads = row.labels
    if row.person and not _THE_OWNER.fullmatch(row.person):
        person = people.related_person(row.person) or Person(row.person)
        here = replace(here, person=person)
        heads = [row.person, *heads] if person.is_described else heads
    elif not here.person and heads and (related := people.related_person(heads[0])):
        here = replace(here, person=related)
    yield _item(row.dated.text, replace(here, headings=(*here.headings, *heads)))


def _without_marks(written: str, here: Statement) -> tuple[str, Statement]:
    """Takes the task box, the struck words and the date out of the text, and records what they mean."""
    text = labels.plain(written)
    if len(text) > labels.LONGEST_ITEM:
        return text, here
    if box := _TASK_BOX.match(text):
        text = text[box.end() :]
    if _STRUCK.search(text) or (box and box["dropped"]):
        kept = " ".join(_STRUCK.sub("", text).split())
        is_whole = not re.search(r"\w", _ASIDES.sub("", kept))
        if is_whole or (box and box["dropped"]):
            text, here = _STRUCK.sub(r"\1\2", text), replace(here, doubt=_("It is struck out."))
        else:
            text, here = kept, replace(here, remark=_("Words that were struck out are left out."))
    dated = split_date(text)
    text, here = dated.text, _dated(here, dated)
    if box and not box["dropped"] and text:
        state = pgettext("task", "done") if box["done"] else pgettext("task", "still open")
        text = f"{text.rstrip('.。')} ({state})"
    return text, here


def _dated(here: Statement, dated: Dated) -> Statement:
    if dated.ambiguous:
        remark = _("Its date can be read in two ways, so it stays in the text. Write dates as YYYY-MM-DD.")
        return replace(here, since=None, ended=None, remark=remark)
    since, ended = dated.since or here.since, dated.ended or here.ended
    # A date after the end says when the item was written down, and not when it began.
    return replace(here, since=None if since and ended and since[: len(ended)] > ended else since, ended=ended)


def _finished(text: str, here: Statement) -> Statement:
    parts = [text]
    for heading in reversed(here.headings):
        is_replaced_by_person = here.person and people.is_about_people(heading) and labels.is_category(heading)
        if text and not is_replaced_by_person and labels.is_needed(heading, labels.join(parts)):
            parts.insert(0, heading)
    # A past fact needs the date of its end, and one that we made up would be repeated as true.
    if not (here.ended or here.person or here.remark) and any(map(labels.is_past, parts[:-1])):
        remark = _("Its heading says that it is over, but not when. It keeps the heading, and gets no end date.")
        here = replace(here, remark=remark)
    return replace(here, text=labels.join(parts))


def _with_namesakes_apart(statements: list[Statement]) -> list[Statement]:
    """A sister and a colleague who are both called Noor become “Noor (sister)” and “Noor (colleague)”."""
    relations = defaultdict(set)
    for statement in statements:
        if statement.person and statement.person.name and statement.person.relation:
            relations[statement.person.name].add(statement.person.relation.lower())
    return [
        replace(statement, person=Person(f"{person.name} ({person.relation.lower()})"))
        if (person := statement.person) and person.relation and len(relations[person.name]) > 1
        else statement
        for statement in statements
    ]


def _is_among_people(here: Statement) -> bool:
    return bool(here.headings) and people.is_about_people(here.headings[-1])


def _nothing_known() -> str:
    return _("It says only that the assistant does not know.")


def _assistants_remark() -> str:
    return _("It is the assistant’s own remark, not a memory.")
