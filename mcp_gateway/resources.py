"""The notes as MCP resources. They go through `invoke`, so a read leaves a receipt as a tool call does."""

import logging

import mcp_types as types
from mcp.shared.exceptions import MCPError

from accounts.errors import Refusal
from agent_api.invoke import invoke
from agent_api.operation import Operation
from contexts.kinds.notes.selectors import overviews
from mcp_gateway.caller import Context, access_of
from mcp_gateway.threads import in_thread

logger = logging.getLogger(__name__)

# `talk-to-me://` is accepted because prompts written for that project use it.
SCHEMES = ("oneself", "talk-to-me")
MEDIA_TYPE = "text/markdown"

_RESOURCES = {
    "context/now": Operation(
        overviews.context_now, "", "The time in the person's zone, their open goals and todos, and their recent notes."
    ),
    "fragments/all": Operation(
        overviews.fragments_all, "", "The person's newest notes, removed ones marked. It says how to get the rest."
    ),
}


async def list_resources(context: Context, params: types.PaginatedRequestParams | None) -> types.ListResourcesResult:
    return types.ListResourcesResult(
        resources=[
            types.Resource(uri=f"{SCHEMES[0]}://{path}", name=path, description=read.description, mime_type=MEDIA_TYPE)
            for path, read in _RESOURCES.items()
        ]
    )


async def list_templates(
    context: Context, params: types.PaginatedRequestParams | None
) -> types.ListResourceTemplatesResult:
    """There are none, but clients ask every server that has resources."""
    return types.ListResourceTemplatesResult(resource_templates=[])


async def read_resource(context: Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    scheme, _, path = params.uri.partition("://")
    if scheme not in SCHEMES or path not in _RESOURCES:
        message = "There is no such resource. resources/list names them."
        raise MCPError(types.INVALID_PARAMS, message, {"uri": params.uri[:200]})
    try:
        overview = await in_thread(invoke, access_of(context), _RESOURCES[path], {})
    except Refusal as refusal:
        raise MCPError(types.INTERNAL_ERROR, refusal.message, refusal.as_json()) from None
    except Exception:
        # The SDK would pass the exception's own text to the client, and that can quote a row.
        logger.exception("The resource %s failed.", path)
        raise MCPError(types.INTERNAL_ERROR, "The server failed on this call. Try again later.") from None
    text = types.TextResourceContents(uri=params.uri, mime_type=MEDIA_TYPE, text=overview["markdown"])
    return types.ReadResourceResult(contents=[text])
