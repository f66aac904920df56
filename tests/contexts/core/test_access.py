import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.tenancy import owner_scope
from contexts.core.access import Access, Level, Role, Rule, Tier
from contexts.kinds.pages.models import Page
from tests.agents import Agent, agent_for, as_owner
from tests.cast import make_user

pytestmark = pytest.mark.usefixtures("no_model")

SOURCES = ["profile", "career", "health"]
rules = st.dictionaries(
    st.sampled_from([*SOURCES, "*", "future"]), st.builds(Rule, st.sampled_from(Level), st.sampled_from(Tier))
)


@pytest.fixture(scope="module")
def one_page_everywhere(django_db_setup, django_db_blocker):
    """An owner with a page of each tier in each source. `health` is in the trash."""
    with django_db_blocker.unblock():
        owner = make_user()
        me = as_owner(owner)
        for source in SOURCES:
            for tier in Tier:
                me.put_page(source=source, slug=tier.slug, markdown=f"---\ntier: {tier.slug}\n---\n")
        me.sources_delete(id="health")
        return owner


def in_sight(access):
    with owner_scope(access.owner.pk):
        return set(access.visible(Page.objects.all()).values_list("source", "tier")), access.ceilings()


@settings(max_examples=60)
@given(rules=rules, tier=st.none() | st.sampled_from(Tier), source=st.none() | st.sampled_from(SOURCES))
def test_every_form_of_the_rule_agrees_and_narrowing_never_widens(db, one_page_everywhere, rules, tier, source):
    access = Access(owner=one_page_everywhere, role=Role.AGENT, rules=rules)
    expected = set()
    for name in ("profile", "career"):
        rule = rules.get(name) or rules.get("*")
        if rule and rule.level != Level.NONE:
            expected |= {(name, t) for t in Tier if t <= rule.tier or rule.level >= Level.WRITE}
    rows, ceilings = in_sight(access)
    assert rows == expected
    assert {(name, t) for name in ("profile", "career") for t in Tier if t <= ceilings.get(name, -1)} == expected
    assert "health" not in ceilings

    narrow = access.narrowed(tier=tier, source=source)
    assert in_sight(narrow)[0] == {(s, t) for s, t in expected if source in (None, s) and (tier is None or t <= tier)}
    assert all(narrow.rule(name).level <= access.rule(name).level for name in SOURCES)


def test_a_source_outside_the_grant_answers_as_no_such_source(owner, me):
    me.put_page(source="health", slug="x", markdown="Asthma")
    agent = agent_for(owner, "career:write")
    for call in (
        lambda source: agent.search(query="Asthma", source=source),
        lambda source: agent.list_pages(source=source),
        lambda source: agent.get_page(source=source, slug="x"),
        lambda source: agent.put_page(source=source, slug="x", markdown=""),
        lambda source: agent.sources_status(id=source),
    ):
        assert str(call("health")) == str(call("absent")).replace("absent", "health")


def test_none_takes_a_source_out_of_the_star_and_is_not_reported(owner):
    agent = agent_for(owner, "*:write", "health:none")
    assert [rule["source"] for rule in agent.whoami()["rules"]] == ["*"]
    assert "health" not in [source["id"] for source in agent.sources_list()["sources"]]
    assert agent.sources_add(id="health")["error"] == "forbidden"
    assert agent.sources_add(id="Recipes") | {"status": "saved", "id": "recipes"} == agent.sources_add(id="x") | {
        "id": "recipes"
    }


def test_adding_a_source_needs_write_on_all(owner):
    for rule in ("profile:publish", "*:suggest"):
        assert agent_for(owner, rule, "career:write").sources_add(id="recipes")["error"] == "forbidden"


def test_a_reader_is_listed_only_the_sources_where_it_sees_something(owner, me):
    me.put_page(source="career", slug="cv", markdown="---\ntier: recruiter\n---\n")
    me.put_page(source="health", slug="x", markdown="")
    assert agent_for(owner, "*:read:recruiter").sources_list()["sources"] == [
        {"id": "career", "purpose": "", "level": "read"}
    ]


def test_a_deleted_source_hides_all_in_it_until_it_is_restored(owner, me):
    agent = agent_for(owner, "career:write")
    agent.remember(source="career", statement="Builds compilers")
    me.sources_delete(id="career")
    assert agent.recall()["facts"] == agent.search(query="compilers")["results"] == []
    assert agent.remember(source="career", statement="More")["error"] == "not_found"
    assert me.sources_add(id="career")["error"] == "conflict"
    me.sources_restore(id="career")
    assert len(agent.search(query="compilers")["results"]) == 1


def test_a_guest_gets_and_searches_only_the_cleaned_form(owner, me):
    me.put_page(
        source="profile",
        slug="about",
        markdown="---\ntier: public\nsalary: marker\ntags: [marker]\n---\nHello <!-- marker -->\n\n## Facts\n"
        "- id: a\n  statement: Likes tea\n  quote: marker\n- id: b\n  statement: marker\n  valid_until: 2001-01-01\n",
    )
    guest, page = Agent(Access.of_visitor(owner)), {"source": "profile", "slug": "about"}
    answers = [
        guest.get_page(**page),
        guest.get_tags(**page),
        guest.get_context(slug="about"),
        guest.list_pages(),
        guest.who_am_i(),
        guest.recall(include_expired=True),
        *(guest.fetch(id=f"profile/about{part}") for part in ("", "#a", "#b")),
    ]
    assert "Likes tea" in answers[0]["markdown"]
    assert "marker" not in str(answers)
    assert guest.search(query="marker")["results"] == guest.query(tag="marker")["pages"] == []
    assert me.search(query="marker")["results"]
