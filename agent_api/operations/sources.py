from agent_api.operation import Operation
from contexts.core.access import Level
from contexts.features.sources.selectors import sources_list, sources_status
from contexts.features.sources.services import sources_add, sources_delete, sources_restore

_ID = {"id": "The source's id, such as career."}

OPERATIONS = [
    Operation(sources_list, "GET /sources", "List the sources in reach, each with what belongs in it."),
    Operation(sources_status, "GET /sources/{id}", "Count what you can see in one source.", explains=_ID),
    Operation(
        sources_add,
        "POST /sources",
        "Add a source. This needs write on every source.",
        needs=Level.WRITE,
        explains=_ID | {"purpose": "One line that says what belongs there."},
    ),
    Operation(
        sources_delete,
        "DELETE /sources/{id}",
        "Move a source and all in it to the trash.",
        owner_only=True,
        writes=True,
        destroys=True,
    ),
    Operation(
        sources_restore,
        "POST /sources/{id}/restore",
        "Bring a source back from the trash.",
        owner_only=True,
        writes=True,
    ),
]
