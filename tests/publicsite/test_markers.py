"""A marker in content of every kind and tier appears on public and share routes only where its tier allows."""

import re

import pytest

from agent_api.table import TOOLS
from contexts.core.access import Tier
from grants.models import Grant
from tests.agent_api.samples import MODULES
from tests.agents import Agent
from tests.contexts.kinds.files.samples import upload
from tests.publicsite.people import public_page, publish, share

pytestmark = pytest.mark.usefixtures("no_model")

NEVER = "nevershown"
MARKERS = {tier: f"onlyfor{tier.slug}" for tier in Tier}
WORDS = " ".join([NEVER, *MARKERS.values()])


@pytest.fixture
def file_ids(owner, me, run_jobs):
    ids = []
    for tier, marker in MARKERS.items():
        ids.append(upload(me, marker.encode(), f"{marker}.txt")["id"])
        public_page(
            me,
            tier.slug,
            f"{marker} [[private]] [[friend]] <!-- {NEVER} --> %% {NEVER} %%\n\n## Facts\n"
            f"- id: now\n  statement: {marker}\n  quote: {NEVER}\n"
            f"- id: old\n  statement: {NEVER}\n  valid_until: 2001-01-01\n\n## Timeline\n- 2024 | {marker}\n",
            tier.slug,
            front=f"title: {marker}\npinned: true\nsalary: {NEVER}\ntags: [{NEVER}]\nfiles: [{ids[-1]}]\n",
        )
        for module in MODULES:
            if hasattr(module, "plant") and (tier == Tier.PRIVATE or not hasattr(module, "ALWAYS_PRIVATE")):
                module.plant(me, "profile", tier.slug, f"{marker} planted")
    me.sources_add(id="diary", purpose=NEVER)
    public_page(me, "elsewhere", NEVER, "recruiter", source="diary")
    run_jobs(owner)
    return ids


def crawl(client, home, file_ids):
    """Every link under `home`, and every address that one could guess."""
    names = [*(f"profile/{tier.slug}" for tier in Tier), "diary/elsewhere"]
    waiting = [home, f"{home}llms.txt", *(f"{home}p/{name}/" for name in names)]
    waiting += [f"{root}media/{id}" for id in file_ids for root in (home, "/")]
    waiting += [f"{home}pcp/v1/public/{path}" for path in ("sources", "pages", *(f"pages/{name}" for name in names))]
    texts = {}
    while waiting:
        if (path := waiting.pop()) not in texts:
            response = client.get(path)
            assert response.status_code in (200, 404), path
            texts[path] = response.content.decode()
            waiting += re.findall(rf'(?:href|src)="({home}[^"?]*)"', texts[path])
    search = client.post(f"{home}pcp/v1/public/search", {"query": WORDS}, "application/json")
    return "".join([*texts.values(), search.content.decode()])


def markers_in(text):
    return {word for word in [*WORDS.split(), "marker-label"] if word in text}


def test_the_profile_shows_only_what_is_public(client, owner, file_ids):
    assert markers_in(crawl(client, publish(owner), file_ids)) == {MARKERS[Tier.PUBLIC]}


@pytest.mark.parametrize("tier", [Tier.RECRUITER, Tier.FRIEND])
def test_a_share_link_shows_only_up_to_its_tier(client, owner, me, file_ids, tier):
    grant, home = share(owner, tier.slug)
    allowed = {marker for its_tier, marker in MARKERS.items() if its_tier <= tier}
    assert markers_in(crawl(client, home, file_ids)) == allowed

    reader = Agent(Grant.objects.get(pk=grant.pk).access)
    probes = [module.probes for module in MODULES if hasattr(module, "probes")]
    calls = [call for probe in probes for each in Tier for call in probe("profile", each.slug, WORDS)]
    calls += [("fetch", {"id": hit["id"]}) for hit in me.search(query=WORDS, limit=50)["results"]]
    calls += [(name, {"id": id}) for name in ("file_url", "extract_file") for id in file_ids]
    assert (
        markers_in(str([reader.call(name, arguments) for name, arguments in calls if TOOLS[name].read_only])) == allowed
    )
