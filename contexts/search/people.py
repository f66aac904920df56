"""From "my sister" or 我老婆 in a query to her name, by way of the fact that says who she is."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from contexts.core.access import Access
from contexts.search.analysis import is_lone_character, terms
from contexts.search.attributes import HAS_ENTITY, PAST
from contexts.search.relations import CAN_END, relation_of, relation_words, relations_meant, words_for
from contexts.search.scan import Mask, Scan, read_passages, read_postings

# Someone is usually introduced when first mentioned, so the oldest facts are the ones read.
MOST_FACTS_READ = 60
# Some assistants call the owner by name. That name is then in at least this share of the owner's own facts.
OWN_NAME_SHARE = 0.3
FEWEST_OWN_FACTS = 10

_ENTITY = re.compile(r"([^:：]{1,60}): ")
_NAME = r"(?P<name>[A-ZÀ-Þ][^\W\d]+(?: [A-ZÀ-Þ][^\W\d]+)?)"
# What stands between a name and the relation after it: "Ana is my younger sister", "阿兰是我的亲妹妹".
_IS_MY = r"(?:(?:[,:]| is| was| \()\s?(?:[Ii]s )?(?:[\w'’]+ ){0,4}|(?:: |，)?是?(?:我|他|她|用户)家?的?\w{0,2}|: |是)"
# The same with a pronoun, later in the fact: "…and he is now her husband", "……，他现在是我丈夫".
_HE_IS_MY = re.compile(r"\b(?:s?he|who) is (?:now )?(?:my|his|her|their) $|[他她](?:现在)?是(?:我|他|她|用户)的?$")
_FOLLOWED_BY_NAME = re.compile(
    rf"(?:['’]s name)?[,:]?(?: is| are)?(?: called| named)? \(?{_NAME}"
    r"|(?:的名字)?[，：]?(?:名?叫做?|是)(?P<chinese>\w{2,3})(?!\w)"
)
_PRECEDED_BY_NAME = re.compile(
    rf"{_NAME} is (?:my|his|her|their|the user['’]s) (?:\w+ )?$|^(?P<chinese>\w{{2,3}})是我的?$"
)
# "Tom's sister" and "小王的妹妹" are not the owner's.
_SOMEONE_ELSES = re.compile(
    r"(?P<english>\w+)(?<![Uu]ser)(?<![Oo]wner)['’]s (?:\w+ )?$"
    r"|(?P<chinese>\w{0,2})(?<![我他她户家好铁亲在前新门壁])的$"
)
_SHORT_GAP = re.compile(r"[ -~]{0,28}|[^。；，]{0,16}|[^。；]{0,8}")


def rows_about_people(access: Access, scan: Scan, query: str, *, include_past: bool = False) -> Mask:
    """The rows that name someone whom the query means by a relation."""
    about = np.zeros(len(scan), bool)
    relations = relations_meant(query)
    if not relations or not scan.is_fact.any():
        return about
    facts = _facts_on(access, scan, relations)
    own_names = _own_names(access, scan, list(facts))
    lasting = relations if include_past else relations - CAN_END
    names = [
        _name_terms(name)
        for text, is_past in facts.items()
        for name in names_in(text, lasting if is_past else relations, own_names=own_names)
    ]
    postings = read_postings(access, scan, {term for name in names for term in name})
    for name in filter(None, names):
        about |= np.bincount(np.concatenate([postings[term].rows for term in name]), minlength=len(scan)) == len(name)
    return about


def names_in(fact: str, relations: set[str], *, own_names: Collection[str] = ()) -> Iterator[str]:
    """Those whom a fact introduces as one of these relations of the owner. It may open with `Entity: `."""
    entity = label[1] if (label := _ENTITY.match(fact)) else ""
    for word in relation_words(fact):
        before, after = fact[: word.start()], fact[word.end() :]
        if relation_of(word) not in relations or _possessor(before) not in (None, *own_names):
            continue
        is_the_entity = word.end() <= len(entity)
        if is_the_entity or (entity and _introduces(entity, before, after)):
            yield entity
        if not is_the_entity and (named := _FOLLOWED_BY_NAME.match(after) or _PRECEDED_BY_NAME.search(before)):
            yield named["name"] or named["chinese"]


def _possessor(before: str) -> str | None:
    """Whose relation the word after this text is, if it names anyone."""
    found = _SOMEONE_ELSES.search(before)
    return None if found is None else found["english"] or found["chinese"]


def _own_names(access: Access, scan: Scan, facts: list[str]) -> set[str]:
    """Those possessors in these facts who are the owner, as in "Ada's sister is Noor"."""
    own = scan.is_fact & ~scan.has(HAS_ENTITY)
    possessors = {_possessor(fact[: word.start()]) for fact in facts for word in relation_words(fact)}
    term_of = {name: max(found, key=len) for name in possessors if name and (found := terms(name))}
    postings = read_postings(access, scan, set(term_of.values()))
    least = OWN_NAME_SHARE * max(own.sum(), FEWEST_OWN_FACTS)
    return {name for name, term in term_of.items() if own[postings[term].rows].sum() >= least}


def _introduces(entity: str, before: str, after: str) -> bool:
    """True of "Her sister is Ana" and "Ana is her sister", but not of "Ana visits her sister"."""
    name = entity.split()[0] if entity.strip() else entity
    gap, follows, _rest = after.partition(name)
    if (follows and _SHORT_GAP.fullmatch(gap)) or _HE_IS_MY.search(before):
        return True
    return bool(re.fullmatch(_IS_MY, before.rpartition(entity)[2])) and not re.search(r" (?:of|to|with|for) $", before)


def _facts_on(access: Access, scan: Scan, relations: set[str]) -> dict[str, bool]:
    """The facts that may hold a word for one of the relations, and whether each is past."""
    postings = read_postings(access, scan, {max(terms(word), key=len) for word in words_for(relations)})
    rows = np.unique(np.concatenate([found.rows for found in postings.values()]))
    records = scan.attributes[rows[scan.is_fact[rows]][:MOST_FACTS_READ]]
    passages = read_passages(access, records, None).values()
    past = set(records["passage"][records["flags"] & PAST > 0].tolist())
    current = {passage.text for passage in passages if passage.id not in past}
    return {passage.text: passage.text not in current for passage in passages}


def _name_terms(name: str) -> set[str]:
    found = set(terms(name))
    return {term for term in found if not is_lone_character(term)} or found
