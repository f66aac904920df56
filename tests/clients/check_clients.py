"""The real clients, set up with the commands that the site shows. Only `.ci/checks/clients.sh` runs this.

Each test asserts on what the model was sent, because a client exits with 0 even when a hook blocked the prompt.
"""

import json
from pathlib import Path

import pytest
from django.test import Client, override_settings

from accounts.tenancy import owner_scope
from grants.models import Receipt
from tests.agents import as_owner
from tests.cast import make_user
from tests.clients.mock_model import mock_model, offered_tools
from tests.clients.real_clients import ClaudeCode, Codex, Gemini, OpenCode
from tests.node import install_node

WITH_HOOKS = [ClaudeCode, Codex, Gemini]


@pytest.fixture(scope="module")
def person(live, django_db_blocker):
    with django_db_blocker.unblock():
        owner = make_user("ada")
        me = as_owner(owner)
        me.remember(statement="Name is Ada Lovelace", key="name")
        me.remember(statement="Severely allergic to walnuts")
        me.remember(statement="Takes lithium", source="health")
        me.remember(statement="Releases from the branch trunk", project="git@git.example.com:ada/engine.git")
        me.remember(statement="Releases with Gradle", project="another project")
        yield owner


@pytest.fixture(scope="module")
def clients(person, live, tmp_path_factory):
    """Each by its class, installed when a test first asks for it."""
    node = install_node(Path(__file__).with_name("package.json"), build=["@anthropic-ai/claude-code", "opencode-ai"])

    class Installed(dict):
        def __missing__(self, kind):
            client = kind(node=node, home=tmp_path_factory.mktemp(kind.slug), model=model, site=live.url)
            client.install(commands_for(kind.slug, person, live))
            return self.setdefault(kind, client)

    with mock_model() as model:
        yield Installed()


def commands_for(slug, owner, live):
    """What the person copies, after making a key with the Assistant preset."""
    browser = Client()
    browser.force_login(owner)
    url = f"/app/connections/new-key/?client={slug}&prompts=on"
    with override_settings(ONESELF_ORIGIN=live.url):
        form = {"label": slug, "preset": "assistant", "once": browser.get(url).context["once"]}
        shown = browser.post(url, form).context
    setups = [shown["plugin"]] if "plugin" in shown else shown["setups"]
    return next(setup.snippet for setup in setups if setup.slug == slug)


@pytest.mark.parametrize("kind", WITH_HOOKS)
def test_the_models_first_request_knows_the_person_and_the_project(clients, person, db, kind):
    first = json.dumps(clients[kind].prompt("Hello")[0])

    for known in ("Ada Lovelace", "allergic to walnuts", "branch trunk", "git.example.com/ada/engine"):
        assert known in first
    for withheld in ("lithium", "Gradle", "osk_"):
        assert withheld not in first
    with owner_scope(person.pk):
        receipts = Receipt.objects.filter(actor__label=kind.slug)
        assert {"who_am_i", "relevant_facts"} <= set(receipts.values_list("operation", flat=True))


@pytest.mark.parametrize("kind", WITH_HOOKS)
def test_with_oneself_stopped_the_prompt_goes_through(clients, kind):
    first = json.dumps(clients[kind].prompt("Is anybody there?", site_is_up=False)[0])

    assert ("Is anybody there?" in first, "Ada Lovelace" in first) == (True, False)


@pytest.mark.parametrize(
    ("writer", "reader", "fact"),
    [
        (ClaudeCode, Codex, "Keeps bees"),
        (Codex, Gemini, "Plays the cello"),
        (Gemini, ClaudeCode, "Grows tomatoes"),
        (OpenCode, ClaudeCode, "Rides a tandem"),
    ],
)
def test_what_one_client_remembers_another_knows(clients, writer, reader, fact):
    called, answered = clients[writer].prompt("Remember this", remember=fact)

    assert fact not in json.dumps(called)
    assert "saved" in json.dumps(answered)
    assert any(tool["name"].endswith(("who_am_i", "ask_person")) for tool in offered_tools(called))
    assert fact in json.dumps(clients[reader].prompt("Hello")[0])
