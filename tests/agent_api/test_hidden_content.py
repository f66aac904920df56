"""Two accounts that differ only in what a grant may not see give that grant the same answers."""

from dataclasses import replace

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from agent_api.table import TOOLS
from contexts.core.access import Level, Role, Tier
from tests.agent_api.comparing import Neutral
from tests.agent_api.samples import MODULES
from tests.agents import Agent, agent_for, as_owner
from tests.cast import make_user

# The last one exists only in an account that puts something in it.
SOURCES = ["profile", "career", "diary"]
SLUGS = ["a", "b", "facts"]
TEXTS = ["Drinks green tea", "Drinks black tea daily", "Rows a kayak on the lake", "住在杭州西湖附近", "杭州的茶 tea"]
# A relation leads to a name, and the probes take the other for an essential.
TEXTS += ["My sister is Tea Rossi", "Never book anything without asking"]

PLANTERS = [module for module in MODULES if hasattr(module, "plant")]

sources, slugs, texts = (st.sampled_from(values) for values in (SOURCES, SLUGS, TEXTS))
tiers = st.sampled_from(Tier)
# Readers and suggesters are the ones with something hidden inside a source.
levels = st.sampled_from([Level.SUGGEST, Level.READ, Level.SUGGEST, Level.NONE, Level.WRITE])
rules = st.fixed_dictionaries(
    {"profile": st.tuples(levels, tiers)}, optional={name: st.tuples(levels, tiers) for name in ("career", "*")}
)
pages = st.fixed_dictionaries(
    {
        "tier": tiers,
        "text": texts,
        "link": st.tuples(sources, slugs),
        "pinned": st.booleans(),
        "valid_until": st.sampled_from(["2999-01-01", "2001-01-01"]),
        "deleted": st.sampled_from([False, False, False, True]),
    }
)
items = st.tuples(st.sampled_from(PLANTERS), sources, tiers, texts) if PLANTERS else st.nothing()


def markdown_of(page):
    text = page["text"]
    return (
        f"---\nvisibility: {page['tier'].slug}\npinned: {page['pinned']}\ntags: [{text.split()[0]}]\n---\n"
        f"{text} [[{'/'.join(page['link'])}]] <!-- {text} -->\n\n"
        f"## Facts\n- id: one\n  statement: {text}\n  key: home\n  valid_until: {page['valid_until']}\n\n"
        f"## Timeline\n- 2024 | {text}\n"
    )


def past_of(page):
    return f"\n## Past facts\n- id: old\n  statement: Once: {page['text']}\n  key: home\n  since: 2001\n  ended: 2010\n"


def furnish(allowed, pages, items, *, with_hidden):
    owner = make_user()
    me, agent = as_owner(owner), agent_for(owner, *allowed)
    if with_hidden or agent.access.rule("diary").level >= Level.SUGGEST:
        me.sources_add(id="diary")

    def belongs(source, tier):
        if with_hidden or agent.access.sees(source, tier):
            return me.sources_add(id=source)
        return None

    for (source, slug), page in pages.items():
        if belongs(source, page["tier"]):
            markdown = markdown_of(page) + (past_of(page) if belongs(source, Tier.PRIVATE) else "")
            assert me.put_page(source=source, slug=slug, markdown=markdown)["status"] == "saved"
            if page["deleted"]:
                me.delete_page(source=source, slug=slug)
    for text in TEXTS[:3] if belongs("health", Tier.PRIVATE) else ():
        me.remember(source="health", statement=text, key="home", since="2020")
    for module, source, tier, text in items:
        if belongs(source, Tier.PRIVATE if getattr(module, "ALWAYS_PRIVATE", False) else tier):
            module.plant(me, source, tier.slug, text)
    return owner, agent


# An example takes a second, so shrinking a failure would take minutes.
@settings(max_examples=12, phases=[Phase.generate])
@given(
    rules=rules,
    pages=st.dictionaries(st.tuples(sources, slugs), pages, min_size=6),
    items=st.lists(items, min_size=4 if PLANTERS else 0, max_size=8 if PLANTERS else 0),
    text=texts,
    as_guest=st.sampled_from([False, False, False, True]),
    data=st.data(),
)
def test_hidden_content_changes_nothing(db, model, run_jobs, rules, pages, items, text, as_guest, data):
    if as_guest:
        rules = {source: (min(level, Level.READ), min(tier, Tier.FRIEND)) for source, (level, tier) in rules.items()}
    allowed = [f"{source}:{level.slug}:{tier.slug}" for source, (level, tier) in rules.items()]
    accounts = [furnish(allowed, pages, items, with_hidden=with_hidden) for with_hidden in (True, False)]
    hidden = [name for name, page in pages.items() if not accounts[0][1].access.sees(name[0], page["tier"])]
    source, slug = data.draw(st.sampled_from(hidden or list(pages)))
    calls = [call for module in MODULES if hasattr(module, "probes") for call in module.probes(source, slug, text)]
    # Reads first, while the accounts are as they were made.
    calls.sort(key=lambda call: not TOOLS[call[0]].read_only)

    transcripts = []
    for owner, agent in accounts:
        run_jobs(owner, queue="embedding")
        caller = Agent(
            replace(agent.access, role=Role.GUEST) if as_guest else replace(agent.access, file_sensitive=True)
        )
        neutral = Neutral(owner, hashes=True)
        transcripts.append([(name, neutral(caller.call(name, arguments))) for name, arguments in calls])
    for with_hidden, without in zip(*transcripts, strict=True):
        assert with_hidden == without


def test_every_operation_on_content_is_probed():
    probed = {name for module in MODULES if hasattr(module, "probes") for name, _ in module.probes("a", "b", "c")}
    without_content = {"list_skills", "get_skill"} | {name for name, tool in TOOLS.items() if tool.needs_site_write}
    assert TOOLS.keys() - without_content - probed == set()
