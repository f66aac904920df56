"""Reading an upload into its plan, with no database."""

import io
from dataclasses import replace

from contexts.features.imports.archive import open_archive
from contexts.features.imports.plan import PlannedFact, PlannedPage, Skipped
from contexts.features.imports.readers.registry import Reading
from tests.contexts.features.imports.packing import zipped


def plan(data, name="upload.zip"):
    data = zipped(data) if isinstance(data, dict) else data.encode() if isinstance(data, str) else data
    with open_archive(io.BytesIO(data), name=name) as archive:
        return list(Reading(archive).items())


def only(kind, items):
    return [item for item in items if isinstance(item, kind)]


def titles(kind, items):
    return [item.title for item in only(kind, items)]


def pages(items):
    return {f"{page.source}/{page.slug}": page for page in only(PlannedPage, items)}


def reasons(items):
    return "\n".join(f"{item.origin}: {item.reason}" for item in only(Skipped, items))


def content(items):
    return [replace(item, origin="") for item in items]


def chat(*messages, **fields):
    return {"create_time": 1, **fields, "mapping": {str(n): {"message": m} for n, m in enumerate(messages)}}


def bio(text):
    return {"author": {"role": "assistant"}, "recipient": "bio", "content": {"parts": [text]}}


def facts(items, *, ticked=True):
    return [fact for fact in only(PlannedFact, items) if fact.is_ticked is ticked]


def read_pasted(text):
    return plan(text, name="pasted.txt")
