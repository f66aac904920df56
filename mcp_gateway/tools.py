"""Operations as MCP tools."""

import json
import logging
from functools import cache
from typing import Any

import mcp_types as types

from accounts.errors import Refusal, Unavailable
from agent_api.invoke import invoke
from agent_api.operation import Operation
from agent_api.table import TOOLS, operation_named
from mcp_gateway.caller import Context, access_of
from mcp_gateway.elicitation import ask_with_form, supports_forms
from mcp_gateway.threads import in_thread

logger = logging.getLogger(__name__)


async def list_tools(context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    access = access_of(context)
    return types.ListToolsResult(tools=[as_tool(tool) for tool in TOOLS.values() if tool.is_listed_for(access)])


async def call_tool(
    context: Context, params: types.CallToolRequestParams
) -> types.CallToolResult | types.InputRequiredResult:
    try:
        operation = operation_named(params.name)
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
def as_tool(operation: Operation) -> types.Tool:
    return types.Tool(
        name=operation.name,
        description=operation.description,
        input_schema=operation.input_schema,
        output_schema=operation.output_schema,
        annotations=types.ToolAnnotations(
            read_only_hint=operation.read_only, destructive_hint=operation.destroys, open_world_hint=False
        ),
    )
