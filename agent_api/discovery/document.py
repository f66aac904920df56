"""The discovery document, `/.well-known/pcp`."""

from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.urls import reverse

from accounts.addresses import absolute
from agent_api import API_ROOT, API_VERSION
from agent_api.discovery.skillset import MAIN_FILE, SKILLS_PATH
from agent_api.http import with_handle
from agent_api.operation import Operation
from agent_api.table import OPERATIONS, PUBLIC_OPERATIONS
from grants.keys import PREFIX
from grants.oauth.metadata import RESOURCE_METADATA, SERVER_METADATA, server_metadata

# Each is the setting ONESELF_<NAME>.
LIMITS = (
    *("page_bytes", "frontmatter_bytes", "frontmatter_depth", "text_bytes", "batch_pages", "request_bytes"),
    *("file_bytes", "site_bytes", "site_files", "site_unpacked_bytes"),
    *("import_bytes", "import_unpacked_bytes", "import_entries"),
    *("account_bytes", "account_passages", "open_suggestions", "calls_per_minute", "public_calls_per_minute"),
    *("versions_kept", "restore_days", "oauth_access_seconds", "oauth_replay_seconds"),
)


def discovery_document(handle: str | None) -> dict[str, Any]:
    """It reads no account, so it is the same whether or not anyone has the handle."""
    public = absolute(f"/u/{quote(handle, safe='') if handle else '{handle}'}{API_ROOT}/public")
    return {
        "protocol": "pcp",
        "version": API_VERSION,
        "name": "OneSelf",
        "api_base": absolute(with_handle(handle, API_ROOT)),
        "mcp": absolute(with_handle(handle, "/mcp")),
        "openapi": absolute(with_handle(handle, "/openapi.json")),
        "reference": absolute(reverse("discovery:reference")),
        "skill": absolute(f"{SKILLS_PATH}/oneself/{MAIN_FILE}"),
        "skills_index": absolute(f"{SKILLS_PATH}/index.json"),
        "auth": {
            "headers": ["Authorization: Bearer <key or token>", "Authorization: ApiKey <key>", "X-Api-Key: <key>"],
            "key_prefix": PREFIX,
        },
        "oauth": {
            "authorization_server_metadata": absolute(SERVER_METADATA),
            "protected_resource_metadata": absolute(RESOURCE_METADATA + with_handle(handle, "/mcp")),
            **server_metadata(),
        },
        "public_endpoints": [
            {"method": route.method, "url": public + route.path}
            for operation in PUBLIC_OPERATIONS
            for route in operation.routes
        ],
        "limits": {name: getattr(settings, f"ONESELF_{name.upper()}") for name in LIMITS},
        "operations": [_summary(operation) for operation in OPERATIONS.values()],
    }


def requirement_of(operation: Operation) -> str:
    """A level, `site_write` or `owner`."""
    if operation.owner_only:
        return "owner"
    return "site_write" if operation.needs_site_write else operation.needs.slug


def _summary(operation: Operation) -> dict[str, str]:
    route = operation.routes[0]
    return {"name": operation.name, "method": route.method, "path": route.path, "needs": requirement_of(operation)}
