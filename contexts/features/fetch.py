"""The `fetch` operation: one item of any kind, whole or in part."""

from contexts.core.access import Access
from contexts.core.arguments import part_of
from contexts.core.kind import kind_of
from contexts.core.results import Fetched


def fetch(access: Access, *, id: str, offset: int = 0, length: int | None = None) -> Fetched:
    whole = kind_of(id).fetch(access, id)
    text = part_of(whole.text, offset=offset, length=length)
    return whole.model_copy(update={"text": text, "metadata": whole.metadata | {"length": len(whole.text)}})
