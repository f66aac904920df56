import re
from urllib.parse import quote

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.agents import Agent, RestAgent, agent_for, grant_key
from tests.grants.oauth.program import Program

pytestmark = pytest.mark.usefixtures("no_model")


@pytest.fixture
def claude(owner):
    return agent_for(owner, "*:write", label="Claude")


def outline(response):
    sections = response.context["outline"].sections
    return {str(one.group.title): [fact.statement for fact in (*one.current, *one.past)] for one in sections}


def known_to(agent):
    return [fact["statement"] for fact in agent.recall()["facts"]]


def test_facts_are_grouped_by_subject_person_and_project(signed_in, claude):
    claude.remember(statement="Is vegetarian", topic="food", since="2019-03")
    claude.remember(statement="Lives in Leeds", entity="Mum")
    claude.remember(statement="Uses pnpm", project="git@example.com:ada/shop.git")
    claude.remember(statement="Is left-handed")

    response = signed_in.get("/app/")

    assert list(outline(response).items()) == [
        ("Food and drink", ["Is vegetarian"]),
        ("Other things", ["Is left-handed"]),
        ("Mum", ["Lives in Leeds"]),
        ("example.com/ada/shop", ["Uses pnpm"]),
    ]
    for part in ("Since March 2019", "Said by <bdi>Claude</bdi>", "You and Claude"):
        assert part in response.text


def test_the_past_and_the_rest_of_a_group_come_on_demand(signed_in, claude):
    claude.remember(statement="Lives in Oslo", key="home", topic="home", since="2015")
    claude.remember(statement="Lives in Porto", key="home", topic="home", since="2024")
    for number in range(6):
        claude.remember(statement=f"Owns plant {number}", topic="home", since="2020")

    assert len(outline(signed_in.get("/app/"))["Home"]) == 5
    assert "Lives in Oslo" not in signed_in.get("/app/").text
    assert "2015 to 2024" in signed_in.get("/app/?past=subject:home").text
    assert len(outline(signed_in.get("/app/?group=subject:home"))["Home"]) == 7


def test_the_picker_shows_only_what_that_reader_gets(signed_in, owner, me, claude):
    me.put_page(source="career", slug="cv", markdown="---\nvisibility: recruiter\n---\n")
    me.remember(statement="Leads a team", source="career", slug="cv", quote="I hate my boss")
    claude.remember(statement="Has asthma", source="health")
    claude.remember(statement="Likes tea")
    coder = grant_key(owner, "profile:read", label="Coder")[0]

    assert outline(signed_in.get(f"/app/?as={coder.public_id}")) == {"Other things": ["Likes tea"]}
    recruiters = signed_in.get("/app/?as=recruiter")
    assert outline(recruiters) == {"Other things": ["Leads a team"]}
    assert "I hate my boss" not in recruiters.text
    assert signed_in.get("/app/?as=nobody").status_code == 404


def test_the_box_adds_a_fact_or_a_note_and_shows_what_a_fact_may_outdate(signed_in, me, claude):
    claude.remember(statement="Drives a Volvo")

    added = signed_in.post("/app/", {"statement": "Drives a\r\nTesla"}, follow=True)
    signed_in.post("/app/", {"statement": "Sell  the roof box", "as_note": "on"})

    assert [fact.statement for fact in added.context["outdated"]] == ["Drives a Volvo"]
    assert sorted(known_to(me)) == ["Drives a Tesla", "Drives a Volvo"]
    assert [note["content"] for note in me.search_notes()["notes"]] == ["Sell  the roof box"]


def test_adding_to_a_public_page_warns_first(signed_in, me):
    me.put_page(source="profile", slug="facts", markdown="---\nvisibility: public\n---\n")
    typed = {"statement": "Takes lithium", "source": "profile"}

    warned = signed_in.post("/app/facts/", typed)
    assert "more people will see" in warned.text
    assert known_to(me) == []

    signed_in.post("/app/", typed | {"widen_to": warned.context["form"]["widen_to"].value()})
    assert known_to(me) == ["Takes lithium"]


def test_changing_who_sees_a_fact_acts_once_and_never_on_a_changed_fact_or_audience(signed_in, owner, me, claude):
    url = "/app/?who=" + quote(claude.remember(statement="Works at Acme", key="employer")["id"])

    def form():
        return {"once": signed_in.get(url).context["token"], "audience": "profile:public"}

    def public_facts():
        return known_to(agent_for(owner, "*:read:public"))

    before_the_edit = form()
    claude.remember(statement="Works at Globex", key="employer")
    signed_in.post(url, before_the_edit)
    before_the_new_reader = form()
    assert public_facts() == []
    signed_in.post(url, before_the_new_reader)
    assert public_facts() == []

    fresh = form()
    saved = signed_in.post(url, fresh, follow=True)
    assert public_facts() == ["Works at Globex"]

    signed_in.post("/app/take-back/", {"step": re.search(r'name="step" value="(\w+)"', saved.text)[1]})
    signed_in.post(url, fresh)
    assert public_facts() == []


