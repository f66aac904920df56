"""When two facts are about the same entity, say the same thing, or fill the same key."""

import hashlib
import unicodedata

from accounts.models import User
from contexts import grammar
from contexts.core.projects import project_name

# Whoever changes one of these becomes the fact's author. Dating, marking or ending a fact does not.
AUTHORED_FIELDS = ("statement", "entity", "key", "quote", "confidence", "valid_until")

# What agents call the owner when they name an entity anyway.
THE_OWNER = frozenset({"", "i", "me", "myself", "self", "owner", "the owner", "user", "the user", "我", "用户", "本人"})


def subject_of(owner: User, entity: str) -> str:
    name = _plain(entity)
    return _digest("" if name in THE_OWNER or name == owner.handle else name)


def claim_of(subject: str, statement: str, *, project: str = "") -> str:
    return _digest(f"{subject}{project}\n{_plain(statement).rstrip('.。')}")


def slot_of(subject: str, key: str, *, project: str = "") -> str:
    return _digest(f"{subject}{project}\n{_plain(key)}") if key.strip() else ""


def claim_and_slot(owner: User, fact: grammar.Fact) -> tuple[str, str]:
    subject, project = subject_of(owner, fact.entity), project_name(fact.only_in_project)
    return claim_of(subject, fact.statement, project=project), slot_of(subject, fact.key, project=project)


def claim_of_fact(owner: User, fact: grammar.Fact) -> str:
    return claim_and_slot(owner, fact)[0]


def slot_of_fact(owner: User, fact: grammar.Fact) -> str:
    return claim_and_slot(owner, fact)[1]


def authored_digest(fact: grammar.Fact) -> str:
    return _digest(repr([getattr(fact, name) for name in AUTHORED_FIELDS]))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
