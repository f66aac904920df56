from tests.agents import agent_for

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


def test_answering_again_loses_and_doubles_nothing(signed_in, me):
    for answers in (ANSWERS, ANSWERS, {"style": "Use metric units."}):
        signed_in.post("/app/welcome/", answers)
    assert me.get_page(source="profile", slug="style")["markdown"].endswith(
        "---\nBe brief.\nNo emoji.\n\nUse metric units.\n"
    )
    assert len(me.recall()["facts"]) == 2


def test_a_refusal_saves_nothing_and_keeps_what_was_typed(signed_in, me):
    signed_in.post("/app/sources/career/delete/")
    assert "Be brief." in signed_in.post("/app/welcome/", ANSWERS).text
    assert me.list_pages()["pages"] == []