def test_the_number_of_queries_does_not_grow_with_the_facts(signed_in, claude):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            signed_in.get("/app/")
        return len(captured)

    claude.remember(statement="Likes tea")
    few = queries()
    for number in range(10):
        claude.remember(statement=f"Likes tea {number}", entity=f"Friend {number}")

    assert queries() == few
    assert len(signed_in.get("/app/").context["outline"].named) == 4


def test_a_nul_in_any_value_of_a_repeated_parameter_is_refused(signed_in):
    assert signed_in.get("/app/?outdates=%00&outdates=a").status_code == 400


def test_finding_a_fact_looks_in_the_past_too_and_keeps_to_the_chosen_reader(signed_in, owner, me, claude):
    claude.remember(statement="Lives in Oslo", key="home", topic="home", since="2015")
    claude.remember(statement="Lives in Porto", key="home", topic="home", since="2024")
    claude.remember(statement="Is vegetarian", topic="food")

    assert outline(signed_in.get("/app/?words=oslo")) == {"Home": ["Lives in Oslo"]}

    me.remember(statement="Has asthma", source="health")
    agent_for(owner, "profile:read", label="Codex")
    viewer = next(one for one in signed_in.get("/app/").context["viewers"] if one.label == "Codex")
    assert outline(signed_in.get(f"/app/?as={viewer.id}&words=asthma")) == {}
    assert "Has asthma" in signed_in.get("/app/?as=&words=asthma").text


def test_readers_are_named_unless_they_are_all_of_several_agents(signed_in, owner, claude):
    agent_for(owner, "profile:read", label="Codex")
    claude.remember(statement="Is vegetarian")
    claude.remember(statement="Has asthma", source="health")

    shown = signed_in.get("/app/").text

    assert (shown.count("You and all your agents"), shown.count("You and Claude")) == (1, 1)


def test_an_answer_to_the_welcome_page_is_edited_there(signed_in, me):
    signed_in.post("/app/welcome/", {"style": "Short answers."})
    me.put_page(source="profile", slug="tea", markdown="---\npinned: true\n---\nGreen.")

    assert [url for _page, url in signed_in.get("/app/").context["pinned"]] == [
        "/app/welcome/?next=%2Fapp%2F#id_style",
        "/app/pages/profile/tea/edit/",
    ]


def test_what_a_fact_may_outdate_comes_closest_first(signed_in, me):
    ids = [me.remember(statement=text)["id"] for text in ("Has a cat", "Lives in Oslo", "Smokes")]
    closest_first = [ids[1], ids[2], ids[0]]

    shown = signed_in.get("/app/", {"outdates": closest_first}).context["outdated"]

    assert [fact.public_id for fact in shown] == closest_first


def readers_shown(client, query=""):
    return re.findall(r'class="readers[^>]*>.*?</svg> ([^<]*)', client.get(f"/app/{query}").text)


def test_readers_are_those_who_can_really_read_it(signed_in, owner, me):
    for label in ("A", "B", "C"):
        grant_key(owner, "*:read", label=label)
    paused = grant_key(owner, "*:read", label="D")[0]
    signed_in.post(f"/app/connections/{paused.public_id}/pause/")
    program = Program(client_name="Signed out")
    program.post("/oauth/revoke", token=program.connect(owner)["refresh_token"])
    me.remember(statement="Has asthma", source="health")
    assert readers_shown(signed_in) == ["You and all your agents"]

    grant_key(owner, "profile:read", label="E")
    assert readers_shown(signed_in) == ["You and all your agents except E"]

    for label in ("F", "G"):
        grant_key(owner, "profile:read", label=label)
    assert readers_shown(signed_in) == ["You, A and 3 others"]
    assert "You, A, B, C and D (paused)" in signed_in.get("/app/", {"who": me.recall()["facts"][0]["id"]}).text


def test_a_public_fact_says_so_while_the_profile_is_off_and_is_private_once_it_lapses(signed_in, me):
    facts = "- statement: Keeps bees\n- statement: Kept hens\n  valid_until: 2020\n"
    past = "- statement: Kept goats\n  ended: 2019\n"
    markdown = f"---\nvisibility: public\n---\n## Facts\n{facts}\n## Past facts\n{past}"
    me.put_page(source="profile", slug="animals", markdown=markdown)

    shown = [readers_shown(signed_in, f"?words={animal}") for animal in ("bees", "hens", "goats")]

    assert shown == [["Anyone, once you turn your public profile on"], ["Only you"], ["Only you"]]


