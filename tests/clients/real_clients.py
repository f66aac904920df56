"""The four real clients. Each runs offline, with a new home folder and none of this process's environment."""

import json
import os
import subprocess
from urllib.parse import urlsplit

from tests.clients.offline import run_offline

REMOTE = "https://ada:hunter2@git.example.com/Ada/Engine.git"


class RealClient:
    slug = prompt_command = ""

    def __init__(self, *, node, home, model, site):
        self.home, self.model, self.site_port = home, model, urlsplit(site).port
        self.project = home / "project"
        self.project.mkdir(parents=True)
        path = os.pathsep.join([str(node.folder / "node_modules/.bin"), str(node.binaries), os.defpath])
        self.environment = {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8", "DO_NOT_TRACK": "1"}
        self.use_mock_model()
        self.shell(f"git init --quiet && git remote add origin {REMOTE}")

    def shell(self, commands, *arguments, site_is_up=True):
        ports = [self.model.server_port, *[self.site_port] * site_is_up]
        options = {"cwd": self.project, "env": self.environment, "stdin": subprocess.DEVNULL, "text": True}
        done = run_offline(["sh", "-c", commands, "sh", *arguments], ports=ports, capture_output=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def install(self, commands):
        self.shell(commands)

    def prompt(self, text, *, remember=None, site_is_up=True):
        """Holds one conversation, and gives the requests that the model got."""
        self.model.requests, self.model.statement = [], remember
        self.shell(f'{self.prompt_command} "$1"', text, site_is_up=site_is_up)
        return self.model.requests

    def write(self, path, text):
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        with (self.home / path).open("a") as file:
            file.write(text)


class ClaudeCode(RealClient):
    slug = "claude-code"
    prompt_command = "claude --allowedTools=mcp__plugin_oneself_oneself -p"

    def use_mock_model(self):
        self.environment |= {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }


class Codex(RealClient):
    slug = "codex"
    prompt_command = "codex exec"

    def use_mock_model(self):
        provider = f'name = "mock"\nbase_url = "{self.model.url}/v1"\nwire_api = "responses"\n'
        self.write(".codex/config.toml", f'model = "mock"\nmodel_provider = "mock"\n[model_providers.mock]\n{provider}')

    def install(self, commands):
        super().install(commands)
        for hook in self._hooks():
            # What Codex records when the person trusts a hook.
            first, second = hook["currentHash"].split("/")
            trust = f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{first}"\ntrusted_content_hash = "{second}"\n'
            self.write(".codex/config.toml", f"\n{trust}")

    def _hooks(self):
        calls = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "check", "version": "1"}}},
            {"id": 2, "method": "hooks/list", "params": {}},
        ]
        # The server ends when its input does, so the input is held open until the answer has been read.
        script = """mkfifo ../answered
            { printf '%s\\n' "$@"; cat ../answered; } | codex app-server | { grep -m1 '^{"id":2'; : >../answered; }"""
        return json.loads(self.shell(script, *map(json.dumps, calls)))["result"]["data"][0]["hooks"]


class Gemini(RealClient):
    slug = "gemini"
    # Headless, it offers the model only the tools that need no approval.
    prompt_command = "gemini -m gemini-2.5-flash --allowed-tools=mcp_oneself_remember,mcp_oneself_ask_person -p"

    def use_mock_model(self):
        self.environment |= {
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.write(".gemini/settings.json", json.dumps(settings))


class OpenCode(RealClient):
    slug = "opencode"
    prompt_command = "opencode run --model anthropic/mock"

    def use_mock_model(self):
        provider = {"options": {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"}, "models": {"mock": {}}}
        self.environment |= {
            "OPENCODE_CONFIG_CONTENT": json.dumps({"provider": {"anthropic": provider}}),
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "npm_config_offline": "true",
        }
