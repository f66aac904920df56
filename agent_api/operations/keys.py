from agent_api.operation import Operation
from grants import keys

OPERATIONS = [
    Operation(
        keys.create_api_key,
        "POST /api-keys",
        "Make a key. It is in this answer and is never shown again.",
        owner_only=True,
        needs_recent_sign_in=True,
        writes=True,
        explains={"allow": "Rules written as SOURCE:LEVEL or SOURCE:LEVEL:TIER. The source * covers the rest."},
    ),
    Operation(keys.list_api_keys, "GET /api-keys", "List the account's keys, newest first.", owner_only=True),
    Operation(
        keys.revoke_api_key,
        "DELETE /api-keys/{id}",
        "End one key for good.",
        owner_only=True,
        writes=True,
        destroys=True,
    ),
]
