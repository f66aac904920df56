from datetime import UTC, datetime
from importlib import import_module

import pytest
import time_machine
from django.apps import apps

from accounts.tenancy import owner_scope
from contexts.core.access import Access
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.services.fact_review import (
    bring_back_fact,
    confirm_fact,
    end_fact,
    move_fact,
    set_always,
    unfile_fact,
)
from contexts.kinds.pages.services.moves import move_page
from tests.agents import agent_for
from tests.compatibility.old_history import migrate, store_whole_states

pytestmark = pytest.mark.usefixtures("no_model")

FACTS = {"source": "profile", "slug": "facts"}


def periods(agent, **arguments):
    facts = agent.recall(include_past=True, **arguments)["facts"]
    return {fact["statement"]: (fact["since"], fact["ended"]) for fact in facts}


def current(agent):
    return {fact["statement"] for fact in agent.recall()["facts"]}


def test_a_key_ends_the_old_value_on_the_day_that_the_new_one_begins(me, owner):
    agent = agent_for(owner, "profile:write")
    oslo = agent.remember(statement="Lives in Oslo", key="home", since="2019")
    with time_machine.travel(datetime(2030, 5, 1, 12, tzinfo=UTC)):
        me.remember(statement="Lives in Bergen", key="home")
    assert periods(me) == {"Lives in Oslo": ("2019", "2030-05-01"), "Lives in Bergen": ("2030-05-01", None)}
    assert (current(me), me.fetch(id=oslo["id"])["text"]) == ({"Lives in Bergen"}, "Lives in Bergen")
    assert "Oslo" not in me.get_page(**FACTS)["markdown"].partition("## Past facts")[0]
    with owner_scope(owner.pk):
        assert Fact.with_past.get(statement="Lives in Oslo").author == agent.access.author


def test_replaces_ends_facts_on_other_pages_in_one_change(me):
    acme = me.remember(statement="Works at Acme", source="career", since="2020")["id"]
    bus = me.remember(statement="Takes the bus to Acme", since="2021")["id"]
    call = {"statement": "Works at Globex", "since": "2024年6月", "replaces": [acme, bus]}
    assert me.remember(**call)["replaced"] == "Works at Acme"
    assert me.remember(**call)["status"] == "duplicate"
    assert current(me) == {"Works at Globex"}
    assert me.fetch(id=bus)["metadata"]["ended"] == "2024-06"
    assert "past" in me.fetch(id=bus)["text"]


def test_replaces_needs_a_fact_that_the_caller_may_change(me, owner):
    acme = me.remember(statement="Works at Acme", source="career")["id"]
    for rule, error in (("career:none", "not_found"), ("career:read", "forbidden")):
        assert agent_for(owner, "profile:write", rule).remember(statement="Left", replaces=[acme])["error"] == error
    suggester = agent_for(owner, "profile:write", "career:suggest")
    assert suggester.remember(statement="Left", replaces=[acme])["status"] == "pending"
    assert current(me) == {"Works at Acme"}


def test_an_earlier_fact_never_displaces_a_later_one(me):
    me.remember(statement="Lives in Oslo", key="home", since="2019")
    bergen = me.remember(statement="Lives in Bergen", key="home", since="2024-06")
    late = me.remember(statement="Lives in Bodø", key="home", since="2010")
    assert (late["replaced"], bergen["id"] in late["warnings"][0]) == (None, True)
    assert me.remember(statement="Lives in Bodø", key="home", since="2010")["status"] == "duplicate"
    me.remember(statement="Lives in Moss", since="2022", replaces=[bergen["id"]])
    assert current(me) == {"Lives in Bergen"}
    assert periods(me)["Lives in Bodø"] == ("2010", "2019")


def test_the_same_key_in_another_source_warns_and_leads_related(me, owner):
    lisbon = me.remember(statement="Lives in Lisbon", key="home", since="2020")["id"]
    porto = me.remember(statement="Home is Porto", key="home", source="career")
    assert lisbon in porto["warnings"][0]
    assert (porto["related"][0]["id"], porto["related"][0]["since"]) == (lisbon, "2020")
    assert agent_for(owner, "notes:write").remember(statement="Faro", key="home", source="notes")["warnings"] == []


def test_forgetting_removes_a_wrong_fact_and_keeps_one_that_ended(me):
    wrong, ended = (me.remember(statement=text, since="2020")["id"] for text in ("Owns a yacht", "Smokes"))
    me.forget(id=wrong)
    assert [me.forget(id=ended, outcome="ended")["status"] for _ in range(2)] == ["saved", "unchanged"]
    assert (current(me), list(periods(me, query="smokes"))) == (set(), ["Smokes"])
    assert me.recall(query="smokes")["facts"] == []
    me.forget(id=ended)
    assert periods(me) == {}


