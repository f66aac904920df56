import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from contexts.features.imports.services import run
from contexts.features.imports.services.run import take_turn
from tests.agents import as_owner
from tests.contexts.features.imports.packing import fixture, zipped
from tests.support.browser import check_page


@pytest.fixture
def upload(signed_in, owner, run_jobs):
    """Uploads the files, lets the worker read them, and gives the import's address."""

    def send(files):
        chosen = [SimpleUploadedFile(name, data) for name, data in files.items()]
        address = signed_in.post("/app/import/", {"file": chosen}).url
        run_jobs(owner, queue="bulk")
        return address

    return send


def boxes(response):
    return {int(pk): bool(on) for pk, on in re.findall(r'name="take" value="(\d+)"( checked)?', response.text)}


def slugs(owner):
    return sorted(f"{page['source']}/{page['slug']}" for page in as_owner(owner).list_pages(limit=200)["pages"])


def test_from_dropping_a_file_to_undoing_it(page, owner):
    files = fixture("obsidian") | {"About.md": fixture("personal-context")["context/about.md"]}
    page.goto("/app/import/")
    page.locator("[type=file]").set_input_files(
        {"name": "Vault.zip", "mimeType": "application/zip", "buffer": zipped(files)}
    )

    page.get_by_label("Give it that tier").check()
    page.get_by_role("button", name="To import").click()
    page.get_by_text("1 item states a tier in its file").wait_for()
    page.get_by_role("checkbox", name="Daily").uncheck()
    page.get_by_text("Put it all in one folder").click()
    page.get_by_label("Or in a new source").fill("Old Notes")
    page.get_by_text("Show the text").first.click()
    check_page(page, "import-preview")
    assert slugs(owner) == []
    page.get_by_role("button", name="Import what is ticked").click()

    page.get_by_text("7 items were added").wait_for()
    page.get_by_text("You unticked it.").wait_for()
    check_page(page, "import-report")
    assert slugs(owner) == [f"old-notes/{s}" for s in ("about", "bea", "bea-2", "my-trip", "packing-list", "杭州")]

    page.get_by_role("link", name="Undo this import").click()
    page.get_by_role("button", name=re.compile("^Undo")).click()
    page.goto("/app/import/")
    page.get_by_text("Undone", exact=True).wait_for()
    check_page(page)
    assert slugs(owner) == []


def test_the_progress_bar_gives_way_to_the_report(page, signed_in, owner, upload, run_jobs):
    address = upload({"a.md": b"a"})
    signed_in.post(f"{address}review/", {"confirm": ""})

    page.goto(address)
    assert page.get_by_role("progressbar", name="Importing: 0 of 1").is_visible()
    check_page(page, "import-progress")
    run_jobs(owner, queue="bulk")
    page.get_by_text("1 item was added").wait_for()


def test_pasted_memories_become_facts(signed_in, owner, run_jobs):
    address = signed_in.post("/app/import/", {"text": "[2026-01-15] - 不吃辣\r\n[unknown] - <b>Rows</b>"}).url
    run_jobs(owner, queue="bulk")

    assert "&lt;b&gt;Rows&lt;/b&gt;" in signed_in.get(address).text
    signed_in.post(f"{address}review/", {"confirm": "", "source": "health"})
    run_jobs(owner, queue="bulk")
    assert slugs(owner) == ["health/memories"]
    assert {fact["statement"] for fact in as_owner(owner).recall()["facts"]} == {"不吃辣", "<b>Rows</b>"}


def test_ticks_survive_turning_the_page(signed_in, owner, upload, run_jobs):
    address = upload({"notes.zip": zipped({f"{n:02}.md": "x" for n in range(52)})})
    first = signed_in.post(f"{address}review/", {"all": "off"}, follow=True)
    assert not any(boxes(first).values())
    assert "Nothing is ticked" in signed_in.post(f"{address}review/", {"confirm": ""}, follow=True).text

    shown = list(boxes(first))
    second = signed_in.post(f"{address}review/", {"shown": shown, "take": shown[:1], "page": 2}, follow=True)
    shown = list(boxes(second))
    signed_in.post(f"{address}review/?page=2", {"shown": shown, "take": shown[1:], "confirm": ""})
    run_jobs(owner, queue="bulk")

    assert slugs(owner) == ["notes/00", "notes/51"]


