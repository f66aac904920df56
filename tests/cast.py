"""The people of the tests. Nothing is flushed between tests, so each gets accounts of its own."""

import secrets

from allauth.account.models import EmailAddress
from django.db import transaction

from accounts.models import Actor, User
from accounts.services import open_account
from contexts.core.access import Access, Level, Role, Rule, Tier

PASSWORD = "a long test password"


def make_user(name="ada", **fields):
    handle = f"{name}-{secrets.token_hex(5)}"
    user = User(handle=handle, email=f"{handle}@example.com", **fields)
    user.set_password(PASSWORD)
    with transaction.atomic():
        user.save()
        EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
        open_account(user)
    return user


def rules_of(*allowed):
    """Rules from strings such as `career:read:recruiter` and `*:write`."""
    parts = [[*text.split(":"), "private"] for text in allowed]
    return {part[0]: Rule(Level.named(part[1]), Tier.named(part[2])) for part in parts}


def access_for(owner, *allowed, label="Test agent"):
    """An agent's `Access` with no credential behind it, for calling functions directly."""
    actor = Actor.objects.create(owner=owner, kind=Actor.Kind.GRANT, label=label)
    return Access(owner=owner, role=Role.AGENT, rules=rules_of(*allowed), actor=actor)
