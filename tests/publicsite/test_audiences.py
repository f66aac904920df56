"""Each tier gets one view, however it reads: by key, link, profile, `viewer_tier`, "view as" or a preview."""

import inspect
import re

import pytest

from accounts.tenancy import owner_scope
from agent_api.table import TOOLS
from contexts.changes.models import Suggestion
from contexts.changes.services.suggestions import accept
from contexts.core.access import Access, Tier
from grants.models import Grant
from tests.agent_api.samples import MODULES
from tests.agents import Agent, agent_for, grant_key
from tests.contexts.kinds.files.samples import picture, upload
from tests.publicsite.people import public_page, publish, share

pytestmark = pytest.mark.usefixtures("no_model")

# The parts that are shown at their item's tier, and those that are private at any.
SHOWN = ["prose", "fact", "event", "file", "note"]
PRIVATE = ["comment", "html", "quote", "front", "tag", "past", "expired", "dropped", "unattached"]
MARK = re.compile(f"zz(?:{'|'.join([*SHOWN, *PRIVATE, 'purpose', 'old', 'profile', 'career'])})[a-z]*")
TIERS = [Tier.PUBLIC, Tier.RECRUITER, Tier.FRIEND]


def marks(*answers):
    return set(MARK.findall(str(answers)))


def plant(me, tier):
    """Gives the ids of the items that are not pages."""
    mark = {part: f"zz{part}{tier.slug}" for part in SHOWN + PRIVATE}
    file, unattached = (upload(me, mark[part].encode(), f"{mark[part]}.txt")["id"] for part in ("file", "unattached"))
    image = upload(me, picture(colour=(tier, 0, 0)), "inline.png")["id"]
    body = (
        "{prose} %% {comment} %% <!-- {html} -->\n\n[CV](/media/{id}) ![me](/media/{image})\n\n"
        "## Facts\n- id: one\n  statement: {fact}\n  quote: {quote}\n"
        "- id: old\n  statement: {expired}\n  valid_until: 2001-01-01\n- id: past\n  statement: {past}\n\n"
        "## Timeline\n- 2024 | {event}\n"
    ).format(**mark, id=file, image=image)
    front = "pinned: true\nsalary: {front}\ntags: [{tag}]\nfiles: [{id}]\n".format(**mark, id=file)
    public_page(me, tier.slug, body, tier.slug, front=front)
    me.forget(id=f"profile/{tier.slug}#past", outcome="ended")
    notes = [
        me.capture_fragment(content=mark[part], type="idea", source="profile", tier=tier.slug)["id"]
        for part in ("note", "dropped")
    ]
    me.remove_fragment(id=notes[1], reason=mark["dropped"])
    return [file, unattached, *notes, *(f"profile/{tier.slug}{fact}" for fact in ("", "#one", "#old", "#past"))]


@pytest.fixture
def calls(owner, me, run_jobs):
    """Every operation that reads, aimed at every planted item."""
    ids = [id for tier in Tier for id in plant(me, tier)]
    me.sources_add(id="diary", purpose="zzpurpose")
    run_jobs(owner)
    probes = [module.probes for module in MODULES if hasattr(module, "probes")]
    calls = [call for probe in probes for tier in Tier for call in probe("profile", tier.slug, f"zztag{tier.slug}")]
    calls += [("fetch", {"id": id}) for id in ids]
    calls += [(name, {"id": id}) for name in ("file_url", "extract_file") for id in ids if id.startswith("file")]
    for tier in Tier:
        query = " ".join(f"zz{part}{tier.slug}" for part in SHOWN + PRIVATE)
        calls += [(name, {"query": query, "limit": 50}) for name in ("search", "search_context")]
    calls += [("recall", {"include_expired": True, "include_past": True})]
    return list({str(call): call for call in calls if TOOLS[call[0]].read_only}.values())


def read(agent, calls, **more):
    """The marks that each operation gives."""
    found = {name: set() for name, _ in calls}
    for name, arguments in calls:
        found[name] |= marks(agent.call(name, arguments | more))
    return found


def profile_html(response):
    """The body of a profile, with the reader's own paths and the preview's smaller heading made alike."""
    html = re.search(r'<article class="profile">.*</article>', response.text, re.DOTALL)[0]
    html = re.sub(r"(/s/[\w-]+|/u/[\w-]+)/p/|/app/pages/", "/pages/", html)
    return re.sub(r"/s/[\w-]+/media/", "/media/", html).replace("<h1", "<p").replace("</h1>", "</p>")


