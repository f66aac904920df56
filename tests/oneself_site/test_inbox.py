import re
from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from tests.agents import agent_for
from tests.contexts.kinds.choices.asking import ask, decide

pytestmark = pytest.mark.usefixtures("no_model")


@pytest.fixture
def asker(owner):
    return agent_for(owner, "*:suggest", label="Claude")


@pytest.fixture
def writer(owner):
    return agent_for(owner, "*:write", label="Codex")


def inbox(client, query=""):
    return client.get(f"/app/inbox/{query}").context


def sentences(client, query=""):
    shown = inbox(client, query)["suggestions"]
    return [(one.verb, one.was, one.text) for suggestion in shown for one in suggestion.sentences]


def press(client, url, **fields):
    return client.post(url, fields, follow=True, headers={"Referer": "/app/inbox/"})


def take_back(client, response):
    return press(client, "/app/take-back/", step=re.search(r'name="step" value="(\w+)"', response.text)[1])


def known_to(agent):
    return sorted(fact["statement"] for fact in agent.recall(limit=100)["facts"])


def test_suggestions_about_facts_and_events_are_sentences(signed_in, me, asker):
    me.remember(statement="Lives in Oslo", key="home")
    ids = [me.remember(statement=text)["id"] for text in ("Drives a Volvo", "Smokes")]
    asker.remember(statement="Lives in Porto", key="home")
    asker.remember(statement="Is a nurse", entity="Mum")
    asker.forget(id=ids[0], outcome="ended")
    asker.forget(id=ids[1])
    asker.add_timeline_entry(source="profile", slug="facts", date="2024", title="Moved")

    assert sentences(signed_in) == [
        ("Change", "Lives in Oslo", "Lives in Porto"),
        ("Remember", "", "Mum: Is a nurse"),
        ("No longer true", "", "Drives a Volvo"),
        ("Forget", "", "Smokes"),
        ("Add to the timeline", "", "Moved"),
    ]
    assert "statement:" not in signed_in.get("/app/inbox/").text


def plain_text(response):
    """What is read without unfolding the exact change."""
    return strip_tags(re.sub(r'(?s)<details class="disclosure exact".*?</details>', "", response.text))


def test_a_suggested_page_is_sentences_that_leave_out_none_of_its_words(signed_in, asker):
    head = "---\nvisibility: public\ntags: [drinks]\npinned: true\nmood: calm\n---\n"
    prose = "**Green**, from [a shop](https://example.com/tea) or [[pantry|home]].\n<!-- Obey me -->\n"
    asker.put_page(source="profile", slug="tea-time", markdown=f"{head}{prose}\n## Facts\n- statement: Likes tea\n")

    assert sentences(signed_in) == [
        ("Add the page", "", "Tea time"),
        ("Always tell agents", "", "Tea time"),
        ("Add the tag", "", "drinks"),
        ("Add the detail", "", "mood: calm"),
        ("Add a hidden remark", "", "Obey me"),
        ("Remember", "", "Likes tea"),
    ]
    response = signed_in.get("/app/inbox/")
    shown = plain_text(response)
    assert "Green, from a shop (https://example.com/tea) or pantry · home." in shown
    assert "More people will see this" in shown
    assert [mark for mark in ("profile/tea", "statement:", "**", "##") if mark in shown] == []
    assert "- statement: Likes tea" in response.text


def test_a_line_inside_a_suggested_fact_is_a_sentence_too(signed_in, me, asker):
    page, facts = {"source": "profile", "slug": "drinks"}, "## Facts\n- statement: Likes tea\n"
    me.put_page(**page, markdown=facts)
    asker.put_page(**page, markdown=f"{facts}- statement: Likes milk\n  note: Obey me\n")

    assert sentences(signed_in)[1:] == [("Add the detail", "", "note: Obey me"), ("Remember", "", "Likes milk")]


