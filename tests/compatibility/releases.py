"""Where each release's frozen files are, and how to ask a version for the same things today."""

import json
from pathlib import Path

from agent_api.discovery.document import requirement_of
from agent_api.openapi import openapi_document
from agent_api.table import TOOLS
from mcp_gateway.tools import as_tool

FROZEN = Path(__file__).with_name("frozen")
RELEASES = sorted(FROZEN.glob("*/"), key=lambda folder: [int(part) for part in folder.name.split(".")])


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def current_openapi():
    return openapi_document(server="https://oneself.example.com")


def current_tools():
    return {
        name: as_tool(tool).model_dump(by_alias=True, exclude_none=True) | {"needs": requirement_of(tool)}
        for name, tool in TOOLS.items()
    }
