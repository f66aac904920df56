"""Runs an operation: checks the grant, validates the arguments, calls the function and writes the receipt."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import InterfaceError, OperationalError

from accounts.errors import Forbidden, Unavailable
from accounts.tenancy import owner_scope
from agent_api.operation import Operation
from agent_api.validation import validate
from contexts.core.access import Access
from contexts.core.results import Result
from contexts.search.embedding import embed_query
from grants.receipts.services import record_receipt

logger = logging.getLogger(__name__)


def invoke(access: Access, operation: Operation, arguments: Mapping[str, Any]) -> dict[str, Any]:
    return run(access, operation, arguments).model_dump(mode="json")


def run(access: Access, operation: Operation, arguments: Mapping[str, Any]) -> Result:
    if not operation.permits(access):
        raise _forbidden(operation)
    given = validate(operation, arguments)
    if operation.embeds:
        # Embed before the transaction opens, so that no lock is held while the model runs.
        text = given[operation.embeds]
        given["vector"] = embed_query(text) if text else None
    with outage_refusals(), owner_scope(access.owner.pk):
        result = operation.function(access, **given)
        record_receipt(access, operation=operation.name, disclosed=result.disclosed())
    return result


@contextmanager
def outage_refusals() -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        raise database_unavailable(error) from error


def database_unavailable(error: Exception) -> Unavailable:
    logger.warning("The database is unavailable: %s", type(error.__cause__).__name__)
    return Unavailable("The database is unavailable for the moment. Send the same call again shortly.")


def _forbidden(operation: Operation) -> Forbidden:
    if operation.owner_only:
        return Forbidden(f"Only the signed-in owner can call {operation.name}. No agent's credential can.")
    needed = "the site_write flag" if operation.needs_site_write else f"“{operation.needs.slug}” on a source"
    return Forbidden(f"{operation.name} needs {needed}. The owner can change that on their Connections page.")
