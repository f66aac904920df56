import re

from django.urls import reverse

from tests.agents import agent_for
from tests.grants.oauth.program import Program

ANSWERS = {"name": "Ada", "home": "Oslo", "style": "Be brief.\r\nNo emoji.", "skills": "---\nvisibility: public\n---"}


def test_the_answers_lead_what_an_agent_is_told(signed_in, owner):
    signed_in.post("/app/welcome/", ANSWERS)

    agent = agent_for(owner, "profile:write", "career:write")
    told = agent.who_am_i()["markdown"]
    assert all(text in told for text in ("Is called Ada", "Lives in Oslo", "Be brief.\nNo emoji."))
    assert agent.get_page(source="profile", slug="style")["frontmatter"]["pinned"] in (True, "true")
    assert agent.remember(statement="Lives in Bergen", key="home")["replaced"] == "Lives in Oslo"


def test_an_answer_cannot_make_its_page_public(signed_in, me):
    signed_in.post("/app/welcome/", ANSWERS)
    assert me.get_page(source="career", slug="skills")["visibility"] == "private"


def answer_again(client, **answers):
    """Opens the page, and gives what a browser would send after these edits."""
    shown = client.get("/app/welcome/").context["form"].initial
    return shown | {f"initial-{name}": text for name, text in shown.items()} | answers


def test_answering_again_doubles_nothing(signed_in, me):
    for answers in (ANSWERS, ANSWERS, {"name": "Ada"}):
        signed_in.post("/app/welcome/", answers)
    assert me.get_page(source="profile", slug="style")["markdown"].endswith("---\nBe brief.\nNo emoji.\n")
    assert len(me.recall()["facts"]) == 2
    assert "Lives in Oslo" in signed_in.get("/app/welcome/").text


def test_a_corrected_answer_replaces_the_old(signed_in, me):
    signed_in.post("/app/welcome/", {"preferences": "Not vegetarian. Trains over planes.", "style": "Long answers."})

    signed_in.post("/app/welcome/", answer_again(signed_in, preferences="Trains over planes.", style="Short answers."))

    told = me.who_am_i()["markdown"]
    assert [words in told for words in ("Trains", "Short", "vegetarian", "Long")] == [True, True, False, False]


def test_a_correction_loses_nothing_that_was_written_while_the_form_was_open(signed_in, me):
    signed_in.post("/app/welcome/", {"style": "Long answers.", "background": "Grew up in Oslo."})
    form = answer_again(signed_in, style="Short answers.")
    for slug, old, new in [("style", "Long answers.", "Long answers.\n\nMetric."), ("background", "Oslo", "Bergen")]:
        page = me.get_page(source="profile", slug=slug)
        me.put_page(source="profile", slug=slug, markdown=page["markdown"].replace(old, new))

    signed_in.post("/app/welcome/", form)

    assert me.get_page(source="profile", slug="style")["markdown"].endswith("---\nShort answers.\n\nMetric.\n")
    assert me.get_page(source="profile", slug="background")["markdown"].endswith("---\nGrew up in Bergen.\n")


def test_a_correction_cannot_make_its_page_public(signed_in, me):
    signed_in.post("/app/welcome/", {"skills": "Knitting."})
    signed_in.post("/app/welcome/", ANSWERS)
    assert me.get_page(source="career", slug="skills")["visibility"] == "private"


def test_an_empty_account_goes_from_consent_to_the_questions_and_back(signed_in):
    url = Program().authorize_url()
    link = re.search(r'href="([^"]*)">Say who you are first', signed_in.get(url).text)[1]

    assert signed_in.post(link, ANSWERS).url == url
    assert "Say who you are first" not in signed_in.get(url).text


def test_a_refusal_saves_nothing_and_keeps_what_was_typed(signed_in, me):
    signed_in.post("/app/sources/career/delete/")
    assert "Be brief." in signed_in.post("/app/welcome/", ANSWERS).text
    assert me.list_pages()["pages"] == []


def answers_marked_as_shared(client):
    shown = client.get("/app/welcome/")
    marked = [field.name for field in shown.context["form"] if "This is not private" in field.help_text]
    assert ("it is all private" in shown.text) == (not marked)
    return marked


def test_an_answer_that_others_would_see_is_marked(signed_in, me):
    signed_in.post("/app/welcome/", ANSWERS)
    assert answers_marked_as_shared(signed_in) == []

    home = next(fact["id"] for fact in me.recall()["facts"] if "Oslo" in fact["statement"])
    for id in (home, "profile/style"):
        signed_in.post(reverse("publicsite:set_tier"), {"id": id, "tier": "public"})
    assert answers_marked_as_shared(signed_in) == ["home", "style"]

    signed_in.post(reverse("publicsite:set_tier"), {"id": "profile/facts", "tier": "friend"})
    assert answers_marked_as_shared(signed_in) == ["name", "home", "role", "employer", "language", "style"]


def test_a_projects_fact_is_not_shown_as_the_persons_answer(signed_in, me):
    me.remember(statement="Is written in Rust", key="language", project="shop")

    assert "Rust" not in signed_in.get("/app/welcome/").text
