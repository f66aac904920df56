import asyncio
import re

import pytest
from mcp.shared.exceptions import MCPError

from accounts.tenancy import owner_scope
from contexts.kinds.notes.selectors import overviews
from grants.models import Receipt
from tests.agents import as_owner, grant_key, mcp_client
from tests.cast import make_user

pytestmark = pytest.mark.usefixtures("no_model")


def with_client(live, owner, use, **options):
    key = grant_key(owner, "notes:read")[1]

    async def run():
        async with mcp_client(f"{live.url}/mcp", key, **options) as client:
            return await use(client)

    return asyncio.run(run())


@pytest.mark.parametrize(("scheme", "mode"), [("oneself", "auto"), ("talk-to-me", "legacy")])
def test_resources_show_what_is_in_sight_and_leave_receipts(live, db, scheme, mode):
    owner = make_user(time_zone="Asia/Shanghai")
    me = as_owner(owner)
    goal, todo, dropped = (
        me.capture_fragment(content=content, type=sort)["id"]
        for content, sort in [("学日语", "flag"), ("Buy milk", "todo"), ("Join a gym", "flag")]
    )
    me.remove_fragment(id=dropped, reason="too tiring")
    me.capture_fragment(content="See the doctor", type="todo", source="health")

    async def read(client):
        listed = [resource.uri for resource in (await client.list_resources()).resources]
        assert listed == ["oneself://context/now", "oneself://fragments/all"]
        with pytest.raises(MCPError, match="no such resource"):
            await client.read_resource(f"{scheme}://context/then")
        return [(await client.read_resource(uri.replace("oneself", scheme))).contents[0].text for uri in listed]

    now, everything = with_client(live, owner, read, mode=mode)

    assert "in Asia/Shanghai (UTC+0800)" in now
    assert re.search(r'## Open goals\n.*"学日语".*\n\n## Open todos\n.*"Buy milk"', now)
    assert "gym" not in now
    assert re.search(r'"Join a gym".* REMOVED, dropped on .*"too tiring"', everything)
    assert "doctor" not in now + everything
    with owner_scope(owner.pk):
        receipts = {receipt.operation: set(receipt.items) for receipt in Receipt.objects.all()}
    assert receipts == {"context_now": {goal, todo}, "fragments_all": {goal, todo, dropped}}


def test_all_notes_are_bounded_and_say_how_to_get_the_rest(me):
    ids = [me.capture_fragment(content=f"{number} {'字' * 500}", type="idea")["id"] for number in range(10)]

    with owner_scope(me.access.owner.pk):
        text = overviews.fragments_all(me.access).markdown

    assert len(text.encode()) < 10_000
    rest = me.search_notes(cursor=re.search(r'search_notes with cursor "(\d+)"', text)[1])["notes"]
    assert re.findall(r"frag_\w+", text) + [note["id"] for note in rest] == ids[::-1]


def test_the_companion_prompt(live, owner):
    async def get(client):
        (prompt,) = (await client.list_prompts()).prompts
        with pytest.raises(MCPError, match="no such prompt"):
            await client.get_prompt("another")
        return prompt.name, (await client.get_prompt(prompt.name)).messages[0].content.text

    name, text = with_client(live, owner, get)

    assert name == "thoughtful_companion"
    assert all(f"\n{heading}\n" in text for heading in ("Exact words", "Exact dates", "Removal", "Echoes"))