def test_saying_a_fact_again_can_backdate_or_mark_it(me):
    me.remember(statement="Is vegan", since="2020")
    assert me.remember(statement="Is vegan", since="2023")["status"] == "duplicate"
    me.remember(statement="Is vegan", since="2015")
    me.remember(statement="Is vegan", always=True)
    assert [(fact["since"], fact["always"]) for fact in me.recall()["facts"]] == [("2015", True)]
    assert me.remember(statement="Is tall", since="long ago")["error"] == "invalid"


def test_an_agent_below_the_private_tier_neither_sees_nor_drops_past_facts(me, owner):
    shared = "---\nvisibility: friend\n---\nHi\n\n## Facts\n- id: a\n  statement: Likes tea\n"
    me.put_page(**FACTS, markdown=shared)
    me.forget(id=me.remember(statement="Smokes")["id"], outcome="ended")
    agent = agent_for(owner, "profile:suggest:friend")
    page = agent.get_page(**FACTS)
    assert (page["markdown"], list(periods(agent))) == (shared.partition("friend\n---\n")[2], ["Likes tea"])
    assert agent.search(query="smokes")["results"] == []
    assert agent.edit_page(**FACTS, hash=page["hash"], edits=[{"search": "Smokes", "replace": ""}])["error"]
    assert agent.put_page(**FACTS, markdown=shared)["status"] == "unchanged"
    suggested = agent.edit_page(**FACTS, hash=page["hash"], edits=[{"search": "Hi", "replace": "Hello"}])
    assert (suggested["status"], suggested["hash"]) == ("pending", page["hash"])


def test_the_owner_ends_marks_and_brings_back_a_fact(me, owner):
    me.remember(statement="Lives in Oslo", key="home", since="2019")
    me.remember(statement="Lives in Bergen", key="home", since="2024")
    tea = me.remember(statement="Likes tea", since="2020")["id"]
    access = Access.of_owner(owner)
    with owner_scope(owner.pk):
        oslo = Fact.with_past.get(statement="Lives in Oslo").public_id
        end_fact(access, id=tea, on="2022")
        bring_back_fact(access, id=oslo)
        set_always(access, id=oslo, always=True)
    assert [(fact["statement"], fact["always"]) for fact in me.recall()["facts"]] == [("Lives in Oslo", True)]
    assert periods(me)["Likes tea"] == ("2020", "2022")


def test_a_full_page_of_facts_goes_on_in_another(me, settings):
    me.remember(statement="Lives in Oslo", key="home")
    tea = me.remember(statement="Likes tea")["id"]
    settings.ONESELF_PAGE_BYTES = len(me.get_page(**FACTS)["markdown"])
    assert me.remember(statement="Has a cat")["id"].startswith("profile/facts-2#")
    assert me.remember(statement="Has a cat")["status"] == "duplicate"
    assert me.remember(statement="Lives in Trondheim", key="home")["status"] == "saved"
    assert me.forget(id=tea, outcome="ended")["status"] == "saved"
    assert current(me) == {"Has a cat", "Lives in Trondheim"}
    assert len(periods(me)) == 4


def test_a_fact_with_no_date_keeps_its_first_day_through_the_trash_and_a_move(me, owner):
    with time_machine.travel(datetime(2021, 3, 1, 12, tzinfo=UTC)):
        me.put_page(**FACTS, markdown="## Facts\n- statement: Likes tea\n")
    me.delete_page(**FACTS)
    me.restore_page(**FACTS)
    assert periods(me) == {"Likes tea": ("2021-03-01", None)}
    with owner_scope(owner.pk):
        move_page(Access.of_owner(owner), item="profile/facts", to="career/tastes")
    assert periods(me) == {"Likes tea": ("2021-03-01", None)}
    assert me.search(query="tea")["results"][0]["date"] == "2021-03-01"


def test_overwriting_a_page_unread_warns_of_the_past_facts_that_it_drops(me):
    me.forget(id=me.remember(statement="Smokes")["id"], outcome="ended")
    assert "1 past fact" in me.put_page(**FACTS, markdown="New")["warnings"][0]
    assert me.put_page(**FACTS, markdown="Newer")["warnings"] == []


def test_the_upgrade_dates_an_old_fact_by_its_first_change(me, owner):
    for year, extra in ((2027, ""), (2029, "  confidence: 1\n")):
        with time_machine.travel(datetime(year, 3, 1, 12, tzinfo=UTC)):
            me.put_page(**FACTS, markdown=f"## Facts\n- statement: Likes tea\n{extra}")
    assert periods(me) == {"Likes tea": ("2027-03-01", None)}
    with owner_scope(owner.pk):
        Fact.objects.update(since="")
    store_whole_states(owner)
    import_module("contexts.kinds.pages.migrations.0003_date_old_facts").date_old_facts(apps, None)
    migrate(owner)
    assert periods(me) == {"Likes tea": ("2027-03-01", None)}


