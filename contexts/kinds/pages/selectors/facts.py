"""Finding facts: the `recall` operation, and facts by their ids."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.errors import Invalid, NotFound
from contexts import grammar
from contexts.core.access import Access
from contexts.core.arguments import one_page_of, require_text, rows_needed
from contexts.core.names import clean_name
from contexts.core.results import Internal, Listing, Result, Seen
from contexts.core.sql_cache import compiled
from contexts.core.vector import Vector
from contexts.kinds.pages.deduplication import claim_and_slot, subject_of
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.visibility import visible_facts
from contexts.search.ranking import rank

MOST_RANKED = 200


class Recalled(Result):
    id: str
    entity: str
    statement: str
    key: str | None
    confidence: float | None
    valid_until: str | None
    expired: bool
    since: str
    ended: str | None
    always: bool
    project: str | None
    seen: Internal[Seen]


class Facts(Listing):
    facts: list[Recalled]


def recall(
    access: Access,
    *,
    query: str | None = None,
    entity: str | None = None,
    include_expired: bool = False,
    include_past: bool = False,
    project: str | None = None,
    limit: int = 30,
    cursor: str | None = None,
    vector: Vector | None = None,
) -> Facts:
    access = access.in_project(project)
    wanted = {"include_expired": include_expired, "include_past": include_past}
    subject = subject_of(access.owner, entity) if entity else None
    ordered: QuerySet[Fact] | Sequence[Fact]
    if query and query.strip():
        require_text(query, name="query")
        # Most of what ranks first is kept, so the deep search is seldom made.
        for depth in (min(rows_needed(limit=limit, cursor=cursor), MOST_RANKED), MOST_RANKED):
            ids = [hit.id for hit in rank(access, query=query, vector=vector, kinds=["fact"], limit=depth)]
            by_id = facts_with_ids(access, ids, **wanted)
            ordered = [by_id[id] for id in ids if id in by_id and subject in (None, by_id[id].subject)]
            if len(ordered) == len(ids) or len(ids) < depth:
                break
    else:
        facts = visible_facts(access, **wanted).order_by("-stated_at", "pk")
        ordered = facts.filter(subject=subject) if subject else facts
    found, next_cursor = one_page_of(ordered, limit=limit, cursor=cursor)
    return Facts(facts=[_recalled(access, fact) for fact in found], next_cursor=next_cursor)


def facts_with_ids(
    access: Access, ids: list[str], *, include_expired: bool = True, include_past: bool = False
) -> dict[str, Fact]:
    facts = _facts_with_ids(access, ids, include_expired=include_expired, include_past=include_past) if ids else []
    return {fact.public_id: fact for fact in facts}


def facts_like(access: Access, fact: grammar.Fact) -> tuple[list[Fact], list[Fact]]:
    """The current and past facts that have its key, and those that have its statement."""
    claim, slot = claim_and_slot(access.owner, fact)
    return _facts_with(access, slot, field="slot") if slot else [], _facts_with(access, claim, field="claim")


def find_fact(access: Access, id: str, *, source: str | None = None, slug: str | None = None) -> Fact:
    """A current or past fact of any project, by its full id or by the part after `#`."""
    name, _hash_sign, short_id = id.rpartition("#")
    if name:
        source, _slash, slug = name.partition("/")
    facts = visible_facts(access, include_past=True, any_project=True)
    if source and slug:
        facts = facts.filter(public_id=f"{page_id(source, slug)}#{short_id}")
    else:
        facts = facts.filter(source=clean_name(source)) if source else facts
        facts = facts.filter(public_id__endswith=f"/{clean_name(slug)}#{short_id}" if slug else f"#{short_id}")
    matches = list(facts[:2])
    if not matches:
        raise NotFound(_("There is no fact “%(id)s”. recall gives the ids.") % {"id": id[:200]})
    if len(matches) > 1:
        raise Invalid(_("Several pages have a fact “%(id)s”. Give its full id.") % {"id": short_id})
    return matches[0]


@compiled
def _facts_with(access: Access, value: str, *, field: str) -> QuerySet[Fact]:
    return visible_facts(access, include_past=True).filter(**{field: value}).order_by("pk")


@compiled
def _facts_with_ids(access: Access, ids: list[str], *, include_expired: bool, include_past: bool) -> QuerySet[Fact]:
    return visible_facts(access, include_expired=include_expired, include_past=include_past).filter(public_id__any=ids)


def _recalled(access: Access, fact: Fact) -> Recalled:
    return Recalled(
        id=fact.public_id,
        entity=fact.entity or access.owner.handle,
        statement=fact.statement,
        key=fact.key or None,
        confidence=fact.confidence,
        valid_until=fact.valid_until or None,
        expired=fact.is_expired,
        since=fact.since,
        ended=fact.ended or None,
        always=fact.always,
        project=fact.project or None,
        seen=Seen(fact.public_id),
    )
