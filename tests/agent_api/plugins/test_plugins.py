"""The plugins as git and sh see them. `tests/clients` installs them in the real clients."""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from agent_api.hooks.clients import CLIENTS, GEMINI
from agent_api.plugins.files import plugin_files


def run(*command, cwd, stdin="", **environment):
    environment |= {"PATH": os.environ["PATH"], "HOME": str(cwd), "GIT_CEILING_DIRECTORIES": str(cwd.parent)}
    return subprocess.run(command, cwd=cwd, env=environment, input=stdin, capture_output=True, text=True, check=True)


@pytest.mark.parametrize("hook_client", CLIENTS, ids=lambda client: client.slug)
def test_git_clones_each_plugin_and_only_one_form_sends_prompts(live, tmp_path, hook_client):
    events = {}
    for suffix, depth in (("", ["--depth=1"]), ("-with-prompts", [])):
        folder = tmp_path / f"clone{suffix}"
        run("git", "clone", *depth, f"{live.url}/plugins/{hook_client.slug}{suffix}.git", folder, cwd=tmp_path)
        run("git", "pull", cwd=folder)
        events[suffix] = list(json.loads(next(folder.rglob("hooks.json")).read_text())["hooks"])

    assert events == {"": ["SessionStart"], "-with-prompts": ["SessionStart", hook_client.prompt_event]}
    assert f"{live.url}/hooks/{hook_client.slug}" in next(folder.rglob("hook.sh")).read_text()
    assert live.url in next(folder.rglob("SKILL.md")).read_text()


@pytest.mark.parametrize("cloned", [[], ["--depth=1"]], ids=["whole", "shallow"])
@pytest.mark.parametrize("fetched", [[], ["--depth=1"]], ids=["whole", "shallow"])
def test_a_clone_of_a_commit_that_the_site_no_longer_has_can_fetch_the_new_one(live, tmp_path, cloned, fetched):
    folder = tmp_path / "clone"
    run("git", "clone", *cloned, f"{live.url}/plugins/gemini-with-prompts.git", folder, cwd=tmp_path)

    run("git", "fetch", *fetched, f"{live.url}/plugins/gemini.git", "HEAD", cwd=folder)

    assert "BeforeAgent" not in run("git", "show", "FETCH_HEAD:hooks/hooks.json", cwd=folder).stdout


@pytest.mark.parametrize("body", [b"", b"junk", b"0009done\n", b"0032want " + b"0" * 40 + b"\n0000", b"0008want"])
def test_a_malformed_fetch_is_no_server_error(client, body):
    assert client.post("/plugins/codex.git/git-upload-pack", body, "application/octet-stream").status_code in (200, 400)


def test_a_plugin_cannot_be_pushed_to(client):
    assert client.get("/plugins/codex.git/info/refs?service=git-receive-pack").status_code == 400
    assert client.post("/plugins/codex.git/git-receive-pack").status_code == 404


class Recorder(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(b"the reply")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(settings):
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        server.requests, server.status = [], 200
        settings.ONESELF_ORIGIN = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def run_hook(folder, key="osk_key"):
    script = plugin_files(GEMINI, sends_prompts=False)["hooks/hook.sh"]
    return run("sh", "-c", script, cwd=folder, stdin='{"prompt": "$HOME"}', ONESELF_KEY=key).stdout


@pytest.mark.parametrize(
    ("remote", "sent"),
    [
        ("https://ada:hunter2@example.com/ada/engine.git", "https://example.com/ada/engine.git"),
        ("https://ada@work.org:hun@ter2@example.com/engine?token=hunter2", "https://example.com/engine"),
        ("https://ada:hun/ter2@example.com/engine", None),
        ("ada:hunter2@example.com:engine", None),
        ("git@example.com:ada/$(engine).git", "git@example.com:ada/$(engine).git"),
        ("engine\nX-Other: header", "engineX-Other: header"),
        (None, "my folder"),
    ],
)
def test_the_hook_sends_the_event_and_the_project_but_no_password(site, tmp_path, remote, sent):
    folder = tmp_path / "my folder"
    run("git", "init", folder, cwd=tmp_path)
    if remote:
        run("git", "config", "remote.origin.url", remote, cwd=folder)

    assert run_hook(folder) == "the reply"

    ((headers, body),) = site.requests
    assert (headers["OneSelf-Project"], headers["Authorization"]) == (sent, "Bearer osk_key")
    assert body == b'{"prompt": "$HOME"}'


def test_without_a_key_or_after_an_error_the_hook_succeeds_and_prints_nothing(site, tmp_path):
    assert (run_hook(tmp_path, key=""), site.requests) == ("", [])
    site.status = 500
    assert (run_hook(tmp_path), site.requests[0][0]["OneSelf-Project"]) == ("", None)
