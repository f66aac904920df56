"""The one table of operations. Routes, tools, schemas and the reference are all made from it."""

from accounts.errors import NotFound
from agent_api.operation import Operation
from agent_api.operations import (
    briefing,
    choices,
    facts,
    files,
    keys,
    notes,
    pages,
    search,
    sections,
    sites,
    skills,
    sources,
)

# In the order in which agents meet them, in `tools/list` and in the reference.
_SUBJECTS = [briefing, search, pages, facts, notes, choices, files, sections, sources, sites, skills, keys]

OPERATIONS: dict[str, Operation] = {
    operation.name: operation for subject in _SUBJECTS for operation in subject.OPERATIONS
}

TOOLS = {name: operation for name, operation in OPERATIONS.items() if not operation.owner_only}

# Anyone may call these on a public profile, with no credential.
PUBLIC_OPERATIONS = [OPERATIONS[name] for name in ("sources_list", "list_pages", "get_page", "search")]


def operation_named(name: str) -> Operation:
    if name not in OPERATIONS:
        raise NotFound(f"There is no operation {name[:80]!a}. tools/list names those that this grant can use.")
    return OPERATIONS[name]