def test_only_you_hides_a_fact_from_every_agent_and_from_later_ones(signed_in, owner, me, http):
    grant, key = grant_key(owner, "*:write", label="Claude", file_sensitive=True, site_write=True)
    claude = RestAgent(http, key)
    me.remember(statement="Likes tea")
    url = "/app/?who=" + quote(me.remember(statement="Sees a therapist")["id"])
    page = {"source": "profile", "slug": "facts"}
    hash, form = me.get_page(**page)["hash"], signed_in.get(url)
    assert "Claude can also still look it up in the history" in form.text

    signed_in.post(url, {"once": form.context["token"], "audience": "only-me:private"})

    assert "therapist" in claude.get_versions(**page, hash=hash)["markdown"]
    assert (known_to(claude), readers_shown(signed_in, "?words=therapist")) == (["Likes tea"], ["Only you"])
    terms = signed_in.get(f"/app/connections/{grant.public_id}/").context["form"].initial
    assert (terms["preset"], terms["site_write"]) == ("everything", True)
    later = Program()
    later.connect(owner, form={"preset": "everything"})
    assert known_to(Agent(later.grant_of(owner).access)) == ["Likes tea"]
    assert sorted(known_to(me)) == ["Likes tea", "Sees a therapist"]


def test_hidden_facts_stay_hidden_however_they_arrived_unless_a_rule_names_them(signed_in, owner, me, http):
    earlier = RestAgent(http, grant_key(owner, "*:write")[1])
    me.sources_add(id="only-me")
    me.remember(statement="Sees a therapist", source="only-me")
    me.remember(statement="Likes tea")
    assert known_to(earlier) == known_to(agent_for(owner, "*:read")) == ["Likes tea"]

    trusted = Program()
    trusted.connect(owner, form={"preset": "everything", "level:only-me": "write"})
    assert len(known_to(Agent(trusted.grant_of(owner).access))) == 2

    url = "/app/?who=" + quote(me.remember(statement="Smokes")["id"])
    signed_in.post(url, {"once": signed_in.get(url).context["token"], "audience": "only-me:private"})
    assert known_to(Agent(trusted.grant_of(owner).access)) == ["Likes tea"]


def test_a_past_value_is_said_to_stay_and_can_be_hidden_too(signed_in, claude):
    claude.remember(statement="Earns 50", key="salary", since="2020")
    current = claude.remember(statement="Earns 60", key="salary")["id"]
    other = claude.remember(statement="Lives in Oslo", key="home")["id"]
    assert ["Its past values stay" in signed_in.get("/app/", {"who": id}).text for id in (current, other)] == [
        True,
        False,
    ]

    found = signed_in.get("/app/?words=Earns 50")
    assert "Change who sees it" in found.text
    url = "/app/?who=" + quote(found.context["outline"].sections[0].past[0].public_id)
    signed_in.post(url, {"once": signed_in.get(url).context["token"], "audience": "only-me:private"})

    assert readers_shown(signed_in, "?words=Earns 50") == ["Only you"]


@pytest.mark.parametrize(
    ("field", "can_be_shared"),
    [("topic: home", True), ("only_in_project: shop", False), ("valid_until: 2020", False), ("ended: 2020", False)],
)
def test_sharing_is_offered_only_for_a_fact_that_people_would_get(signed_in, me, field, can_be_shared):
    heading = "Past facts" if "ended" in field else "Facts"
    me.put_page(source="profile", slug="bees", markdown=f"## {heading}\n- id: bees\n  statement: Bees\n  {field}\n")

    assert ("profile:public" in signed_in.get("/app/", {"who": "profile/bees#bees"}).text) == can_be_shared


def test_a_lapsed_fact_says_that_it_would_be_shared_again(signed_in, me):
    facts = "## Facts\n- statement: Kept hens\n  valid_until: 2020\n"
    facts += "\n## Past facts\n- statement: Kept goats\n  ended: 2019\n"
    me.put_page(source="profile", slug="animals", markdown=f"---\nvisibility: public\n---\n{facts}")
    me.put_page(source="profile", slug="birds", markdown=facts.replace("Kept", "Fed"))

    warnings = [
        signed_in.get(url).text.count("Shared again if it is true again")
        for url in ("/app/?words=Kept", "/app/?words=Fed", "/app/inbox/")
    ]

    assert warnings == [2, 0, 1]
