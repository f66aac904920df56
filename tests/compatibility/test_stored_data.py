"""What people stored with a release opens whole in this version."""

import hashlib
import io
import json

import httpx2
import psycopg
import pytest
from django.conf import settings
from django.core.management import call_command

from tests.agents import McpAgent, RestAgent, grant_key
from tests.compatibility.breaks import losses
from tests.compatibility.releases import RELEASES, load
from tests.support.operating import oneself

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)

SCHEMA = """
    SELECT attrelid::regclass::text, attname::text, concat_ws(' ', format_type(atttypid, atttypmod), attnotnull)
    FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
    WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND attnum > 0 AND NOT attisdropped
    UNION SELECT tablename, indexname, 'index' FROM pg_indexes WHERE schemaname = 'public'
    UNION SELECT tablename, policyname, qual FROM pg_policies
"""


def assert_whole(account, http, key):
    agent = RestAgent(http, key)
    for call in account["calls"]:
        assert list(losses(call["answer"], agent.call(call["name"], call["arguments"]), call["name"])) == []
    for version in account["versions"]:
        hash = hashlib.sha256(version["markdown"].encode()).hexdigest()
        old = agent.get_versions(source=version["source"], slug=version["slug"], hash=hash)
        assert old["markdown"] == version["markdown"]
    for file in agent.file_list()["files"]:
        original = http.get(f"/media/{file['id']}", headers=agent.headers).content
        assert hashlib.sha256(original).hexdigest() == file["sha256"]
    assert "profile/hangzhou" in [found["id"] for found in McpAgent(http, key).search(query="西湖")["results"]]
    assert agent.remember(statement="Lives in Bergen", key="home")["status"] == "saved"


def schema_at(url):
    with psycopg.connect(url) as database:
        return set(database.execute(SCHEMA))


def test_an_export_imports_whole(release, owner, http):
    call_command("import", owner.handle, release / "export.zip", stdout=io.StringIO())

    # A fact about the owner has their handle as its entity, whichever account it moves to.
    account = (release / "account.json").read_text(encoding="utf-8")
    moved = json.loads(account.replace('"entity":"demo"', f'"entity":"{owner.handle}"'))
    assert_whole(moved, http, grant_key(owner, "*:write")[1])


def test_a_backup_restores_and_migrates_and_its_key_and_password_still_work(release, empty_instance, start_live):
    account = load(release / "account.json")

    restored = oneself("restore", release / "backup.zip", **empty_instance)

    assert restored.returncode == 0, restored.stderr
    drift = schema_at(empty_instance["DATABASE_URL"]) ^ schema_at(settings.ONESELF_DATABASE_URL)
    assert drift == set(), "An upgraded database differs from a new one. Was a released migration edited?"
    production_hashers = {"DJANGO_SETTINGS_MODULE": "oneself_site.settings"}
    with (
        start_live(**empty_instance, **production_hashers, ONESELF_EMBEDDING_MODEL="off") as live,
        httpx2.Client(base_url=live.url, trust_env=False, timeout=60, follow_redirects=True) as http,
    ):
        assert_whole(account, http, account["key"])
        token = http.get("/accounts/login/").cookies["csrftoken"]
        form = {"login": account["handle"], "password": account["password"], "csrfmiddlewaretoken": token}
        assert "Career coach" in http.post("/accounts/login/?next=/app/inbox/", data=form).text
