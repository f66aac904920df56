import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from contexts.core.tokens import count_tokens, cut_to
from tests.agents import agent_for, as_owner
from tests.cast import make_user

pytestmark = pytest.mark.usefixtures("no_model")


def page_of_facts(statements):
    return "## Facts\n" + "".join(f"- statement: {statement}\n" for statement in statements)


@pytest.fixture(scope="module")
def crowded(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        me = as_owner(make_user())
        statements = [f"Has read book number {n}" if n % 2 else f"读过第{n}本书" for n in range(1999)]
        me.put_page(source="profile", slug="books", markdown=page_of_facts([*statements, "Is allergic to walnuts"]))
        me.remember(statement="Lives in Lisbon", key="home", slug="a-keyed-one")
        me.put_page(source="profile", slug="style", markdown="---\npinned: true\n---\nBe brief.")
        me.put_page(source="profile", slug="memoir", markdown="---\npinned: true\n---\n" + "很久以前，" * 3000)
        me.put_pages(pages=[{"source": "career", "slug": f"p{n}", "markdown": f"Project {n}"} for n in range(30)])
        return me


def test_all_is_given_when_it_fits(owner, me):
    me.put_page(source="profile", slug="style", markdown="---\ntitle: Style\npinned: true\n---\nBe brief. <!-- x -->")
    me.put_page(source="career", slug="cv", markdown="# CV\nCompilers.\n## Timeline\n- 2024 | Joined | Back end\n")
    me.remember(statement="Lives in Lisbon", key="home", confidence=0.9, since="2024-05-02")
    old = me.remember(statement="Is on leave", valid_until="2020-01-01")["id"]
    agent = agent_for(owner, "profile:suggest", "career:write")
    agent.remember(statement="Likes tea")
    briefing = agent.who_am_i()
    assert briefing["omitted"] == 0
    assert briefing["markdown"].split("\n", 2)[2] == (
        "\n## Pinned\n### Style (profile/style)\nBe brief.\n"
        "\n## Facts, by the month they began\n- 2024-05: home: Lives in Lisbon (confidence 0.9)\n"
        f"\n## Expired: ask whether these still hold\n- Is on leave (until 2020-01-01; {old})\n"
        "\n## Timeline\n- 2024 | Joined | Back end (career/cv)\n"
        "\n## Pages\n- facts (profile/facts)\n### CV (career/cv)\nCompilers.\n"
        "\n## Where you may write\n"
        "- profile (on approval): Who I am: background, people, tastes and how I like to be helped.\n"
        "- career: Work, skills, projects and education.\n"
        "\n## Your suggestions that await approval (1)\n- remember: profile/facts"
    )


def test_two_thousand_facts_fit_with_a_count_of_the_rest(db, crowded):
    briefing = crowded.who_am_i(budget_tokens=1500)
    assert 1350 < count_tokens(briefing["markdown"]) <= 1500
    assert briefing["omitted"] > 1900
    for expected in (
        f"{briefing['omitted']} more items",
        "Be brief.",
        "home: Lives in Lisbon",
        "很久以前",
        "(career/p",
    ):
        assert expected in briefing["markdown"]


def test_the_topic_comes_first(db, crowded):
    assert "walnuts" not in crowded.who_am_i()["markdown"]
    markdown = crowded.who_am_i(topic="walnut cake")["markdown"]
    assert re.search(r"## Facts for this topic\n- [\d-]+: Is allergic to walnuts", markdown)


@settings(max_examples=25)
@given(budget=st.integers(100, 400) | st.integers(100, 9000), topic=st.sampled_from([None, "project", "书"]))
def test_no_budget_is_overrun(db, crowded, budget, topic):
    assert count_tokens(crowded.who_am_i(budget_tokens=budget, topic=topic)["markdown"]) <= budget


def test_a_crowded_account_takes_few_queries(db, crowded, django_assert_max_num_queries):
    with django_assert_max_num_queries(20):
        crowded.who_am_i()


def test_a_viewer_tier_narrows(me):
    me.put_page(source="career", slug="cv", markdown="---\ntier: recruiter\n---\nCompilers")
    me.remember(statement="Has asthma")
    markdown = me.who_am_i(viewer_tier="recruiter")["markdown"]
    assert ("Compilers" in markdown, "asthma" in markdown) == (True, False)
    assert "Nothing is stored" in me.who_am_i(viewer_tier="public")["markdown"]
    assert me.who_am_i(viewer_tier="boss")["error"] == me.who_am_i(budget_tokens=5)["error"] == "invalid"


def test_chinese_costs_a_token_a_character():
    assert count_tokens("我住在杭州西湖附近") == 9
    assert count_tokens("𠮷😀") == 4
    assert count_tokens("I live near the West Lake") == 7


@given(text=st.text(), tokens=st.integers(0, 50))
def test_a_cut_fits(text, tokens):
    assert text.startswith(cut_to(text, tokens))
    assert count_tokens(cut_to(text, tokens)) <= tokens


def test_a_heading_that_gave_the_title_stays_where_it_parts_the_page(me, no_model):
    me.put_page(source="profile", slug="tastes", markdown="- tea\n\n## Dislikes\n- coffee\n")

    assert "- tea\n**Dislikes**\n- coffee" in me.who_am_i()["markdown"]
