"""An export brings the whole account, and into one that is in use it asks about conflicts and doubles nothing."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.tenancy import owner_scope
from contexts.core.access import Access
from contexts.features.imports.models import Import
from contexts.features.sources.services import set_purpose
from contexts.kinds.choices.models import thresholds_of
from contexts.kinds.choices.services.preferences import set_thresholds
from publicsite.models import Profile
from publicsite.selectors.profiles import profile_of
from tests.agents import as_owner
from tests.contexts.features.imports.packing import zipped
from tests.contexts.features.vault.lives import exported
from tests.grants.oauth.program import caller
from tests.publicsite.people import publish
from tests.publicsite.sites.builder import go_live, put
from tests.support.browser import check_page

pytestmark = pytest.mark.usefixtures("no_model")

CV = {"source": "career", "slug": "cv"}


@pytest.fixture
def them(stranger):
    return as_owner(stranger)


@pytest.fixture
def move(owner, stranger, run_jobs):
    """Imports the owner's export into the other account. `answer` gives the form's fields for a row of the preview."""

    def run(answer=lambda row: {}, entries=None):
        browser = caller(stranger)
        upload = SimpleUploadedFile("export.zip", zipped(entries or exported(owner)))
        path = browser.post("/app/import/", {"file": upload}).url
        run_jobs(stranger)
        with owner_scope(stranger.pk):
            job = Import.objects.filter(owner=stranger).latest("pk")
            rows = list(job.rows.filter(outcome__in=["waiting", "unticked"]))
        form = {"confirm": "", "shown": [row.pk for row in rows], "take": []}
        for row in rows:
            given = answer(row)
            if given.get("take", row.outcome == "waiting"):
                form["take"].append(row.pk)
            form[f"resolution-{row.pk}"] = given.get("resolution", row.resolution)
        browser.post(f"{path}review/", form)
        run_jobs(stranger)
        return rows

    return run


def settings_of(owner):
    owner.refresh_from_db()
    with owner_scope(owner.pk):
        profile, purposes = profile_of(owner), dict(Access.of_owner(owner).sources().values_list("name", "purpose"))
        return [profile.name, profile.headline, purposes["health"], thresholds_of(owner).answer_from, owner.time_zone]


def choose_settings(owner, name, headline, purpose, threshold, time_zone):
    Profile.objects.update_or_create(owner=owner, defaults={"name": name, "headline": headline})
    owner.time_zone = time_zone
    owner.save()
    with owner_scope(owner.pk):
        set_purpose(Access.of_owner(owner), id="health", purpose=purpose)
        set_thresholds(Access.of_owner(owner), answer_from=threshold, related_from=0.4, most_related=3)


def facts_of(agent):
    return sorted(
        (fact["statement"], fact["key"], bool(fact["ended"])) for fact in agent.recall(include_past=True)["facts"]
    )


ADA = ["Ada Lovelace", "Engines", "Only what my GP said", 0.99, "Asia/Shanghai"]


def test_settings_and_releases_arrive_once_and_nothing_goes_public(owner, stranger, me, them, move):
    choose_settings(owner, *ADA)
    publish(owner)
    go_live(owner)
    put(me, {"index.html": "A draft"}, note="In navy")
    move()

    assert settings_of(stranger) == ADA
    arrived, sent = them.list_sites(), me.list_sites()["releases"]
    assert [(one["sha256"], one["note"]) for one in arrived["releases"]] == [
        (one["sha256"], one["note"]) for one in sent
    ]
    assert (arrived["live_release_id"], profile_of(stranger).is_on) == (None, False)
    assert {row.kind for row in move()} == {"release"}
    assert len(them.list_sites()["releases"]) == 2


def test_a_setting_that_the_owner_chose_changes_only_if_ticked(owner, stranger, move):
    choose_settings(owner, *ADA)
    choose_settings(stranger, "Augusta", "", "Sleep", 0.5, "Europe/Oslo")
    move(lambda row: {"take": True} if "0.99" in row.title else {})
    assert settings_of(stranger) == ["Augusta", "Engines", "Sleep", 0.99, "Europe/Oslo"]


def test_a_made_up_setting_is_refused_alone(owner, stranger, move):
    choose_settings(owner, *ADA)
    entries = exported(owner)
    entries[".oneself/lists/choice_settings.jsonl"] = b'{"answer_from": 7}'
    entries[".oneself/lists/profile.jsonl"] = json.dumps({"name": "x" * 500, "headline": "Engines"}).encode()
    entries[".oneself/manifest.json"] = entries[".oneself/manifest.json"].replace(b"Asia/Shanghai", b"Mars/Olympus")
    move(entries=entries)
    assert settings_of(stranger) == ["", "Engines", "Only what my GP said", 0.9, "UTC"]


@pytest.mark.parametrize(
    ("since", "answer", "homes"),
    [
        ("2015", {}, [("Lives in Berlin", "home", False), ("Lives in Lisbon", "home", True)]),
        ("2024", {"take": True}, [("Lives in Berlin", "home", True), ("Lives in Lisbon", "home", False)]),
        (
            "2024",
            {"take": True, "resolution": "keep_both"},
            [("Lives in Berlin", "home", False), ("Lives in Lisbon", None, False)],
        ),
        ("2024", {}, [("Lives in Berlin", "home", False)]),
    ],
)
def test_two_values_of_a_key_are_a_question_and_one_holds(me, them, move, since, answer, homes):
    me.remember(statement="Lives in Lisbon", key="home", since=since)
    them.remember(statement="Lives in Berlin", key="home", since="2020")
    for agent, statement in ((me, "Likes tea"), (them, "likes tea."), (me, "Plays chess")):
        agent.remember(statement=statement)

    (question,) = [row for row in move(lambda row: answer if row.conflict_with else {}) if row.conflict_with]
    assert question.title == "Lives in Lisbon"
    expected = [*homes, ("Plays chess", None, False), ("likes tea.", None, False)]
    assert facts_of(them) == expected
    move()
    assert facts_of(them) == expected


@pytest.mark.parametrize(
    ("answer", "ended"), [({}, []), ({"resolution": "replace"}, ["Berlin"]), ({"resolution": "as_past"}, ["Lisbon"])]
)
def test_facts_without_a_key_that_may_not_both_hold_are_a_question(me, them, move, answer, ended):
    for statement in ("Lives in Lisbon", "Works at Fjord", "Works at the mill"):
        me.remember(statement=statement)
    for statement in ("Lives in Berlin", "Works at Fjord"):
        them.remember(statement=statement)

    rows = move(lambda row: answer if row.conflict_with else {})
    move()

    assert [row.title for row in rows if row.conflict_with] == ["Lives in Lisbon"]
    homes = [(f"Lives in {city}", None, city in ended) for city in ("Berlin", "Lisbon")]
    assert facts_of(them) == [*homes, ("Works at Fjord", None, False), ("Works at the mill", None, False)]


def take_all(row):
    return {"take": True}


def test_a_fact_that_has_ended_in_the_export_is_not_doubled_and_can_be_ticked_later(me, them, move):
    for agent in (me, them):
        agent.remember(statement="Lives in Oslo", key="home", since="2015")
    them.remember(statement="Rows", since="2015")
    me.forget(id=me.remember(statement="Rows", since="2015")["id"], outcome="ended")
    me.remember(statement="Lives in Bergen", key="home", since="2022")
    me.remember(statement="Sings")

    move()
    assert facts_of(them) == [("Lives in Oslo", "home", False), ("Rows", None, False), ("Sings", None, False)]
    move(take_all)
    assert facts_of(them) == facts_of(me)


def test_a_later_export_brings_back_a_forgotten_fact_only_if_ticked(me, them, move):
    golf = me.remember(statement="Plays golf")
    move()
    them.forget(id=golf["id"])
    me.remember(statement="Sings")

    move()
    assert facts_of(them) == [("Sings", None, False)]
    move(take_all)
    assert facts_of(them) == facts_of(me)


def test_links_follow_a_page_that_gets_a_new_name(me, them, move):
    for slug, text in {"cv": "Pilot", "cv-2": "Clerk", "index": "[[cv|new]] [[career/cv-2]]"}.items():
        me.put_page(source="career", slug=slug, markdown=text)
    them.put_page(**CV, markdown="Cook")
    them.put_page(source="career", slug="mine", markdown="[[cv]]")

    move()
    move()

    slugs = [page["slug"] for page in them.list_pages()["pages"]]
    texts = {slug: them.get_page(source="career", slug=slug)["markdown"] for slug in slugs}
    pilot, clerk = (next(slug for slug in slugs if texts[slug] == text) for text in ("Pilot", "Clerk"))
    assert (texts["index"], texts["mine"]) == (f"[[{pilot}|new]] [[career/{clerk}]]", "[[cv]]")
    assert len(texts) == 5


def test_what_both_accounts_were_told_is_not_doubled(me, them, move):
    for agent in (me, them):
        agent.remember(statement="Likes tea", id=f"by-{agent.access.owner.pk}")
        agent.capture_fragment(content="Buy a kayak", type="todo")
        agent.record_choice(
            id=agent.ask_user(question="Tea?", options=[{"label": "Yes"}, {"label": "No"}])["id"], choice="Yes"
        )
        agent.add_timeline_entry(**CV, date="2024", title="Joined Acme")
    me.add_timeline_entry(**CV, date="2025", title="Left Acme")

    assert [row.origin for row in move()] == ["career/cv.md"]
    assert [entry["title"] for entry in them.get_timeline()["entries"]] == ["Left Acme", "Joined Acme"]


@pytest.mark.parametrize(
    ("mine", "resolution", "texts"),
    [
        ("First draft", None, ["Second draft"]),
        ("My own", None, ["My own", "Second draft"]),
        ("My own", "replace", ["Second draft"]),
        ("My own", "as_past", ["My own"]),
    ],
)
def test_a_page_that_differs_is_a_question_and_a_later_version_replaces(me, them, move, mine, resolution, texts):
    for text in ("First draft", "Second draft"):
        me.put_page(**CV, markdown=text)
    them.put_page(**CV, markdown=mine)

    (row,) = move(lambda row: {"take": True, "resolution": resolution or row.resolution})
    assert (row.conflict_with, row.is_doubtful) == ("career/cv", mine == "First draft")
    assert [
        them.get_page(source="career", slug=page["slug"])["markdown"] for page in them.list_pages()["pages"]
    ] == texts


def test_the_preview_shows_its_questions(page, owner, stranger, me, them, run_jobs):
    choose_settings(stranger, *ADA)
    choose_settings(owner, "Augusta", "", "Sleep", 0.9, "UTC")
    go_live(stranger)
    for agent, city in ((me, "Berlin"), (them, "Lisbon")):
        agent.remember(statement=f"Lives in {city}", key="home")
        agent.put_page(**CV, markdown=f"Works in {city}")
    upload = SimpleUploadedFile("export.zip", zipped(exported(stranger)))
    path = caller(owner).post("/app/import/", {"file": upload}).url
    run_jobs(owner)

    page.goto(path)
    check_page(page, "merge")
    assert page.get_by_text("Lives in Berlin").count() == 1
