from agent_api.operation import Operation
from contexts.access import Level
from contexts.sources import managing

_ID = {"id": "The source's id, such as career."}

OPERATIONS = [
    Operation(managing.sources_list, "GET /sources", "List the sources in reach, each with what belongs in it."),
    Operation(managing.sources_status, "GET /sources/{id}", "Count what you can see in one source.", explains=_ID),
    Operation(
        managing.sources_add,
        "POST /sources",
        "Add a source. This needs write on every source.",
        needs=Level.WRITE,
        explains=_ID | {"purpose": "One line that says what belongs there."},
    ),
    Operation(
        managing.sources_delete,
        "DELETE /sources/{id}",
        "Move a source and all in it to the trash.",
        owner_only=True,
        writes=True,
        destroys=True,
    ),
    Operation(
        managing.sources_restore,
        "POST /sources/{id}/restore",
        "Bring a source back from the trash.",
        owner_only=True,
        writes=True,
    ),
]
