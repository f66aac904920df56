"""Prepares an instance from outside: `model` fetches the model, and `owners N` prints N new owners as JSON."""

import json
import secrets
import sys
from typing import Any

import django


def enrol() -> dict[str, Any]:
    from django.db import transaction

    from accounts.models import User
    from accounts.services import open_account
    from accounts.tenancy import owner_scope
    from contexts.core.access import Access
    from grants.keys import create_api_key

    handle = f"bench-{secrets.token_hex(5)}"
    with transaction.atomic():
        user = User.objects.create(handle=handle, email=f"{handle}@example.com")
        open_account(user)
    with owner_scope(user.pk):
        made = create_api_key(
            Access.of_owner(user), label="Benchmark", allow=["*:publish"], all_tools=True, file_sensitive=True
        )
        reader = create_api_key(Access.of_owner(user), label="Reader", allow=["profile:read", "career:read"])
    return {"id": user.pk, "handle": handle, "key": made.key, "reader_key": reader.key}


def fetch_model() -> None:
    from contexts.search.embedding import current_encoder
    from contexts.search.probes import cached_or_fitted

    if encoder := current_encoder():
        encoder.prepare()
        cached_or_fitted(encoder)


if __name__ == "__main__":
    django.setup()
    if sys.argv[1] == "model":
        fetch_model()
    else:
        print(json.dumps([enrol() for _ in range(int(sys.argv[2]))]))
