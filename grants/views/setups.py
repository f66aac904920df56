"""How to add OneSelf to each client, as its makers publish it."""

import base64
import json
import shlex
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from django.utils.translation import gettext as _

from accounts.addresses import absolute


@dataclass(frozen=True)
class Setup:
    slug: str
    name: str
    how: str
    snippet: str = ""
    install_link: str = ""
    # It calls from its maker's servers, which cannot reach a loopback address.
    hosted: bool = False


def oauth_setups(url: str) -> list[Setup]:
    claude = "https://claude.ai/customize/connectors?modal=add-custom-connector&connectorName=OneSelf&connectorUrl="
    cursor = base64.b64encode(_compact({"url": url}).encode()).decode()
    return [
        Setup(
            "claude",
            "Claude",
            _("Open the link, or add a custom connector with this address in Claude’s settings."),
            url,
            claude + quote(url, safe=""),
            hosted=True,
        ),
        Setup(
            "chatgpt",
            "ChatGPT",
            _("Turn on developer mode in ChatGPT’s settings, add a connector with this address, and choose OAuth."),
            url,
            hosted=True,
        ),
        Setup(
            "claude-code",
            "Claude Code",
            _("Run this, then type /mcp in Claude Code to sign in."),
            _add_command("claude", url),
        ),
        Setup(
            "cursor",
            "Cursor",
            _("Open the link, or add this to mcp.json."),
            _pretty({"mcpServers": {"oneself": {"url": url}}}),
            f"cursor://anysphere.cursor-deeplink/mcp/install?name=oneself&config={quote(cursor, safe='')}",
        ),
        Setup(
            "vscode",
            "VS Code",
            _("Open the link, or add this to mcp.json."),
            _pretty({"servers": {"oneself": {"type": "http", "url": url}}}),
            "vscode:mcp/install?" + quote(_compact({"name": "oneself", "type": "http", "url": url}), safe=""),
        ),
        Setup(
            "codex",
            "Codex CLI",
            _("Run this in a terminal."),
            f"codex mcp add oneself --url {shlex.quote(url)}\ncodex mcp login oneself",
        ),
        Setup("gemini", "Gemini CLI", _("Run this in a terminal."), _add_command("gemini", url)),
        Setup(
            "stdio",
            _("Other MCP clients"),
            _("Give it the address above. If it can only run a local command, use this bridge."),
            _pretty({"mcpServers": {"oneself": {"command": "npx", "args": ["-y", "mcp-remote", url]}}}),
        ),
        Setup(
            "skill",
            _("Agents without MCP"),
            _("Install the skill and ask the agent to connect to OneSelf. It will show you a code to approve."),
            f"npx skills add {shlex.quote(absolute(''))}",
        ),
    ]


def key_setups(url: str, key: str) -> list[Setup]:
    server = {"url": url, "headers": {"Authorization": f"Bearer {key}"}}
    header = f'--header "Authorization: Bearer {key}"'
    run, add = _("Run this in a terminal."), _("Add this to mcp.json.")
    codex = f"codex mcp add oneself --url {shlex.quote(url)} --bearer-token-env-var ONESELF_KEY"
    return [
        Setup("claude-code", "Claude Code", run, f"{_add_command('claude', url)} {header}"),
        Setup("cursor", "Cursor", add, _pretty({"mcpServers": {"oneself": server}})),
        Setup("vscode", "VS Code", add, _pretty({"servers": {"oneself": {"type": "http", **server}}})),
        Setup("codex", "Codex CLI", run, f"export ONESELF_KEY={key}\n{codex}"),
        Setup("gemini", "Gemini CLI", run, f"{_add_command('gemini', url)} {header}"),
        Setup("curl", "curl", run, f"curl {header} {shlex.quote(absolute('/pcp/v1/who-am-i'))}"),
    ]


def _add_command(program: str, url: str) -> str:
    return f"{program} mcp add --scope user --transport http oneself {shlex.quote(url)}"


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _pretty(value: Any) -> str:
    return json.dumps(value, indent=2)
