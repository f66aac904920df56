import re

import pytest
from django.urls import reverse

from tests.agents import agent_for, grant_key

PLAN = {"source": "profile", "slug": "plan"}


@pytest.fixture
def asker(owner):
    return agent_for(owner, "*:suggest", label="Asker")


def id_of(answer):
    assert answer["status"] == "pending"
    return answer["approval_url"].split("/")[-2]


def url_of(answer):
    return reverse("changes:suggestion", args=[id_of(answer)])


def decide(client, **form):
    return client.post(reverse("changes:decide"), form, headers={"Referer": "/app/inbox/"}, follow=True).text


def typed(client, url, text):
    """The form that a browser sends when `text` is typed into the suggestion's editor."""
    hidden = dict(re.findall(r'name="(\w+-\d+)" value="(\w*)"', client.get(url).text))
    return hidden | {next(iter(hidden)).replace("version", "text"): text.replace("\n", "\r\n")}


def text(me):
    return me.get_page(**PLAN)["markdown"]


def author(me):
    return me.get_versions(**PLAN)["versions"][0]["author"]


def test_a_suggestion_is_applied_to_the_page_as_it_is_now(me, asker, signed_in):
    me.put_page(**PLAN, markdown="one\ntwo\n")
    suggested = asker.put_page(**PLAN, markdown="one\nTWO\n")
    left_alone = typed(signed_in, url_of(suggested), "one\nTWO\n")
    me.put_page(**PLAN, markdown="ONE\ntwo\n")
    signed_in.post(url_of(suggested), left_alone)
    assert (text(me), author(me)) == ("ONE\nTWO\n", "Asker")
    assert signed_in.post(url_of(suggested)).status_code == 409


def test_a_clash_is_shown_and_only_the_owners_own_text_settles_it(owner, me, asker, signed_in):
    me.put_page(**PLAN, markdown="one\n")
    suggested = asker.put_page(**PLAN, markdown="theirs\n")
    me.put_page(**PLAN, markdown="mine\n")
    assert "Left in the inbox" in decide(signed_in, accept=id_of(suggested))
    assert "does not fit" in signed_in.get(url_of(suggested)).text
    assert text(me) == "mine\n"
    signed_in.post(url_of(suggested), typed(signed_in, url_of(suggested), "mine\nand theirs\n"))
    assert (text(me), author(me)) == ("mine\nand theirs\n", owner.actor.label)


@pytest.mark.parametrize("write", ["put_page", "remember"])
def test_the_owner_sees_the_clash_with_a_hidden_page(owner, me, signed_in, write):
    me.put_page(**PLAN, markdown="Secret")
    words = {"markdown" if write == "put_page" else "statement": "Hello"}
    suggested = agent_for(owner, "profile:suggest:recruiter").call(write, PLAN | words)
    assert "taken this name" in decide(signed_in, accept=id_of(suggested))
    assert text(me) == "Secret"


def test_typed_text_survives_a_refusal_and_a_change_underneath(me, asker, signed_in):
    me.put_page(**PLAN, markdown="one\n")
    url = url_of(asker.put_page(**PLAN, markdown="one\ntwo\n"))
    broken = signed_in.post(url, typed(signed_in, url, "---\ntags: [oops\n---\n"))
    assert (broken.status_code, "tags: [oops" in broken.text) == (400, True)
    form = typed(signed_in, url, "one\nmy wording\n")
    me.put_page(**PLAN, markdown="zero\none\n")
    stale = signed_in.post(url, form)
    assert (stale.status_code, "my wording" in stale.text, text(me)) == (409, True, "zero\none\n")


def test_facts_and_notes_are_accepted_in_bulk_even_for_a_page_that_is_yet_to_exist(me, asker, signed_in):
    facts = [id_of(asker.remember(statement=statement)) for statement in ("One", "Two", "Three")]
    note = id_of(asker.capture_fragment(content="An idea", type="idea"))
    assert "Accepted 3 suggestions" in decide(signed_in, accept="", chosen=[*facts[:2], note])
    assert sorted(fact["statement"] for fact in me.recall()["facts"]) == ["One", "Two"]
    assert [one["content"] for one in me.search_notes()["notes"]] == ["An idea"]
    assert "Tick the suggestions" in decide(signed_in, accept="")


def test_a_note_can_be_reworded(me, asker, signed_in):
    url = url_of(asker.capture_fragment(content="An idae", type="idea"))
    signed_in.post(url, typed(signed_in, url, "An idea"))
    assert [one["content"] for one in me.search_notes()["notes"]] == ["An idea"]


def test_a_batch_with_one_clash_saves_nothing(me, asker, signed_in):
    pages = [{"source": "profile", "slug": slug, "markdown": "theirs"} for slug in ("other", "plan")]
    suggested = asker.put_pages(pages=pages)
    me.put_page(**PLAN, markdown="mine")
    decide(signed_in, accept=id_of(suggested))
    assert [page["slug"] for page in me.list_pages()["pages"]] == ["plan"]


def test_a_rejected_suggestion_does_not_come_back_unless_the_owner_reconsiders(me, asker, signed_in):
    suggested = asker.remember(statement="Likes durian")
    decide(signed_in, reject=id_of(suggested))
    assert asker.remember(statement="Likes durian")["status"] == "duplicate"
    assert "durian" not in signed_in.get(reverse("inbox")).text
    signed_in.post(reverse("changes:reconsider", args=[id_of(suggested)]))
    assert "durian" in signed_in.get(reverse("inbox")).text


def test_a_wider_tier_says_who_will_see_the_page(owner, me, signed_in):
    grant_key(owner, "profile:read:recruiter", label="Headhunter")
    grant_key(owner, "career:read:recruiter", label="Elsewhere")
    me.put_page(**PLAN, markdown="Hi")
    agent_for(owner, "*:write").put_page(**PLAN, markdown="---\nvisibility: public\n---\nHi")
    shown = signed_in.get(reverse("inbox")).text
    assert "Anyone on the internet" in shown
    assert "Newly able to read it: Headhunter<" in shown


def test_neither_an_agent_nor_a_stranger_can_decide(owner, stranger, me, asker, client):
    suggested = asker.remember(statement="Trust me")
    bearer = {"Authorization": f"Bearer {grant_key(owner, '*:publish')[1]}"}
    for url in (url_of(suggested), reverse("changes:decide")):
        assert "/accounts/login/" in client.post(url, {"accept": id_of(suggested)}, headers=bearer).url
    client.force_login(stranger)
    assert client.post(url_of(suggested)).status_code == 404
    decide(client, reject=id_of(suggested))
    client.force_login(owner)
    assert "Accepted 1 suggestion" in decide(client, accept=id_of(suggested))