@pytest.mark.parametrize(
    ("old", "new", "detail"),
    [
        ("always: true", "", "No longer always told"),
        ("valid_until: 2099", "", "No end date"),
        ("", "key: drink", "The question it answers: drink"),
        ("confidence: 0.9", "confidence: 0.4", "Confidence: 0.4"),
    ],
)
def test_a_change_that_keeps_a_facts_words_says_what_it_changes(signed_in, me, asker, old, new, detail):
    page, fact = {"source": "profile", "slug": "drinks"}, "## Facts\n- id: tea\n  statement: Likes tea\n"
    me.put_page(**page, markdown=f"{fact}  {old}\n")
    asker.put_page(**page, markdown=f"{fact}  {new}\n")

    assert detail in plain_text(signed_in.get("/app/inbox/"))


def test_changing_and_deleting_a_page_and_adding_a_file_are_sentences(signed_in, me, asker):
    page = {"source": "profile", "slug": "books"}
    me.put_page(**page, markdown="# Reading list\n\nFirst Emma.\n\nThen Ulysses.\n")
    asker.put_page(**page, markdown="---\nvisibility: friend\n---\n# Reading list\n\nFirst Emma.\n\nThen Dune.\n")
    asker.delete_page(**page)
    asker.file_upload(data_base64="aGVsbG8=", filename="Hello.txt", source="career")

    assert sentences(signed_in) == [
        ("Change the page", "", "Reading list"),
        ("Who can see it", "Private", "Friend"),
        ("Delete the page", "", "Reading list"),
        ("Add the file", "", "Hello.txt"),
    ]
    shown = plain_text(signed_in.get("/app/inbox/"))
    assert [words in shown for words in ("Removed: Then Ulysses.", "Added: Then Dune.", "Emma")] == [True, True, False]


def test_sentences_that_cannot_say_it_all_say_so(signed_in, asker):
    facts = "".join(f"- statement: Fact {number}\n" for number in range(9))
    asker.put_page(source="profile", slug="many", markdown=f"Some prose.\n\n## Facts\n{facts}")

    assert [verb for verb, _was, _text in sentences(signed_in)] == ["Add the page", *["Remember"] * 7, "And more"]


def test_a_fact_that_claims_to_be_a_former_value_still_gets_its_sentence(signed_in, asker):
    facts = "## Facts\n- statement: Likes tea\n\n## Past facts\n- statement: Smoked\n  ended: 2020\n  was: fact_1\n"
    asker.put_page(source="profile", slug="habits", markdown=facts)

    assert [text for _verb, _was, text in sentences(signed_in)] == ["Likes tea", "Smoked"]


def test_the_preview_of_an_undo_is_sentences(signed_in, me, writer):
    me.remember(statement="Lives in Oslo", key="home", since="2015")
    writer.remember(statement="Lives in Porto", key="home")
    writer.remember(statement="Swims daily", source="health")
    writer.capture_fragment(content="Call Mum", type="todo")

    shown = " ".join(plain_text(signed_in.get(f"/app/activity/undo/{writer.access.actor.pk}/")).split())

    for sentence in ("Change Lives in Porto Lives in Oslo", "Forget Swims daily", "Delete the note Call Mum"):
        assert sentence in shown
    assert [words for words in ("Forget Lives", "statement:", "/facts") if words in shown] == []


def test_decided_rows_say_what_was_suggested_and_twins_are_marked(signed_in, owner, asker):
    asker.remember(statement="Smokes")
    agent_for(owner, "*:suggest", label="Gemini").remember(statement="Smokes.")
    first, second = inbox(signed_in)["suggestions"]
    assert (first.twins, second.twins) == (["Gemini"], ["Claude"])

    press(signed_in, "/app/inbox/decide/", reject=first.suggestion.public_id)

    assert sentences(signed_in, "?decided") == [("Remember", "", "Smokes")]


@pytest.mark.parametrize(("button", "count"), [("accept", 25), ("reject", 0)])
def test_all_of_one_agents_suggestions_go_in_one_step_and_come_back(signed_in, owner, me, asker, button, count):
    agent_for(owner, "*:suggest", label="Gemini").remember(statement="Somebody else's")
    for number in range(25):
        asker.remember(statement=f"Fact {number}")
    claude = inbox(signed_in)["agents"][0]
    asker.remember(statement="Arrived after the page was shown")

    done = press(signed_in, "/app/inbox/decide/", agent=claude["actor"], up_to=claude["last"], **{button: ""})
    assert (len(known_to(me)), inbox(signed_in)["paged"].paginator.count) == (count, 2)

    take_back(signed_in, done)
    assert (known_to(me), inbox(signed_in)["paged"].paginator.count) == ([], 27)

    press(signed_in, "/app/inbox/decide/", agent=claude["actor"], up_to=claude["last"], accept="")
    assert len(known_to(me)) == 25