def test_a_value_dated_in_the_future_gets_a_warning_and_an_undated_one_replaces_it(me):
    assert me.remember(statement="Lives in Leeds", key="home", since="2019")["warnings"] == []
    assert "future" in me.remember(statement="Will live in Oslo", key="home", since="2131-01")["warnings"][0]
    answer = me.remember(statement="Lives in Leeds", key="home")
    assert (answer["replaced"], answer["warnings"], current(me)) == ("Will live in Oslo", [], {"Lives in Leeds"})
    assert periods(me)["Will live in Oslo"] == ("2131-01", "2131-01")
    plan = me.remember(statement="Will study law", since="2131")["id"]
    me.remember(statement="Will not study", replaces=[plan])
    assert periods(me)["Will study law"] == ("2131", "2131")


@pytest.mark.parametrize("team", ["Green", "Red", "Blue"])
def test_a_key_ends_every_other_value_that_it_has(me, team):
    me.put_page(**FACTS, markdown="## Facts\n- statement: Red\n  key: team\n- statement: Blue\n  key: team\n")
    me.remember(statement=team, key="team")
    assert [fact["statement"] for fact in me.recall()["facts"]] == [team]
    assert set(periods(me)) == {"Red", "Blue", team}


def test_a_moved_fact_takes_along_the_lines_that_the_person_typed_in_it(me, owner):
    typed = "## Facts\n- statement: Led the launch\n  id: a\n  note: with Priya\n"
    me.put_page(source="career", slug="cv", markdown=typed)
    with owner_scope(owner.pk):
        move_fact(me.access, id="career/cv#a", to="health/facts")
        unfile_fact(me.access, id="health/facts#a")
    assert "  note: with Priya\n" in me.get_page(**FACTS)["markdown"]
    assert "Priya" not in me.get_page(source="career", slug="cv")["markdown"]


def test_the_owner_confirms_a_fact_on_a_full_page(me, owner, settings):
    tea = me.remember(statement="Likes tea")["id"]
    me.remember(statement="Likes rain")
    settings.ONESELF_PAGE_BYTES = len(me.get_page(**FACTS)["markdown"])
    with owner_scope(owner.pk):
        assert confirm_fact(me.access, id=tea).confidence == 1


def test_warnings_tell_an_agent_below_the_private_tier_nothing_of_past_facts(me, owner):
    shared = "---\nvisibility: friend\n---\nHi\n\n## Facts\n- statement: Likes tea\n"
    me.put_page(**FACTS, markdown=f"{shared}\n## Past facts\n- statement: Smokes\n  ended: 2020\n  why: asthma\n")
    agent = agent_for(owner, "profile:suggest:friend")
    assert agent.add_timeline_entry(**FACTS, date="2024", title="Moved")["warnings"] == []
    assert len(agent.put_page(**FACTS, markdown=f"{shared}- 2024 | Moved\n")["warnings"]) == 1
    assert len(me.add_timeline_entry(**FACTS, date="2024", title="Moved")["warnings"]) == 1


@pytest.mark.parametrize("since", ["0001", "9999-12-31"])
def test_a_fact_may_be_dated_at_either_end_of_the_calendar(me, since):
    me.remember(statement="Likes tea", since=since, key="drink")
    me.remember(statement="Likes green tea", key="drink")
    assert len(me.search(query="What tea do I like?")["results"]) == 2
    assert "green tea" in str(me.who_am_i())


def test_a_fact_said_again_ends_another_on_the_day_that_it_began(me):
    lisbon = me.remember(statement="Lives in Lisbon", since="2020")["id"]
    faro = me.remember(statement="Lives in Faro", since="2025")["id"]
    me.remember(statement="Lives in Porto", since="2024-06")
    me.remember(statement="Lives in Porto", replaces=[lisbon])
    me.remember(statement="Lives in Porto", replaces=[faro], since="2026")
    assert [me.fetch(id=id)["metadata"]["ended"] for id in (lisbon, faro)] == ["2024-06", "2026"]


def test_a_keys_marks_go_to_its_next_value_also_when_replaces_names_the_old_one(me):
    old = me.remember(statement="Call me Al", key="address", always=True)["id"]
    me.remember(statement="Call me Bo", key="address", replaces=[old])
    assert [(fact["statement"], fact["always"]) for fact in me.recall()["facts"]] == [("Call me Bo", True)]
