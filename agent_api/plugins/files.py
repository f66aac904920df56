"""The files of each client's plugin: its manifests, the hooks, the MCP server and the skill."""

import hashlib
import json
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from accounts.addresses import absolute
from agent_api import API_VERSION
from agent_api.discovery.skillset import skill_named
from agent_api.hooks.clients import CLAUDE_CODE, CODEX, GEMINI, START_EVENT, Client

# Text by path.
Files = dict[str, str]

NAME = "oneself"
DESCRIPTION = "Every conversation starts knowing you."
KEY_VARIABLE = "ONESELF_KEY"
# Longer than curl's own limit in the script.
TIMEOUT_SECONDS = 5

_SCRIPT = Path(__file__).with_name("hook.sh")


def plugin_files(client: Client, *, sends_prompts: bool) -> Files:
    """Without `sends_prompts`, the plugin has no prompt hook at all."""
    events = [START_EVENT, client.prompt_event] if sends_prompts else [START_EVENT]
    return _BUILDERS[client.slug](events)


def _claude_code(events: list[str]) -> Files:
    files = _skill() | _hooks(CLAUDE_CODE, events, root="${CLAUDE_PLUGIN_ROOT}", variable="CLAUDE_PLUGIN_OPTION_KEY")
    key = {"type": "string", "title": "Key", "description": _key_help(), "sensitive": True}
    server = {"type": "http", "url": absolute("/mcp"), "headers": {"Authorization": "Bearer ${user_config.key}"}}
    manifest = _manifest(files) | {"userConfig": {"key": key}, "mcpServers": {NAME: server}}
    marketplace = {"name": NAME, "owner": {"name": "OneSelf"}, "plugins": [{"name": NAME, "source": "./"}]}
    return files | {
        ".claude-plugin/plugin.json": _json(manifest),
        ".claude-plugin/marketplace.json": _json(marketplace),
    }


def _codex(events: list[str]) -> Files:
    files = _skill() | _hooks(CODEX, events, root="${PLUGIN_ROOT}")
    server = {"url": absolute("/mcp"), "bearer_token_env_var": KEY_VARIABLE}
    files |= {".codex-plugin/plugin.json": _json(_manifest(files)), ".mcp.json": _json({"mcpServers": {NAME: server}})}
    marketplace = {"name": NAME, "plugins": [{"name": NAME, "source": {"source": "local", "path": f"./{NAME}"}}]}
    return {f"{NAME}/{path}": text for path, text in files.items()} | {
        ".agents/plugins/marketplace.json": _json(marketplace)
    }


def _gemini(events: list[str]) -> Files:
    # Its timeouts are in milliseconds.
    files = _skill() | _hooks(GEMINI, events, root="${extensionPath}", timeout=TIMEOUT_SECONDS * 1000)
    key = {"name": "Key", "description": _key_help(), "envVar": KEY_VARIABLE, "sensitive": True}
    server = {"type": "http", "url": absolute("/mcp"), "headers": {"Authorization": f"Bearer ${{{KEY_VARIABLE}}}"}}
    manifest = _manifest(files) | {"settings": [key], "mcpServers": {NAME: server}}
    return files | {"gemini-extension.json": _json(manifest)}


_BUILDERS: dict[str, Callable[[list[str]], Files]] = {
    CLAUDE_CODE.slug: _claude_code,
    CODEX.slug: _codex,
    GEMINI.slug: _gemini,
}


def _hooks(
    client: Client, events: list[str], *, root: str, variable: str = KEY_VARIABLE, timeout: int = TIMEOUT_SECONDS
) -> Files:
    """`root` is how the client spells the plugin's folder, and `variable` is where it puts the key."""
    script = _SCRIPT.read_text(encoding="utf-8")
    script = script.replace("@URL@", shlex.quote(absolute(client.path))).replace("@KEY@", f"${variable}")
    # A hook that fails can block the prompt, so not even a missing script may fail.
    hook = {"type": "command", "command": f'sh "{root}/hooks/hook.sh" || true', "timeout": timeout}
    hooks = {event: [{"hooks": [hook]}] for event in events}
    return {"hooks/hook.sh": script, "hooks/hooks.json": _json({"hooks": hooks})}


def _skill() -> Files:
    return {f"skills/{NAME}/{path}": text for path, text in skill_named(NAME).files.items()}


def _manifest(files: Files) -> dict[str, Any]:
    # Clients update a plugin only when its version changes, so the version follows the files.
    digest = hashlib.sha256(_json(files).encode()).hexdigest()[:8]
    return {"name": NAME, "version": f"{API_VERSION}.0+{digest}", "description": DESCRIPTION}


def _key_help() -> str:
    return f"A OneSelf key, from {absolute('/app/connect/')}"


def _json(value: Any) -> str:
    return json.dumps(value, indent=2) + "\n"
