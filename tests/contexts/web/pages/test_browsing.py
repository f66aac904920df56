import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.tenancy import owner_scope
from contexts.kinds.pages.models import Link, Page, TimelineEntry
from tests.agents import agent_for

PAGE = "/app/pages/profile/about/"


@pytest.fixture
def about(me):
    return me.put_page(source="profile", slug="about", markdown="---\ntags: [me] # mine\n---\n# About\nHello.\n")


def stored(me):
    return me.get_page(source="profile", slug="about")


def titles(client, query=""):
    return [page.title for page in client.get(f"/app/pages/?{query}").context["paged"]]


def test_the_list_filters_by_source_tag_and_tier(signed_in, me, about):
    me.put_page(source="career", slug="cv", markdown="---\ntitle: CV\nvisibility: recruiter\n---\n")
    assert titles(signed_in) == ["CV", "About"]
    assert titles(signed_in, "order=title") == ["About", "CV"]
    assert titles(signed_in, "source=career") == titles(signed_in, "tier=recruiter") == ["CV"]
    assert titles(signed_in, "tag=me") == ["About"]
    assert titles(signed_in, "page=nonsense") == titles(signed_in, "page=99") == ["CV", "About"]


def test_a_page_shows_its_links_and_backlinks(signed_in, me, about):
    me.put_page(source="career", slug="cv", markdown="---\ntitle: CV\n---\nSee [[Profile/About]].")
    assert f'href="{PAGE}" rel="nofollow noopener noreferrer">About</a>' in signed_in.get("/app/pages/career/cv/").text
    assert '<a href="/app/pages/career/cv/">CV</a>' in signed_in.get(PAGE).text


def test_tags_tier_and_pin_change_only_their_own_lines(signed_in, me, about):
    signed_in.post(f"{PAGE}tags/", {"tag": "家"})
    signed_in.post(f"{PAGE}tags/", {"remove": "me"})
    signed_in.post(f"{PAGE}visibility/", {"tier": "friend"})
    signed_in.post(f"{PAGE}pin/", {"pinned": "yes"})
    assert stored(me)["markdown"] == "---\ntags: [家] # mine\nvisibility: friend\npinned: true\n---\n# About\nHello.\n"


def test_history_names_each_author_and_goes_back(signed_in, me, owner, about):
    edits = [{"search": "Hello", "replace": "Hello there"}]
    agent_for(owner, "profile:write", label="Helper").edit_page(
        source="profile", slug="about", hash=about["hash"], edits=edits
    )
    shown = signed_in.get(f"{PAGE}history/").text
    assert "Helper" in shown
    assert "<ins> there</ins>" in shown

    signed_in.post(f"{PAGE}history/{about['hash']}/revert/")
    assert stored(me)["hash"] == about["hash"]
    assert signed_in.get(f"{PAGE}history/unknown/").status_code == 404


def test_a_page_goes_to_the_trash_and_comes_back(signed_in, me, about):
    assert "is in the trash" in signed_in.post(f"{PAGE}delete/", follow=True).text
    assert stored(me)["error"] == "not_found"
    assert "profile/about" in signed_in.get("/app/pages/trash/").text
    signed_in.post(f"{PAGE}restore/")
    assert stored(me)["hash"] == about["hash"]


def test_a_source_is_added_described_deleted_and_restored(signed_in, me, about):
    assert "cannot be a name" in signed_in.post("/app/pages/sources/", {"id": "../x"}).text
    signed_in.post("/app/pages/sources/", {"id": "My Family"})
    signed_in.post("/app/sources/my-family/describe/", {"purpose": "Birthdays"})
    assert me.sources_list()["sources"][-1] == {"id": "my-family", "purpose": "Birthdays", "level": "publish"}

    assert "A whole source" in signed_in.post("/app/sources/profile/delete/", follow=True).text
    assert titles(signed_in) == []
    signed_in.post("/app/sources/profile/restore/")
    assert titles(signed_in) == ["About"]