def test_several_files_are_one_import(signed_in, upload):
    preview = signed_in.get(upload({name: fixture("linkedin")[name] for name in ("Profile.csv", "Skills.csv")})).text

    assert "Résumé of Ada Chen" in preview
    assert "C++" in preview


def test_a_bad_source_name_is_refused_and_the_ticks_are_kept(signed_in, upload):
    address = upload({"a.md": b"a"})
    shown = list(boxes(signed_in.get(address)))

    response = signed_in.post(f"{address}review/", {"shown": shown, "new_source": "../x", "confirm": ""})

    assert "cannot be a name" in response.text
    assert boxes(response) == {shown[0]: False}


def test_an_unreadable_upload_says_why_and_can_be_discarded(signed_in, upload):
    address = upload({"a.zip": zipped({"../a.md": "a"})})

    assert "points outside its ZIP" in signed_in.get(address).text
    signed_in.post(f"{address}discard/")
    assert signed_in.get(address).status_code == 404
    assert "Choose a file first" in signed_in.post("/app/import/", follow=True, HTTP_REFERER="/app/import/").text


def test_stopping_keeps_what_is_in_and_reports_the_rest(signed_in, owner, upload, run_jobs, monkeypatch):
    address = upload({"notes.zip": zipped({f"{n}.md": "x" for n in range(3)})})
    signed_in.post(f"{address}review/", {"confirm": ""})
    monkeypatch.setattr(run, "TURN_SECONDS", 0)
    monkeypatch.setattr(run, "PAGES_A_STEP", 1)
    take_turn(owner)
    take_turn(owner)

    report = signed_in.post(f"{address}stop/", follow=True).text
    run_jobs(owner, queue="bulk")

    assert report.count("You stopped the import") == 2
    assert slugs(owner) == ["notes/0"]


def test_an_import_is_its_owners_alone(signed_in, owner, stranger, upload):
    address = upload({"a.md": b"a"})

    signed_in.force_login(stranger)
    assert signed_in.get(address).status_code == 404
    for action in ("review", "stop", "discard"):
        assert signed_in.post(f"{address}{action}/", {"confirm": ""}).status_code == 404
    signed_in.force_login(owner)
    assert len(boxes(signed_in.get(address))) == 1


def lives_of(owner):
    found = as_owner(owner).recall(include_past=True)["facts"]
    return {
        fact["statement"]: (fact["id"].partition("/")[0], fact["entity"].replace(owner.handle, ""), fact["ended"])
        for fact in found
    }


def test_the_owner_settles_conflicts_and_moves_a_fact(page, owner, upload, run_jobs, no_model):
    me = as_owner(owner)
    me.remember(statement="Works at Fjord", since="2019")
    me.remember(statement="Keeps three goats", since="2025")
    text = (
        "Sure! Here is what I remember:\n[2021] Lives in Graz\n[2024-05] Lives in Linz\n[2023] Works at the mill\n"
        "[2020] Keeps two goats\n- Takes 5 mg of ramipril\n- Sleeps badly\n- Brother, Emeka\n  - Lives in Ulm"
    )
    address = upload({"memories.txt": text.encode()})

    page.goto(address)
    page.get_by_label("Source for memories.txt, line 7").select_option("health")
    check_page(page, "import-preview-facts")
    page.get_by_role("button", name="Conflicts").click()
    for statement, answer in [("Linz", "This one"), ("the mill", "This one"), ("two goats", "The other")]:
        page.get_by_role("listitem").filter(has_text=statement).get_by_label(f"{answer} ends").check()
    page.get_by_role("button", name="Import what is ticked").click()
    page.get_by_role("progressbar").wait_for()
    run_jobs(owner, queue="bulk")

    page.get_by_text("It is the assistant’s own remark").wait_for()
    page.get_by_role("link", name="Conflicts").click()
    page.get_by_text("Works at Fjord").wait_for()
    check_page(page, "import-report-conflicts")
    assert lives_of(owner) == {
        "Lives in Graz": ("profile", "", "2024-05"),
        "Lives in Linz": ("profile", "", None),
        "Works at Fjord": ("profile", "", "2023"),
        "Works at the mill": ("profile", "", None),
        "Keeps two goats": ("profile", "", "2025"),
        "Keeps three goats": ("profile", "", None),
        "Takes 5 mg of ramipril": ("health", "", None),
        "Sleeps badly": ("health", "", None),
        "Brother, Emeka": ("profile", "Emeka", None),
        "Lives in Ulm": ("profile", "Emeka", None),
    }

    page.get_by_role("link", name="Undo this import").click()
    page.get_by_role("button", name=re.compile("^Undo")).click()
    page.wait_for_load_state()
    assert lives_of(owner) == dict.fromkeys(["Works at Fjord", "Keeps three goats"], ("profile", "", None))