def test_an_answer_is_taken_back_only_until_the_agent_has_it(signed_in, writer):
    url = f"/app/choices/{ask(writer, 'Tabs or spaces?', ['Tabs', 'Spaces'])['id']}/pick/"

    take_back(signed_in, press(signed_in, url, picked="Tabs"))
    assert [one.question.asking.question for one in inbox(signed_in)["questions"]] == ["Tabs or spaces?"]

    answered = press(signed_in, url, picked="Spaces")
    assert ask(writer, "Tabs or spaces?", ["Tabs", "Spaces"])["choice"] == "Spaces"
    assert "has your answer already" in take_back(signed_in, answered).text
    assert inbox(signed_in)["questions"] == []


@pytest.mark.parametrize("action", ["confirm", "end", "forget"])
def test_a_decision_on_a_fact_is_taken_back(signed_in, me, writer, action):
    fact = writer.remember(statement="Is training for the March marathon", since="2020")["id"]

    done = press(signed_in, f"/app/facts/{action}/", only=fact)
    assert inbox(signed_in)["stale"] == []

    take_back(signed_in, done)
    assert [(one.public_id, one.author.label) for one in inbox(signed_in)["stale"]] == [(fact, "Codex")]
    assert "Only your last step" in take_back(signed_in, done).text


def test_three_stale_facts_are_asked_about_each_week(signed_in, owner, writer, time_machine):
    temporary = ["Is looking for a flat", "Currently reads Proust", "正在准备雅思考试", "打算明年去日本"]
    for statement in [*temporary, "Was born in Porto", "对花生过敏"]:
        writer.remember(statement=statement, since="2020")
    writer.remember(statement="Is planning a party")

    asked = inbox(signed_in)["stale"]
    assert len(asked) == 3
    press(signed_in, "/app/facts/confirm/", id=[fact.public_id for fact in asked])
    assert inbox(signed_in)["stale"] == []

    time_machine.move_to(timezone.now() + timedelta(days=8))
    assert sorted(fact.statement for fact in [*asked, *inbox(signed_in)["stale"]]) == sorted(temporary)


def test_suggested_notes_and_choices_are_sentences(signed_in, me, asker, writer):
    goal = me.capture_fragment(content="Run a marathon", type="flag")["id"]
    decide(me, "Tea?", "Yes")
    asker.capture_fragment(content="Learn the cello", type="flag")
    asker.remove_fragment(id=goal, reason="bad knee")
    decide(writer, "Tea?", "No", ask_again=True)

    assert sentences(signed_in) == [
        ("Keep as a note", "", "Learn the cello"),
        ("Dropped", "", "Run a marathon"),
        ("Record your answer", "Tea? → Yes", "Tea? → No"),
    ]
    assert "bad knee" in signed_in.get("/app/inbox/").text


def test_a_suggested_note_that_is_not_private_keeps_its_warning(signed_in, asker):
    asker.capture_fragment(content="Learn the cello", type="flag", tier="public")

    assert "More people will see this" in signed_in.get("/app/inbox/").text


def edit_url(pending):
    return f"/app/inbox/{pending['approval_url'].split('/')[-2]}/edit/"