def test_the_timeline_spans_pages_and_takes_new_events(signed_in, me):
    me.put_page(source="career", slug="cv", markdown="## Timeline\n- 2024-06 | Joined Example Ltd\n")
    event = {"source": "profile", "title": "Moved to Lisbon"}
    assert "is not a date" in signed_in.post("/app/timeline/", {**event, "date": "last spring"}).text
    assert titles(signed_in, "source=profile") == []

    entries = signed_in.post("/app/timeline/", {**event, "date": "2025年3月"}, follow=True).context["paged"]
    assert [(entry.date, entry.title) for entry in entries] == [
        ("2025-03", "Moved to Lisbon"),
        ("2024-06", "Joined Example Ltd"),
    ]


@pytest.mark.parametrize(
    ("query", "marked"), [("杭州", "<mark>杭州</mark>"), ("kayak (", "<mark>kayak</mark>s &lt;b&gt;")]
)
def test_search_marks_what_it_found(signed_in, me, no_model, query, marked):
    me.remember(statement="我住在杭州西湖附近")
    me.put_page(source="health", slug="sport", markdown="Two kayaks <b>")
    assert marked in signed_in.get("/app/search/", {"q": query}).text


def test_nobody_else_reaches_a_page(client, stranger, about):
    assert client.get(PAGE).url.startswith("/accounts/login/")
    client.force_login(stranger)
    for path in ("", "edit/", "move/", "history/", f"history/{about['hash']}/"):
        assert client.get(PAGE + path).status_code == 404
    assert client.post(f"{PAGE}delete/").status_code == 404


def test_with_5000_pages_every_list_is_paged_in_a_fixed_number_of_queries(signed_in, me, owner, about):
    for number in range(12):
        me.remember(statement=f"Fact {number}", slug="about")
    with owner_scope(owner.pk):
        placed = {"owner": owner, "source": "profile"}
        pages = Page.objects.bulk_create(
            Page(**placed, public_id=f"profile/p{n}", slug=f"p{n}", title=f"Page {n}", tags=[f"tag{n % 9}"])
            for n in range(5000)
        )
        Page.objects.filter(pk__in=[page.pk for page in pages[-100:]]).update(deleted_at=timezone.now())
        rows = [
            {**placed, "page": page, "public_id": f"{page.public_id}#a", "author": owner.actor} for page in pages[:200]
        ]
        TimelineEntry.objects.bulk_create(TimelineEntry(**row, date="2020") for row in rows)
        Link.objects.bulk_create(Link(owner=owner, page=page, target="profile/about") for page in pages[:200])

    measured = {}
    for path in (
        "pages",
        "pages/trash",
        "timeline",
        "pages/profile/about",
        "pages/profile/about/history",
    ):
        with CaptureQueriesContext(connection) as queries:
            paged = signed_in.get(f"/app/{path}/?page=2").context["paged"]
        assert paged.number == 2
        measured[path] = (paged.paginator.per_page, len(queries))
    assert measured == {
        "pages": (50, 14),
        "pages/trash": (50, 16),
        "timeline": (50, 13),
        "pages/profile/about": (20, 16),
        "pages/profile/about/history": (10, 15),
    }


@pytest.mark.parametrize(
    "junk", ["", "\x00", "a/b#c", "9" * 30, "字" * 20_000], ids=["empty", "nul", "id", "number", "long"]
)
def test_nonsense_in_any_field_is_refused_and_never_a_crash(signed_in, about, no_model, junk):
    names = "id source slug tag tier remove title date statement markdown hash purpose q kind cursor page item words"
    fields = dict.fromkeys(names.split(), junk)
    for path in ("pages/", "pages/new/", "facts/", "facts/correct/", "facts/move/", "timeline/", "search/"):
        assert signed_in.get(f"/app/{path}", fields).status_code in (200, 400, 404, 413)
    posts = ["pages/new/", "pages/preview/", "pages/sources/", "sources/career/describe/", "timeline/", "facts/"]
    posts += [f"facts/{action}/" for action in ("confirm", "correct", "move", "forget")]
    posts += [f"pages/profile/about/{action}/" for action in ("tags", "visibility", "move", "edit")]
    for path in posts:
        assert signed_in.post(f"/app/{path}", {**fields, "source": "profile"}).status_code in (200, 302, 404)
