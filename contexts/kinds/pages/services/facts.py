"""Remembering, replacing and forgetting facts. Each write is a small edit to the text of a page."""

from dataclasses import replace

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.errors import Invalid, NotFound
from accounts.quotas import lock_account
from contexts import grammar
from contexts.changes.services.commit import commit
from contexts.core.access import Access, Level
from contexts.core.arguments import require_text
from contexts.core.names import clean_name, grammar_refusals
from contexts.core.results import Internal, Result, Seen, Written
from contexts.core.sql_cache import compiled
from contexts.core.vector import Vector
from contexts.kinds.pages.deduplication import claim_of, slot_of, subject_of
from contexts.kinds.pages.kind import PageKind
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.services.pages import Draft, PageWritten
from contexts.kinds.pages.text import read
from contexts.kinds.pages.visibility import visible_facts
from contexts.search.ranking import related

MOST_RELATED = 3
LONGEST_RELATED_TEXT = 300


class Related(Result):
    id: str
    kind: str
    text: str
    seen: Internal[Seen]


class Remembered(Written):
    id: str
    # The statement that stood under the same key until now.
    replaced: str | None = None
    related: list[Related] = []
    seen: Internal[list[Seen]] = []


def remember(
    access: Access,
    *,
    statement: str,
    source: str = "profile",
    slug: str = "facts",
    entity: str = "",
    confidence: float | None = None,
    valid_until: str | None = None,
    id: str | None = None,
    key: str = "",
    quote: str = "",
    vector: Vector | None = None,
) -> Remembered:
    require_text(statement, name="statement")
    for name, text in (("entity", entity), ("key", key), ("quote", quote)):
        require_text(text, name=name, may_be_blank=True)
    item = page_id(source, slug)
    fact = grammar.Fact(
        id=id or grammar.new_fact_id(),
        statement=statement,
        entity=entity,
        confidence=confidence,
        valid_until=valid_until or None,
        key=key,
        quote=quote,
    )
    with grammar_refusals():
        grammar.facts.field_values(fact)
    draft = Draft.open(access, item)
    subject = subject_of(access.owner, entity)
    claim, slot = claim_of(subject, statement), slot_of(subject, key)
    old = _fact_with.first(access, draft.source, slot, field="slot") if slot else None
    old = old or _fact_with.first(access, draft.source, claim, field="claim")
    if old is None:
        return _save_fact(draft, fact, None, vector)
    if old.claim == claim:
        if not _adds_to(old, fact, slot):
            return Remembered(status="duplicate", id=old.public_id, seen=[Seen(old.public_id)])
        fact = _renewed(old, fact)
    draft = draft if old.item == item else Draft.open(access, old.item)
    return _save_fact(draft, replace(fact, id=id or old.short_id), old, vector)


def forget(access: Access, *, id: str, source: str | None = None, slug: str | None = None) -> PageWritten:
    lock_account(access.owner)
    name, _hash_sign, short_id = id.rpartition("#")
    if name:
        source, _slash, slug = name.partition("/")
    if source:
        access.require(Level.SUGGEST, clean_name(source))
    matches = list(_named(visible_facts(access), short_id, source, slug)[:2])
    if not matches:
        raise NotFound(_("There is no fact “%(id)s”. recall gives the ids.") % {"id": id[:200]})
    if len(matches) > 1:
        raise Invalid(_("Several pages have a fact “%(id)s”. Give its full id.") % {"id": short_id})
    draft = Draft.open(access, matches[0].item)
    return draft.change(lambda text: grammar.remove_fact(text, short_id), action="forget")


@compiled
def _fact_with(access: Access, source: str, value: str, *, field: str) -> QuerySet[Fact]:
    return visible_facts(access).filter(source=source, **{field: value}).order_by("pk")


def _adds_to(old: Fact, new: grammar.Fact, slot: str) -> bool:
    """Whether saying the same thing again also says something new about it."""
    return (
        (old.is_expired and new.valid_until != old.valid_until)
        or new.valid_until not in (None, old.valid_until)
        or new.confidence not in (None, old.confidence)
        or slot not in ("", old.slot)
    )


def _renewed(old: Fact, new: grammar.Fact) -> grammar.Fact:
    return replace(
        new,
        key=new.key or old.key,
        quote=new.quote or old.quote,
        confidence=old.confidence if new.confidence is None else new.confidence,
        valid_until=new.valid_until or (None if old.is_expired else old.valid_until or None),
    )


def _save_fact(draft: Draft, fact: grammar.Fact, old: Fact | None, vector: Vector | None) -> Remembered:
    with grammar_refusals():
        if old is not None:
            markdown = grammar.replace_fact(draft.text, old.short_id, fact)
        else:
            markdown = grammar.add_fact(draft.text if draft.page else "", fact)
    hits = related(
        draft.access,
        text=fact.statement,
        vector=vector,
        kinds=["fact", "page", "timeline"],
        limit=MOST_RELATED,
        exclude=[old.public_id] if old else [],
    )
    kind = PageKind(None if vector is None else {fact.statement: vector})
    outcome = commit(draft.access, [replace(draft.edit_to(markdown), kind=kind)], action="remember")
    warnings = read(markdown).warnings
    if outcome.status == "pending" and (suggested := outcome.changes[0].after):
        # A repeated suggestion answers with the id that it was given the first time.
        same = (one for one in read(suggested["markdown"]).facts if one.statement == fact.statement.strip())
        fact = next(same, fact)
    id = f"{draft.item}#{fact.id}"
    return Remembered(
        **outcome.as_fields(*warnings),
        id=id,
        replaced=old.statement if old and old.statement != fact.statement.strip() else None,
        related=[Related(id=h.id, kind=h.kind, text=h.text[:LONGEST_RELATED_TEXT], seen=Seen(h.id)) for h in hits],
        seen=[Seen(old.public_id if old else id)] if old or outcome.status == "saved" else [],
    )


def _named(facts: QuerySet[Fact], short_id: str, source: str | None, slug: str | None) -> QuerySet[Fact]:
    if source and slug:
        return facts.filter(public_id=f"{page_id(source, slug)}#{short_id}")
    if source:
        facts = facts.filter(source=clean_name(source))
    return facts.filter(public_id__endswith=f"/{clean_name(slug)}#{short_id}" if slug else f"#{short_id}")