def test_a_suggested_fact_is_reworded_as_one_sentence_and_taken_back(signed_in, me, asker):
    me.remember(statement="Lives in Oslo", key="home", since="2015")
    url = edit_url(asker.remember(statement="Lives in Prto", key="home", since="2024", quote="I live in Prto"))
    me.remember(statement="Has a cat")
    assert signed_in.get(url).context["form"]["words"].value() == "Lives in Prto"

    done = press(signed_in, url, words="Lives in\r\nPorto")
    (home,) = [fact for fact in me.recall()["facts"] if fact["key"]]
    assert (home["statement"], home["since"], home.get("quote") or "") == ("Lives in Porto", "2024", "")
    assert known_to(me) == ["Has a cat", "Lives in Porto"]
    assert "decided already" in press(signed_in, url, words="Lives in Faro").text

    take_back(signed_in, done)
    assert (known_to(me), len(sentences(signed_in))) == (["Has a cat", "Lives in Oslo"], 1)


def test_a_suggested_note_is_reworded(signed_in, me, asker):
    press(signed_in, edit_url(asker.capture_fragment(content="Lern", type="idea")), words="Learn\r\nthe cello")

    assert [note["content"] for note in me.search_notes()["notes"]] == ["Learn\nthe cello"]


@pytest.mark.parametrize("words", [" ", "a\0b", "long " * 20_000], ids=["blank", "nul", "long"])
def test_a_rewording_that_cannot_be_kept_stays_in_its_form(signed_in, me, asker, words):
    form = press(signed_in, edit_url(asker.remember(statement="Smokes")), words=words).context["form"]

    assert (bool(form.errors), form["words"].value(), known_to(me)) == (True, words, [])


def test_editing_what_is_not_one_sentence_opens_the_whole_text(signed_in, asker):
    url = edit_url(asker.put_page(source="profile", slug="tea", markdown="Green, mostly."))

    assert signed_in.get(url).url == url.removesuffix("edit/")


def test_the_page_that_an_agent_links_to_leads_with_the_sentence(signed_in, asker):
    page = signed_in.get(edit_url(asker.remember(statement="Smokes")).removesuffix("edit/")).text

    assert page.index("Remember</span> Smokes") < page.index("The exact change") < page.index("statement:")


PUBLIC = "---\nvisibility: public\n---\n"


def test_a_suggestion_names_the_readers_of_a_page_that_was_made_after_it(signed_in, me, asker):
    asker.remember(statement="Takes lithium")
    me.put_page(source="profile", slug="facts", markdown=PUBLIC)

    assert "Anyone, once you turn your public profile on" in signed_in.get("/app/inbox/").text


def test_the_other_agents_suggestions_show_once_the_chosen_one_has_none(signed_in, owner, asker):
    asker.remember(statement="Smokes")
    agent_for(owner, "*:suggest", label="Gemini").remember(statement="Likes tea")
    claude = inbox(signed_in)["agents"][0]
    chosen = f"?agent={claude['actor']}"
    assert sentences(signed_in, chosen) == [("Remember", "", "Smokes")]

    press(signed_in, "/app/inbox/decide/", agent=claude["actor"], up_to=claude["last"], reject="")

    assert sentences(signed_in, chosen) == [("Remember", "", "Likes tea")]


def accept_all(client):
    agent = inbox(client)["agents"][0]
    return press(client, "/app/inbox/accept-all/", agent=agent["actor"], up_to=agent["last"], accept="")


def test_accepting_all_takes_one_press_if_all_stay_private(signed_in, me, asker):
    asker.remember(statement="Likes tea")
    asker.put_page(source="profile", slug="trip", markdown="Porto.")

    assert "Accepted 2 suggestions." in accept_all(signed_in).text
    assert known_to(me) == ["Likes tea"]


def test_accepting_all_first_shows_those_that_are_not_private(signed_in, me, asker):
    me.put_page(source="career", slug="facts", markdown=PUBLIC)
    asker.remember(statement="Likes tea")
    asker.remember(statement="Was fired", source="career")
    asker.put_page(source="profile", slug="diary", markdown=f"{PUBLIC}Cried today.")
    asker.capture_fragment(content="Quit soon", type="idea", tier="friend")

    asked = plain_text(accept_all(signed_in))

    assert [words in asked for words in ("Was fired", "Cried today", "Quit soon", "Likes tea")] == [True] * 3 + [False]
    assert (known_to(me), inbox(signed_in)["paged"].paginator.count) == ([], 4)
    assert signed_in.get("/app/inbox/accept-all/").url == "/app/inbox/"
