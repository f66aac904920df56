import hashlib
import json

import pytest

from tests.agents import agent_for

pytestmark = pytest.mark.usefixtures("no_model")

PAGE = {"source": "profile", "slug": "about"}
WITH_RECORDS = "Hello\n\n## Facts\n- id: tea\n  statement: Likes tea\n\n## Timeline\n- 2024 | Moved\n"


def found(agent, query):
    return [hit["id"] for hit in agent.search(query=query)["results"]]


@pytest.mark.parametrize("markdown", ["", "\ufeff---\r\ntitle: Ada\r\n---\r\n我不吃辣  ", "no newline\t", "a\n\n\n"])
def test_text_is_stored_byte_for_byte(me, markdown):
    written = me.put_page(**PAGE, markdown=markdown)
    assert written["hash"] == hashlib.sha256(markdown.encode()).hexdigest()
    assert me.get_page(**PAGE)["markdown"] == markdown
    assert me.put_page(**PAGE, markdown=markdown)["status"] == "unchanged"


def test_frontmatter_is_read_as_typed_after_a_bom_and_with_crlf(me):
    me.put_page(**PAGE, markdown="\ufeff---\r\ntitle: 2027\r\ntags: [no, 1.10]\r\ntier: friend\r\nmine: x\r\n---\r\n")
    page = me.get_page(**PAGE)
    assert (page["title"], page["visibility"], page["frontmatter"]["mine"]) == ("2027", "friend", "x")
    assert me.get_tags(**PAGE)["tags"] == ["no", "1.10"]


def test_broken_yaml_names_its_line_and_leaves_the_page(me):
    me.put_page(**PAGE, markdown="Good")
    refusal = me.put_page(**PAGE, markdown="---\ntitle: Ada\ntags: [a, b\n---\n")
    assert refusal["error"] == "invalid"
    assert "ine 3" in refusal["message"]
    assert me.get_page(**PAGE)["markdown"] == "Good"


def test_a_stale_hash_is_a_conflict_but_a_retry_is_not(me):
    first = me.put_page(**PAGE, markdown="One", hash="")["hash"]
    assert me.put_page(**PAGE, markdown="Two", hash=first)["status"] == "saved"
    assert me.put_page(**PAGE, markdown="Two", hash=first)["status"] == "unchanged"
    for stale in (first, ""):
        assert me.put_page(**PAGE, markdown="Three", hash=stale)["error"] == "conflict"


def test_overwriting_drops_facts_only_with_a_hash(me):
    hash = me.put_page(**PAGE, markdown=WITH_RECORDS)["hash"]
    assert "1 facts and 1 timeline entries" in me.put_page(**PAGE, markdown="Bye")["message"]
    assert me.put_page(**PAGE, markdown="Bye", hash=hash)["status"] == "saved"
    assert me.recall()["facts"] == me.get_timeline()["entries"] == []


def test_edits_apply_in_order_and_each_must_match_once(me):
    hash = me.put_page(**PAGE, markdown="red green aaa")["hash"]
    for search, problem in (("blue", "not in the page"), ("aa", "more than once"), ("", "more than once")):
        assert problem in me.edit_page(**PAGE, hash=hash, edits=[{"search": search, "replace": ""}])["message"]
    edits = [{"search": "red", "replace": "blue"}, {"search": "blue green", "replace": "cyan"}]
    assert me.edit_page(**PAGE, hash=hash, edits=edits)["status"] == "saved"
    assert me.get_page(**PAGE)["markdown"] == "cyan aaa"


def test_an_edit_keeps_the_index_in_step(me):
    hash = me.put_page(**PAGE, markdown="I like cycling and chess")["hash"]
    me.edit_page(**PAGE, hash=hash, edits=[{"search": "chess", "replace": "my kayak"}])
    assert found(me, "cycling") == found(me, "kayak") == ["profile/about"]
    assert found(me, "chess") == []


def test_one_huge_word_does_not_spoil_a_page(me):
    assert me.put_page(**PAGE, markdown=f"before {'x' * 20_000} lighthouse")["status"] == "saved"
    assert found(me, "lighthouse") == ["profile/about"]


def test_a_deleted_page_is_gone_until_restored_or_written_again(me):
    me.put_page(**PAGE, markdown=WITH_RECORDS)
    me.delete_page(**PAGE)
    assert me.get_page(**PAGE)["error"] == "not_found"
    assert found(me, "tea") == me.recall()["facts"] == []
    assert me.restore_page(**PAGE)["status"] == "saved"
    assert found(me, "tea") == ["profile/about#tea"]
    me.delete_page(**PAGE)
    me.put_page(**PAGE, markdown="New")
    assert me.get_page(**PAGE)["markdown"] == "New"


def test_one_slug_rule_serves_every_operation(me):
    me.put_page(source="Profile", slug="My Trip", markdown="One")
    me.save_context(slug="my-trip", title="Trip", body="Two")
    assert [page["slug"] for page in me.list_pages()["pages"]] == ["my-trip"]
    for slug in ("../x", "a/b", "", "x" * 81):
        assert me.put_page(source="profile", slug=slug, markdown="")["error"] == "invalid"


