import re

import pytest
from django.urls import reverse

from tests.agents import agent_for
from tests.support.browser import check_page

pytestmark = pytest.mark.usefixtures("no_model")


def test_all_that_is_removed_can_be_found_and_erased(page, owner, me):
    agent = agent_for(owner, "*:write")
    agent.remember(statement="Lives at 4 Elm Road", key="home")
    home = agent.remember(statement="Lives in Porto", key="home")["id"]
    me.forget(id=agent.remember(statement="Keeps a ferret")["id"])
    note = agent.capture_fragment(content="Book the clinic", type="todo")["id"]
    url = agent_for(owner, "*:suggest").remember(statement="Smokes")["approval_url"]
    page.goto(reverse("changes:undo", args=[agent.access.actor.pk]))
    check_page(page)

    for id in (home, "profile/facts", note, re.search(r"sug_\w+", url)[0]):
        page.goto(f"/app/erase/?id={id.replace('#', '%23')}")
        check_page(page)
    page.goto("/app/pages/trash/")
    page.get_by_role("link", name="removed but not yet erased").click()
    check_page(page)
    page.get_by_role("listitem").filter(has_text="Keeps a ferret").get_by_role("link").click()
    page.get_by_role("button", name="Erase for good").click()
    page.wait_for_url("**/profile/facts/")
    page.goto(reverse("erase_list"))
    assert "ferret" not in page.content()
