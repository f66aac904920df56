"""The yardstick for load: the MCP SDK alone, with one tool that makes one query. Prints its address."""

import asyncio
import socket
import sys
from typing import Any

import mcp_types as types
import uvicorn
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from psycopg_pool import AsyncConnectionPool

TOOL = types.Tool(name="ask", input_schema={"type": "object"})


async def serve(database_url: str) -> None:
    async def list_tools(_context: Any, _params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[TOOL])

    async def call_tool(_context: Any, _params: Any) -> types.CallToolResult:
        async with pool.connection() as connection:
            rows = await (await connection.execute("SELECT handle FROM accounts_user ORDER BY id LIMIT 1")).fetchall()
        return types.CallToolResult(content=[types.TextContent(text=str(rows))])

    server = Server(
        "bare", on_list_tools=list_tools, on_call_tool=call_tool, get_tool_input_schema=lambda _: TOOL.input_schema
    )
    manager = StreamableHTTPSessionManager(server, stateless=True, json_response=True)
    config = uvicorn.Config(manager.handle_request, interface="asgi3", lifespan="off", log_level="warning")
    with socket.create_server(("127.0.0.1", 0), backlog=2048) as listener:
        async with AsyncConnectionPool(database_url, kwargs={"autocommit": True}, open=False) as pool, manager.run():
            print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
            await uvicorn.Server(config).serve(sockets=[listener])


if __name__ == "__main__":
    # The loop that uvicorn would choose for itself, as it does for OneSelf.
    with asyncio.Runner(loop_factory=uvicorn.Config("").get_loop_factory()) as runner:
        runner.run(serve(sys.argv[1]))
