from dataclasses import replace

import pytest

from contexts.core.projects import project_name
from grants.presets import PRESETS
from tests.agents import Agent, agent_for

pytestmark = pytest.mark.usefixtures("no_model")

SHOP = "git@github.com:Ada/Shop.git"


def statements(agent, **arguments):
    return {fact["statement"] for fact in agent.recall(**arguments)["facts"]}


@pytest.fixture
def coder(owner):
    return Agent(replace(agent_for(owner).access, rules=PRESETS["coding"].rules, **PRESETS["coding"].flags))


@pytest.mark.parametrize(
    "remote",
    [
        SHOP,
        "https://github.com/ada/shop",
        " HTTPS://GitHub.com/Ada/Shop.git/\n",
        "ssh://git@github.com:22/ada/shop.git",
        "git+ssh://git@github.com/ada/shop",
        "https://ada:p@ss/w#rd@github.com/ada/shop.git",
        "https://github.com/ada/shop.git?token=secret",
        "ada:secret@github.com:ada/shop",
        "secret@github.com/ada/shop",
        "github.com:ada/shop.git",
        "github.com/ada/shop",
    ],
)
def test_every_spelling_of_a_remote_is_one_project(remote):
    assert project_name(remote) == "github.com/ada/shop"


@pytest.mark.parametrize("name", ["my shop", "@ada/shop", "毕业论文", "thesis: part 2", "c:/src/shop"])
def test_a_plain_name_only_loses_its_case(name):
    assert project_name(name.upper()) == name


def test_a_projects_facts_and_keys_hold_only_there(owner):
    agent = agent_for(owner, "profile:write")
    agent.remember(statement="Installs with npm", key="installer")
    for project, tool in ((SHOP, "yarn"), ("blog", "bun"), ("https://ada:secret@github.com/ada/shop", "pnpm")):
        assert agent.remember(statement=f"Installs with {tool}", key="installer", project=project)["warnings"] == []
    assert statements(agent) == statements(agent, query="installs") == {"Installs with npm"}
    assert statements(agent, project=SHOP, query="installs") == {"Installs with npm", "Installs with pnpm"}
    assert agent.search(query="pnpm")["results"] == []
    assert "pnpm" not in agent.who_am_i()["markdown"]
    assert len(agent.search(query="pnpm", project=SHOP)["results"]) == 1
    assert "pnpm" in agent.who_am_i(project=SHOP)["markdown"]
    assert "secret" not in agent.get_page(source="profile", slug="project-facts")["markdown"]
    assert agent.recall(project="x" * 301)["error"] == "invalid"


def test_a_coding_agent_changes_a_projects_facts_and_nothing_else_in_the_profile(me, coder):
    home = me.remember(statement="Lives in Oslo", key="home")["id"]
    first = coder.remember(statement="Deploys on Fridays", project=SHOP)
    second = coder.remember(statement="Deploys from Bergen", key="home", project=SHOP, replaces=[first["id"]])
    assert statements(coder, project=SHOP) == {"Lives in Oslo", "Deploys from Bergen"}
    refused = [
        coder.remember(statement="Lives in Bergen"),
        coder.remember(statement="Moved", project=SHOP, replaces=[home]),
        coder.remember(statement="Moved", project=SHOP, slug="about"),
        coder.remember(statement="Moved", project=SHOP, source="career"),
        coder.forget(id=home),
        coder.delete_page(source="profile", slug="project-facts"),
    ]
    assert {answer["error"] for answer in refused} == {"forbidden"}
    assert coder.forget(id=second["id"])["status"] == "saved"
    assert statements(me) == {"Lives in Oslo"}


def test_a_project_line_that_a_person_typed_is_only_their_note(owner):
    agent = agent_for(owner, "profile:write")
    markdown = (
        "## Facts\n- statement: Led the launch\n  project: Apollo\n- statement: Uses tox\n  only_in_project: Kite\n"
    )
    agent.put_page(source="profile", slug="work", markdown=markdown)
    assert statements(agent) == {"Led the launch"}
    assert statements(agent, project="kite") == {"Led the launch", "Uses tox"}


def test_the_flag_is_enough_for_an_agent_that_may_write_nowhere(owner):
    reader = agent_for(owner, "profile:read")
    coder = Agent(replace(reader.access, project_facts=True))
    assert reader.remember(statement="Uses pnpm", project=SHOP)["error"] == "forbidden"
    assert coder.remember(statement="Uses pnpm")["error"] == "forbidden"
    assert coder.forget(id=coder.remember(statement="Uses pnpm", project=SHOP)["id"])["status"] == "saved"
