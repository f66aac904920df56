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
            _("Run this in a terminal. It opens your browser."),
            f"codex mcp add oneself --url {shlex.quote(url)}",
        ),
        Setup(
            "gemini",
            "Gemini CLI",
            _("Run this, start Gemini CLI in a folder that you trust, then type /mcp auth oneself."),
            _add_command("gemini", url),
        ),
        Setup(
            "opencode",
            "OpenCode",
            _("Run this in a terminal. It opens your browser."),
            f"{_opencode_command(url)} &&\nopencode mcp auth oneself",
        ),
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


def plugin_setups(key: str, *, sends_prompts: bool) -> list[Setup]:
    """The clients that have hooks. Commands are joined by &&, so that none reads the next as its input when pasted."""

    def repository(slug: str) -> str:
        return shlex.quote(absolute(f"/plugins/{slug}{'-with-prompts' if sends_prompts else ''}.git"))

    return [
        Setup(
            "claude-code",
            "Claude Code",
            _("Run this in a terminal, then start a new session."),
            f"claude plugin install oneself --marketplace {repository('claude-code')} --config key={key}",
        ),
        Setup(
            "codex",
            "Codex CLI",
            _("Run this in a terminal, then start Codex and trust the plugin’s hooks when it asks."),
            f"codex plugin marketplace add {repository('codex')} &&\n"
            "codex plugin add oneself@oneself &&\n"
            # Codex has no command that keeps a secret, but it reads this file at every start.
            f"(umask 077; printf '\\nONESELF_KEY=%s\\n' {key} >> \"${{CODEX_HOME:-$HOME/.codex}}/.env\")",
        ),
        Setup(
            "gemini",
            "Gemini CLI",
            _("Run this in a terminal, then start Gemini CLI in a folder that you trust."),
            f"gemini extensions install {repository('gemini')} --consent --skip-settings &&\n"
            f"echo {key} | gemini extensions config oneself ONESELF_KEY",
        ),
    ]


def plugin_setup(slug: str | None, *, sends_prompts: bool, key: str = "YOUR_KEY") -> Setup | None:
    return next((setup for setup in plugin_setups(key, sends_prompts=sends_prompts) if setup.slug == slug), None)


def key_setups(url: str, key: str) -> list[Setup]:
    server = {"url": url, "headers": {"Authorization": f"Bearer {key}"}}
    run, add = _("Run this in a terminal."), _("Add this to mcp.json.")
    who_am_i = shlex.quote(absolute("/pcp/v1/who-am-i"))
    return [
        *plugin_setups(key, sends_prompts=False),
        Setup("opencode", "OpenCode", run, f'{_opencode_command(url)} --header "Authorization=Bearer {key}"'),
        Setup("cursor", "Cursor", add, _pretty({"mcpServers": {"oneself": server}})),
        Setup("vscode", "VS Code", add, _pretty({"servers": {"oneself": {"type": "http", **server}}})),
        Setup("curl", "curl", run, f'curl --header "Authorization: Bearer {key}" {who_am_i}'),
    ]


def _opencode_command(url: str) -> str:
    return f"opencode mcp add oneself --url {shlex.quote(url)}"


def _add_command(program: str, url: str) -> str:
    return f"{program} mcp add --scope user --transport http oneself {shlex.quote(url)}"


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _pretty(value: Any) -> str:
    return json.dumps(value, indent=2)