def test_a_batch_is_all_or_nothing(me):
    pages = [{**PAGE, "markdown": "Fine"}, {"source": "profile", "slug": "b", "markdown": "---\ntier: nobody\n---\n"}]
    assert me.put_pages(pages=pages)["message"].startswith("Page 2:")
    assert me.put_pages(pages=[pages[0], pages[0]])["error"] == "invalid"
    assert me.list_pages()["pages"] == []


def test_a_batch_with_one_wide_page_waits_whole(owner, me):
    pages = [{**PAGE, "markdown": "Fine"}, {"source": "profile", "slug": "b", "markdown": "---\ntier: public\n---\n"}]
    assert agent_for(owner, "profile:write").put_pages(pages=pages)["status"] == "pending"
    assert me.list_pages()["pages"] == []


def test_only_publish_changes_what_is_or_would_be_wider_than_private(owner):
    writer, publisher = agent_for(owner, "profile:write"), agent_for(owner, "profile:publish")
    public = "---\nvisibility: public\n---\nHello"
    assert writer.put_page(**PAGE, markdown=public)["status"] == "pending"
    was_public = publisher.put_page(**PAGE, markdown=public)["hash"]
    assert writer.add_tag(**PAGE, tag="x")["status"] == "pending"
    assert writer.put_page(**PAGE, markdown="Private now")["status"] == "pending"
    assert writer.delete_page(**PAGE)["status"] == "pending"
    assert publisher.put_page(**PAGE, markdown="Private now")["status"] == "saved"
    assert writer.revert_version(**PAGE, hash=was_public)["status"] == "pending"
    assert writer.get_page(**PAGE)["visibility"] == "private"


def test_versions_name_their_authors_and_a_revert_adds_one(owner, me):
    first = me.put_page(**PAGE, markdown="One")["hash"]
    agent = agent_for(owner, "profile:write", label="Helper")
    agent.put_page(**PAGE, markdown="Two")
    me.revert_version(**PAGE, hash=first)
    assert [version["author"] for version in agent.get_versions(**PAGE)["versions"]] == [
        owner.handle,
        "Helper",
        owner.handle,
    ]
    assert me.get_page(**PAGE)["markdown"] == "One"


def test_save_context_keeps_what_it_was_not_given(me):
    me.put_page(**PAGE, markdown=f"---\ntier: friend\nmine: x\ntags: [old]\n---\n{WITH_RECORDS}")
    me.save_context(slug="about", title="Plan: 2027", body="Rest")
    section = me.get_context(slug="about")
    assert (section["title"], section["tier"], section["tags"]) == ("Plan: 2027", "friend", ["old"])
    assert section["body"].startswith("Rest")
    assert len(me.recall()["facts"]) == len(me.get_timeline()["entries"]) == 1
    assert me.get_context(slug="about", viewer_tier="recruiter")["error"] == "not_found"


def test_an_array_sent_as_a_string_is_decoded_only_where_one_is_expected(me):
    me.save_context(slug="about", title='["a"]', body="{}", tags=json.dumps(["a", "b"]), tier=None)
    section = me.get_context(slug="about")
    assert (section["title"], section["tags"]) == ('["a"]', ["a", "b"])


def test_an_unknown_argument_is_refused_by_name(me):
    assert "“visibility” is not an argument" in me.save_context(slug="a", title="A", body="", visibility="x")["message"]


def test_a_line_that_was_not_read_as_a_fact_gets_a_warning(me):
    assert "Line 2" in me.put_page(**PAGE, markdown="## Timeline\n- 2024-13-45 | Moved\n")["warnings"][0]


def test_a_cursor_walks_the_whole_list(me):
    me.put_pages(pages=[{"source": "profile", "slug": f"p{number}", "markdown": ""} for number in range(5)])
    slugs, cursor = [], None
    for _ in range(3):
        answer = me.list_pages(limit=2, cursor=cursor)
        slugs, cursor = slugs + [page["slug"] for page in answer["pages"]], answer["next_cursor"]
    assert (slugs, cursor) == (["p0", "p1", "p2", "p3", "p4"], None)
    assert me.list_pages(cursor="-1")["error"] == me.list_pages(limit=0)["error"] == "invalid"


def test_query_filters_by_type_tag_and_time(me):
    me.put_page(source="career", slug="old", markdown="---\ntype: job\ntags: [c]\n---\n")
    me.put_page(**PAGE, markdown="")
    newer, older = me.query()["pages"]
    assert me.query(type="job")["pages"] == me.query(tag="c")["pages"] == [older]
    assert me.query(updated_after=older["updated_at"])["pages"] == [newer]
    assert me.query(updated_before="2001-01-01")["pages"] == []
    assert me.query(updated_after="yesterday")["error"] == "invalid"


def test_a_context_section_that_brings_frontmatter_has_one_block(me):
    me.save_context(slug="tea", title="Tea", body="---\ntitle: Old\ntags: [drink]\n---\nOolong.\n")

    assert me.get_page(source="profile", slug="tea")["markdown"] == "---\ntitle: Tea\ntags: [drink]\n---\nOolong.\n"
