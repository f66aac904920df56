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

    page.get_by_text("1 item states a tier in its file").wait_for()
    page.get_by_label("Daily").uncheck()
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