def test_every_way_of_reading_gives_a_tier_the_same_marks(client, signed_in, owner, me, calls):
    assert marks(read(me, calls)) >= {f"zz{part}{tier.slug}" for part in SHOWN + PRIVATE for tier in Tier}
    takes_tier = [call for call in calls if "viewer_tier" in inspect.signature(TOOLS[call[0]].function).parameters]
    for tier in TIERS:
        allowed = {f"zz{part}{each.slug}" for part in SHOWN for each in TIERS if each <= tier}
        if tier == Tier.PUBLIC:
            guest, home, preview = Access.of_visitor(owner), publish(owner), signed_in.get("/app/public/")
        else:
            grant, home = share(owner, tier.slug, sources=["profile"])
            guest = Grant.objects.get(pk=grant.pk).access
            terms = {"label": "Acme", "tier": tier.slug, "sources": "profile", "days": 7}
            preview = signed_in.get("/app/public/links/new/", terms)
        expected = read(Agent(guest), calls)
        assert marks(expected) == allowed

        key, _token = grant_key(owner, f"*:read:{tier.slug}")
        assert read(Agent(key.access), calls) == expected
        assert read(agent_for(owner, f"profile:suggest:{tier.slug}", "career:write"), calls) == expected
        narrowed = read(agent_for(owner, "*:write"), takes_tier, viewer_tier=tier.slug)
        assert narrowed == {name: expected[name] for name in narrowed}
        for viewer in (tier.slug, key.public_id):
            assert allowed >= marks(signed_in.get("/app/", {"as": viewer}).text) >= expected["recall"]
            for tab in ("who_am_i", "recall", "search_notes"):
                assert marks(signed_in.get("/app/view-as/", {"as": viewer, "tab": tab}).text) == expected[tab]

        real = client.get(home)
        assert profile_html(preview) == profile_html(real)
        assert "<img" not in profile_html(real), "an image that the page does not attach is not the reader's to load"
        files = [client.get(path).text for path in re.findall(r'href="([^"]*/media/[^"]*)"[^>]*>CV', real.text)]
        assert marks(real.text, files) == {mark for mark in allowed if "note" not in mark}
        markdown = client.get(f"{home}llms.txt").text
        files = [client.get(url).text for url in re.findall(r"\[CV\]\(https?://[^/]*([^)]*)\)", markdown)]
        assert marks(markdown, files) == {mark for mark in allowed if "note" not in mark}


def test_a_key_gets_the_whole_page_only_where_it_sees_the_private_tier(owner, me):
    for source in ("profile", "career"):
        body = f"Hi %% zz{source} %%\n\n## Facts\n- statement: zzold{source}\n  valid_until: 2001-01-01\n"
        public_page(me, "cv", body, "recruiter", source=source, front="tags: [job]\n")
    for rules in (["profile:read", "career:read:recruiter"], ["*:read", "career:read:recruiter"]):
        agent = agent_for(owner, *rules)
        pages = [agent.get_page(source=source, slug="cv") for source in ("profile", "career")]
        assert marks(pages) == {"zzprofile", "zzoldprofile"}
        assert marks(agent.recall(include_expired=True)) == {"zzoldprofile"}
        assert [page["source"] for page in agent.query(tag="job")["pages"]] == ["profile"]
        assert {page["hash"] for page in agent.list_pages()["pages"]} == {page["hash"] for page in pages}


def test_a_suggestion_made_from_the_cleaned_form_keeps_the_private_parts(owner, me):
    public_page(me, "cv", "Compilers\n\n%% ask for 90k %%\n\nLisbon\n", "recruiter", front="salary: 80k\n")
    stored = me.get_page(source="profile", slug="cv")["markdown"]
    agent, page = agent_for(owner, "profile:suggest:recruiter"), {"source": "profile", "slug": "cv"}
    hash = agent.get_page(**page)["hash"]

    assert agent.edit_page(**page, hash=hash, edits=[{"search": "90k", "replace": ""}])["error"] == "invalid"
    assert agent.edit_page(**page, hash=hash, edits=[{"search": "Lisbon", "replace": "Porto"}])["status"] == "pending"
    with owner_scope(owner.pk):
        accept(Access.of_owner(owner), id=Suggestion.objects.get(owner=owner).public_id)
    assert me.get_page(**page)["markdown"] == stored.replace("Lisbon", "Porto")
