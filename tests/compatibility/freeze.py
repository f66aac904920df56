"""Freezes this version. `scripts/freeze` runs it alone, so that the database holds only the demo account."""

import json
import shutil
import tomllib

from django.conf import global_settings
from django.core.management import call_command

from accounts.models import User
from oneself_site.backups.create import take_backup
from tests.agents import Agent, grant_key
from tests.compatibility.releases import FROZEN, current_openapi, current_tools
from tests.support.services import CHECKOUT

# These follow the site's address or today's date, and say nothing of what was stored.
PASSING = {"url", "answer_url", "expired", "similarity", "semantic", "next_cursor"}


def readings(agent):
    """Calls that between them read the whole account."""
    yield "list_pages", {}
    yield "recall", {"include_expired": True}
    yield "recall", {"include_expired": True, "include_past": True, "project": "example.com/ada/studio", "limit": 100}
    yield "get_timeline", {}
    yield "search_notes", {}
    yield "file_list", {}
    for page in agent.list_pages()["pages"]:
        where = {"source": page["source"], "slug": page["slug"]}
        yield "get_page", where
        yield "get_links", where
    for choice in agent.recall_preferences(query="studio website")["preferences"]:
        yield "fetch", {"id": choice["id"]}


def lasting(answer):
    if isinstance(answer, dict):
        return {name: lasting(value) for name, value in answer.items() if name not in PASSING}
    return [lasting(item) for item in answer] if isinstance(answer, list) else answer


def write(path, value):
    path.write_text(json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


def test_freeze(db, model, run_jobs, settings, capsys, tmp_path):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    call_command("demo")
    password = capsys.readouterr().out.split()[-1]
    owner = User.objects.get()
    grant, key = grant_key(owner, "*:write", label="Frozen key")
    run_jobs(owner)
    me = Agent(grant.access)
    calls = [
        {"name": name, "arguments": given, "answer": lasting(me.call(name, given))} for name, given in readings(me)
    ]
    assert [call for call in calls if "error" in call["answer"]] == []
    facts = {"source": "profile", "slug": "facts"}
    versions = [me.get_versions(**facts, hash=each["hash"]) for each in me.get_versions(**facts)["versions"]]

    account = {"handle": owner.handle, "password": password, "key": key, "calls": calls}
    account["versions"] = [facts | {"markdown": version["markdown"]} for version in versions]
    draft = tmp_path / "draft"
    draft.mkdir()
    write(draft / "account.json", account)
    write(draft / "openapi.json", current_openapi())
    write(draft / "tools.json", current_tools())
    call_command("export", owner.handle, draft / "export.zip")
    take_backup(draft / "backup.zip")
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    shutil.copytree(draft, FROZEN / version, dirs_exist_ok=True, copy_function=shutil.copyfile)