def test_a_fact_that_changed_since_the_preview_is_not_ended(signed_in, owner, upload, run_jobs, no_model):
    as_owner(owner).remember(statement="Lives in Graz", key="home")
    address = upload({"a.txt": b"- Lives in Linz"})
    (row,) = boxes(signed_in.get(address))
    as_owner(owner).remember(statement="Lives in Ulm", key="home")

    signed_in.post(f"{address}review/", {"shown": row, "take": row, f"resolution-{row}": "replace", "confirm": ""})
    run_jobs(owner, queue="bulk")

    assert lives_of(owner)["Lives in Ulm"] == lives_of(owner)["Lives in Linz"] == ("profile", "", None)


def test_the_preview_asks_who_the_owner_is(page, owner, upload, run_jobs, no_model):
    records = [{"id": 1, "memory": "Rows", "user_id": "ada"}, {"id": 2, "memory": "Sings", "user_id": "bo"}]
    page.goto(upload({"m.json": json.dumps(records).encode()}))

    for name in ("bo", "ada"):
        page.get_by_role("radio", name=name, exact=True).check()
        page.get_by_role("button", name="Update the preview").click()
        page.get_by_text("It is another person’s memory.").wait_for()
    page.get_by_role("button", name="Tick all", exact=True).click()
    check_page(page, "import-preview-people")
    page.get_by_role("button", name="Import what is ticked").click()
    page.get_by_role("progressbar").wait_for()
    run_jobs(owner, queue="bulk")

    assert lives_of(owner) == {"Rows": ("profile", "", None)}


def test_a_tier_in_an_obsidian_vault_needs_the_owners_word(signed_in, owner, upload, run_jobs):
    notes = {f"{name}.md": "---\nvisibility: public\n---\nText" for name in "ab"}
    address = upload({"v.zip": zipped(notes | {".obsidian/app.json": "{}"})})
    rows = list(boxes(signed_in.get(address)))

    signed_in.post(f"{address}review/", {"shown": rows, "take": rows, "widen": rows[1:], "confirm": ""})
    run_jobs(owner, queue="bulk")

    tiers = {page["slug"]: page["visibility"] for page in as_owner(owner).list_pages()["pages"]}
    assert tiers == {"a": "private", "b": "public"}


def test_a_preview_with_nothing_new_still_says_that_the_encoding_was_a_guess(signed_in, owner, upload, run_jobs):
    text = "- 住在成都，喜欢火锅\n- 不吃香菜\n- 养了两只猫\n"
    first = upload({"a.txt": text.encode()})
    signed_in.post(f"{first}review/", {"confirm": ""})
    run_jobs(owner, queue="bulk")

    preview = signed_in.get(upload({"a.txt": text.encode("gbk")})).text

    assert ("nothing new to import" in preview, "which is a guess: a.txt" in preview) == (True, True)
