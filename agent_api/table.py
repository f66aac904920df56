"""The one table of operations. Routes, tools, schemas and the reference are all made from it."""

from importlib import import_module
from importlib.util import find_spec

from accounts.errors import NotFound
from agent_api.operation import Operation

_SUBJECTS = [
    "briefing",
    "search",
    "pages",
    "facts",
    "notes",
    "choices",
    "files",
    "sections",
    "sources",
    "skills",
    "sites",
    "keys",
]

OPERATIONS: dict[str, Operation] = {
    operation.name: operation
    for subject in _SUBJECTS
    if find_spec(f"agent_api.operations.{subject}")
    for operation in import_module(f"agent_api.operations.{subject}").OPERATIONS
}

TOOLS = {name: operation for name, operation in OPERATIONS.items() if not operation.owner_only}


def operation_named(name: str) -> Operation:
    if name not in OPERATIONS:
        raise NotFound(f"There is no operation {name[:80]!a}. tools/list names those that this grant can use.")
    return OPERATIONS[name]
