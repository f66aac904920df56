import re
from datetime import timedelta
from urllib.parse import quote

import pytest
from django.utils import timezone

from tests.agents import agent_for


@pytest.fixture
def helper(owner):
    return agent_for(owner, "*:write", label="Helper")


def facts_of(me):
    return me.recall(include_expired=True)["facts"]


def fields_of(form):
    """What a browser would send, the hidden initial values included."""
    initial = {field.html_initial_name: form.data.get(field.html_initial_name, field.value()) for field in form}
    return initial | {field.html_name: field.value() for field in form}


def pairs_shown(client):
    pairs = client.get("/app/facts/contradictions/", follow=True).context["conflicts"]
    return {(pair.older.statement, pair.newer.statement) for pair in pairs}


def test_a_fact_is_shown_with_its_author_quote_and_expiry(signed_in, helper):
    helper.remember(statement="Runs on Sundays", quote="I run every Sunday", valid_until="2020-01", confidence=0.7)
    shown = signed_in.get("/app/facts/").text
    for part in ("Runs on Sundays", "I run every Sunday", "Helper", "Expired January 2020", "70% sure"):
        assert part in shown


def test_confirming_renews_a_fact_that_ran_out_and_no_other(signed_in, me, helper):
    expired = helper.remember(statement="Has a visa", valid_until="2020-01-01")["id"]
    lasting = helper.remember(statement="Has a lease", valid_until="2999", confidence=0.5)["id"]
    assert [fact.public_id for fact in signed_in.get("/app/facts/?show=due", follow=True).context["stale"]] == [expired]

    signed_in.post("/app/facts/confirm/", {"id": [expired, lasting]})

    assert {fact["id"]: (fact["valid_until"], fact["confidence"]) for fact in facts_of(me)} == {
        expired: (str(timezone.now().date() + timedelta(days=365)), 1.0),
        lasting: ("2999", 1.0),
    }


def test_correcting_keeps_the_id_and_drops_the_old_evidence(signed_in, me, helper):
    fact_id = helper.remember(statement="Lives in Oslo", key="home", quote="here in Oslo")["id"]
    url = f"/app/facts/correct/?id={quote(fact_id)}"

    assert "is not a date" in signed_in.post(url, {"statement": "Lives in Bergen", "valid_until": "soon"}).text
    signed_in.post(url, {"statement": "Lives in Bergen", "key": "home"})

    assert [(fact["id"], fact["statement"]) for fact in facts_of(me)] == [(fact_id, "Lives in Bergen")]
    assert "Oslo" not in me.get_page(source="profile", slug="facts")["markdown"]


def test_forgetting_twice_is_only_a_message(signed_in, me, helper):
    fact_id = helper.remember(statement="Likes tea")["id"]
    signed_in.post("/app/facts/forget/", {"id": fact_id})
    assert facts_of(me) == []
    assert signed_in.post("/app/facts/forget/", {"id": fact_id}).status_code == 302


def test_a_fact_moves_out_of_an_agents_sight_and_keeps_its_author(signed_in, owner, helper):
    fact_id = helper.remember(statement="Has asthma")["id"]
    signed_in.post(f"/app/facts/move/?id={quote(fact_id)}", {"source": "health", "slug": "lungs"})

    assert facts_of(agent_for(owner, "profile:read")) == []
    (fact,) = signed_in.get("/app/facts/").context["outline"].sections[0].current
    assert (fact.item, fact.author.label) == ("health/lungs", "Helper")


def test_moving_a_fact_to_a_wider_page_asks_first(signed_in, me, helper):
    me.put_page(source="profile", slug="about", markdown="---\nvisibility: public\n---\n")
    fact_id = helper.remember(statement="Keeps bees")["id"]
    url, form = f"/app/facts/move/?id={quote(fact_id)}", {"source": "profile", "slug": "about"}

    asked = signed_in.post(url, form)
    assert "more people will see" in asked.text
    assert facts_of(me)[0]["id"] == fact_id

    signed_in.post(url, {**form, "widen_to": asked.context["form"]["widen_to"].value()})
    assert facts_of(me)[0]["id"].startswith("profile/about#")


def test_another_persons_fact_is_out_of_reach(client, stranger, me):
    fact_id = me.remember(statement="Likes tea")["id"]
    client.force_login(stranger)
    assert client.get(f"/app/facts/correct/?id={quote(fact_id)}").status_code == 404
    client.post("/app/facts/forget/", {"id": fact_id})
    assert len(facts_of(me)) == 1


def test_two_answers_for_one_key_are_a_pair_until_one_of_them_ends(signed_in, helper, no_model):
    ids = [
        helper.remember(statement="Lives in Oslo", key="home", confidence=1)["id"],
        helper.remember(statement="Based in Bergen", key="home", source="career", confidence=1)["id"],
    ]
    helper.remember(statement="Lives in Rome", key="home", entity="Bea")
    assert pairs_shown(signed_in) == {("Lives in Oslo", "Based in Bergen")}

    signed_in.post("/app/facts/confirm/", {"id": ids})
    assert pairs_shown(signed_in) == {("Lives in Oslo", "Based in Bergen")}

    signed_in.post("/app/facts/end/", {"id": ids[0]})
    assert pairs_shown(signed_in) == set()


def test_the_model_pairs_facts_that_have_no_key(signed_in, me, owner, model, run_jobs):
    clashing = {("Has two children", "Has three children"), ("不吃辣", "喜欢吃辣")}
    for statement in ["Works at Acme", "Plays the cello", "对花生过敏", *(one for pair in clashing for one in pair)]:
        me.remember(statement=statement)
    run_jobs(owner, queue="embedding")
    assert pairs_shown(signed_in) == clashing

    signed_in.post("/app/facts/confirm/", {"id": [fact["id"] for fact in facts_of(me)]})
    assert pairs_shown(signed_in) == set()


def test_a_stale_correction_warns_and_then_keeps_the_other_sides_edit(signed_in, me, helper):
    url = "/app/facts/correct/?id=" + quote(helper.remember(statement="Works at Acme", key="employer")["id"])
    opened = fields_of(signed_in.get(url).context["form"])
    helper.remember(statement="Works at Globex", key="employer")

    warned = signed_in.post(url, opened | {"valid_until": "2030-06"})
    assert "It now says “Works at Globex”" in warned.text
    assert [(fact["statement"], fact["valid_until"]) for fact in facts_of(me)] == [("Works at Globex", None)]

    signed_in.post(url, fields_of(warned.context["form"]))
    assert [(fact["statement"], fact["valid_until"]) for fact in facts_of(me)] == [("Works at Globex", "2030-06")]


@pytest.mark.parametrize("action", ["end", "forget", "confirm"])
def test_a_stale_button_leaves_the_fact_that_took_the_place(signed_in, me, helper, action):
    helper.remember(statement="Works at Acme", key="employer")
    shown = re.search(r'name="id" value="([^"]+)"', signed_in.get("/app/").text)[1]
    helper.remember(statement="Works at Globex", key="employer")

    refused = signed_in.post(f"/app/facts/{action}/", {"id": shown}, follow=True)

    assert "changed after you opened" in refused.text
    assert [(fact["statement"], fact["confidence"]) for fact in facts_of(me)] == [("Works at Globex", None)]
