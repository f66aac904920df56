"""Operations as MCP tools."""

import json
import logging
from functools import cache
from typing import Any

import mcp_types as types
from mcp.shared.exceptions import MCPError

from accounts.errors import NotFound, Refusal, Unavailable
from agent_api.invoke import invoke
from agent_api.operation import Operation
from agent_api.schemas import or_error
from agent_api.table import TOOLS, operation_named
from contexts.core.access import Access
from mcp_gateway.caller import Context, access_of
from mcp_gateway.elicitation import ask_with_form, supports_forms
from mcp_gateway.threads import in_thread

logger = logging.getLogger(__name__)

# Further names under which a tool is listed. Gemini CLI hides any tool named `ask_user` when it runs headless.
ALIASES = {"ask_person": "ask_user"}

# Claude Code otherwise hides a tool until the model searches for it.
_ALWAYS_LOADED = ("who_am_i", "remember")


async def list_tools(context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    return types.ListToolsResult(tools=tools_for(access_of(context)))


def tools_for(access: Access) -> list[types.Tool]:
    names = [name for name in [*TOOLS, *ALIASES] if TOOLS[ALIASES.get(name, name)].is_listed_for(access)]
    return [_listed_tool(name, in_full=access.all_tools) for name in names]


async def call_tool(
    context: Context, params: types.CallToolRequestParams
) -> types.CallToolResult | types.InputRequiredResult:
    try:
        operation = operation_named(ALIASES.get(params.name, params.name))
    except NotFound as refusal:
        raise MCPError(types.INVALID_PARAMS, refusal.message, refusal.as_json()) from None
    try:
        if operation.name == "ask_user" and supports_forms(context):
            answer = await in_thread(ask_with_form, access_of(context), params)
            return tool_result(answer) if isinstance(answer, dict) else answer
        return tool_result(await in_thread(invoke, access_of(context), operation, params.arguments or {}))
    except Refusal as refusal:
        return tool_result(refusal.as_json(), is_error=True)
    except Exception:
        # The SDK would pass the exception's own text to the client, and that can quote a row.
        logger.exception("The tool %s failed.", params.name)
        return tool_result(Unavailable("The server failed on this call. Try again later.").as_json(), is_error=True)


def input_schema_of(name: str) -> dict[str, Any] | None:
    return TOOLS[name].input_schema if name in TOOLS else None


def tool_result(answer: dict[str, Any], *, is_error: bool = False) -> types.CallToolResult:
    text = types.TextContent(text=json.dumps(answer, ensure_ascii=False, separators=(",", ":")))
    return types.CallToolResult(content=[text], structured_content=answer, is_error=is_error)


@cache
def _listed_tool(name: str, *, in_full: bool) -> types.Tool:
    operation = TOOLS[ALIASES.get(name, name)]
    changes = {
        "name": name,
        "input_schema": operation.input_schema if in_full else operation.short_input_schema,
        "output_schema": or_error(operation.output_schema),
        "meta": {"anthropic/alwaysLoad": True} if name in _ALWAYS_LOADED else None,
    }
    return as_tool(operation).model_copy(update=changes)


def as_tool(operation: Operation) -> types.Tool:
    """Every argument, and the result of a call that succeeds: what a release promises."""
    return types.Tool(
        name=operation.name,
        description=operation.description,
        input_schema=operation.input_schema,
        output_schema=operation.output_schema,
        annotations=types.ToolAnnotations(
            read_only_hint=operation.read_only, destructive_hint=operation.destroys, open_world_hint=False
        ),
    )
