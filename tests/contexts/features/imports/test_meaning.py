"""Exports and notes say after an import what they said before it."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from contexts.features.contradictions import claims_in
from contexts.features.imports.plan import PlannedPage
from tests.agents import agent_for
from tests.contexts.features.imports.packing import fixture
from tests.contexts.features.imports.plans import bio, chat, facts, only, pages, plan, reasons

pytestmark = pytest.mark.usefixtures("no_model")


def recalled(agent, *fields, **options):
    found = agent.recall(limit=200, **options)["facts"]
    return {fact["statement"]: tuple(fact[field] for field in fields) for fact in found}


def saved(text, at, answer="Model set context updated."):
    reply = {"author": {"role": "tool", "name": "bio"}, "content": {"parts": [answer]}}
    return chat(bio(text) | {"create_time": 1.7e9 + at}, *([reply] if answer else []))


def chats(*them):
    return plan(json.dumps(them), name="conversations.json")


@pytest.mark.parametrize(
    ("memory", "asked"),
    [
        ("Is learning the cello with a teacher.", "Please forget that she is learning the cello."),
        ("Owns a red canoe.", "User wants me to forget about the canoe."),
        ("Smokes cigars.", "Delete the memory that the user smokes cigars."),
        ("Owns a red canoe.", "Remove the note about the canoe."),
        ("Owns a red canoe.", "User no longer wants the canoe remembered."),
        ("Is dating Jake.", "User wants all information about Jake removed from memory."),
        ("Owns a red canoe.", "User would like the canoe forgotten."),
        ("Owns a red canoe.", "User no longer wants me to remember that they own a canoe."),
        ("Is dating Jake.", "User has requested that all information about Jake be deleted."),
        ("Sees Dr. Lee on Fridays.", "Forget that the user sees Dr. Lee."),
        ("Owns a red canoe.", "Forget the tent. Also forget the canoe."),
        ("Has ADHD and sleeps late.", "Forget anything related to the user's ADHD."),
        ("Is a nurse.", "Correction: forget that the user is a nurse."),
        ("用户养了一只橘猫。", "忘掉用户养猫的事。"),
        ("用户喜欢喝咖啡。", "用户不希望我再记住他喜欢喝咖啡。"),
        ("用户在远山工作。", "请把用户在远山工作这件事忘掉。"),
        ("用户正在准备考研。", "用户要求忘记考研的事。"),
    ],
)
def test_a_memory_that_was_later_forgotten_is_unticked(memory, asked):
    items = chats(saved(asked, 9), saved(memory, 1), saved("Keeps bees.", 1))

    assert [fact.title for fact in facts(items)] == ["Keeps bees."]
    assert [fact.title for fact in facts(items, ticked=False)] == [memory]
    assert asked in reasons(items)
    assert memory in [fact.title for fact in facts(chats(saved(memory, 1), saved(asked, 2), saved(memory, 3)))]


@pytest.mark.parametrize(
    ("memory", "asked", "offered"),
    [
        ("Works at Fjord.", "Forget that the user works at Fjord. The user now works at Mill.", "The user now"),
        ("Favourite tea is sencha.", "Forget the user's favourite tea; it is now oolong.", "it is now oolong."),
        ("Drives a van.", "Forget the van and remember that the user cycles.", "remember that the user cycles."),
        ("Plans a wedding in June.", "The date is off. Forget the wedding plans.", "The date is off."),
        ("Smokes cigars.", "User smokes cigars. Please forget this.", "User smokes cigars."),
        ("用户住在无锡。", "请删除关于用户住在无锡的记忆，用户现在住在宁波。", "用户现在住在宁波。"),
        ("用户在学吉他。", "用户改学钢琴了。请忘记吉他。", "用户改学钢琴了。"),
    ],
)
def test_what_is_said_beside_a_request_to_forget_is_offered(memory, asked, offered):
    items = chats(saved(memory, 1), saved("Keeps bees.", 1), saved(asked, 2))

    forgotten, rest = facts(items, ticked=False)
    assert [fact.title for fact in facts(items)] == ["Keeps bees."]
    assert forgotten.title == memory
    assert rest.title.startswith(offered)
    assert "with a request to forget" in rest.remark


@pytest.mark.parametrize(
    "memory",
    ["Likes lean code. Remove comments that repeat it.", "Don't forget that she rows.", "用户经常忘记带钥匙。"],
)
def test_a_memory_that_only_looks_like_a_request_to_forget_stays_whole(memory):
    assert [fact.title for fact in facts(chats(saved(memory, 1)))] == [memory]


HOUSEHOLD = "- Lives in Graz\n- Aunt, Jo\n  - Lives in Graz\n- His brother lives in Graz\n"
MINE, JOS, BROTHERS = ("", "Lives in Graz"), ("Jo", "Lives in Graz"), ("", "His brother lives in Graz")


@pytest.mark.parametrize(
    ("text", "unticked"),
    [
        (HOUSEHOLD + "- Forget that I live in Graz", [MINE]),
        (HOUSEHOLD + "- Forget that the user lives in Graz", [MINE]),
        (HOUSEHOLD + "- Forget that Jo lives in Graz", [JOS]),
        (HOUSEHOLD + "- Forget that my aunt lives in Graz", [JOS]),
        (HOUSEHOLD + "- Forget that my brother lives in Graz", [BROTHERS]),
        (HOUSEHOLD + "- Forget Graz", [MINE, JOS, BROTHERS]),
        ("- James lives in Graz\n- Forget that my son lives in Graz", [("", "James lives in Graz")]),
        ("- 住在无锡\n- 妈妈\n  - 住在无锡\n- 请忘记我住在无锡", [("", "住在无锡")]),
        ("- 住在无锡\n- 妈妈\n  - 住在无锡\n- 请忘记我妈妈住在无锡", [("妈妈", "住在无锡")]),
    ],
)
def test_a_request_to_forget_spares_what_is_plainly_about_someone_else(text, unticked):
    assert [(fact.entity, fact.title) for fact in facts(plan(text, name="a.txt"), ticked=False)] == unticked


def test_a_fact_that_says_only_when_it_ended_is_stored_as_past(me, bring):
    bring({"a.txt": "- Rows\n- Lived in Graz until 2017"})

    assert list(recalled(me)) == ["Rows"]
    assert recalled(me, "since", "ended", include_past=True)["Lived in Graz until 2017"] == ("2017", "2017")


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("USER.md", "{}\n§\n{}"),
        ("memory.jsonl", '{{"name": "default_user", "observations": ["{}", "{}"]}}'),
        ("homes.md", "# Homes\n## Observations\n- [fact] {}\n- [fact] {}"),
    ],
)
def test_a_memory_with_no_field_for_its_dates_takes_them_from_its_words(name, form):
    texts = "Moved to Linz (2022-02-01)", "Lived in Graz from 2012 to 2017"

    found = [(fact.title, fact.since, fact.ended) for fact in facts(plan(form.format(*texts), name=name))]

    assert found == [(texts[0], "2022-02-01", None), (texts[1], "2012", "2017")]


def test_forgetting_everything_unticks_all_that_came_before():
    items = chats(saved("Rows.", 1), saved("Forget everything about the user.", 2), saved("Sings.", 3))

    assert [fact.title for fact in facts(items)] == ["Sings."]


def test_a_save_counts_unless_the_tool_refused_it_every_time():
    full = "Memory is full."
    items = chats(saved("Rows.", 1, full), saved("Sings.", 1, full), saved("Sings.", 2), saved("Swims.", 1, None))

    assert [fact.title for fact in facts(items)] == ["Sings.", "Swims."]
    assert [fact.title for fact in facts(items, ticked=False)] == ["Rows."]


def test_an_answer_belongs_to_its_parent_whatever_the_order_in_the_file():
    refusal = {"author": {"role": "tool", "name": "bio"}, "content": {"parts": ["Error"]}}
    mapping = {"a": {"message": bio("Rows")}, "b": {"message": bio("Sings")}, "c": {"message": refusal, "parent": "a"}}

    assert [fact.title for fact in facts(chats({"create_time": 1, "mapping": mapping}))] == ["Sings"]


SHARED = {
    "m.json": json.dumps(
        [
            {"id": 1, "memory": "Rows", "user_id": "u1", "agent_id": "coach", "created_at": "2024-05-06T10:00:00Z"},
            {"id": 2, "memory": "Sings", "user_id": "u2"},
            {"id": 3, "memory": "Speaks like a pirate", "agent_id": "coach"},
        ]
    )
}


def test_several_peoples_memories_keep_their_person(me, bring):
    said = bring(SHARED)

    assert recalled(me, "entity") == {"Rows": ("u1",), "Sings": ("u2",)}
    assert "--user-id" in said
    assert "unticked m.json, item 3: “Speaks like a pirate” It is an agent’s" in said


def test_naming_the_owner_leaves_the_others_out(owner, me, bring):
    with pytest.raises(CommandError, match="The upload has: u1, u2"):
        bring(SHARED, "--user-id", "u3")
    said = bring(SHARED, "--user-id", "u1")

    assert recalled(me, "entity", "since") == {"Rows": (owner.handle, "2024-05-06")}
    assert "“Sings” It is another person’s memory." in said


def test_the_relations_of_mem0s_graph_are_reported():
    relation = {"source": "ada", "relationship": "works_at", "target": "fjord"}

    items = plan(json.dumps({"results": [{"id": 1, "memory": "Rows"}], "relations": [relation]}), name="m.json")

    assert [fact.title for fact in facts(items)] == ["Rows"]
    assert "ada works_at fjord" in reasons(items)


def test_things_with_similar_names_stay_apart(me, bring):
    names = ["F", "F#", "F*", ".NET", "NET"]
    lines = [{"name": name, "entityType": "tool", "observations": ["Uses it"]} for name in names]
    lines.append({"from": "F#", "to": ".NET", "relationType": "runsOn"})

    bring({"memory.jsonl": "\n".join(map(json.dumps, lines))})

    assert sorted(page["title"] for page in me.list_pages()["pages"]) == sorted(f"{name} (tool)" for name in names)
    assert sorted(fact["entity"] for fact in me.recall()["facts"]) == sorted([*names, "F#"])


def test_the_memory_servers_name_for_the_person_means_the_owner():
    lines = [
        {"name": "Default_User", "entityType": "person", "observations": ["Rows", "Takes 10 mg of ramipril"]},
        {"from": "Bo", "to": "default_user", "relationType": "reports_to"},
    ]

    assert [(f.source, f.entity, f.title) for f in plan("\n".join(map(json.dumps, lines)), name="m.jsonl")] == [
        ("profile", "", "Rows"),
        ("health", "", "Takes 10 mg of ramipril"),
        ("notes", "Bo", "Bo reports to the user"),
    ]


def test_every_job_is_a_fact_and_an_ended_one_is_past(me, bring):
    rows = ["Fjord,Pilot,Jan 2020,", "Choir,Chair,2024,Present", "Mill,Clerk,2010,Jun 2012", "Inn,Cook,,"]
    files = {"Positions.csv": "\n".join(["Company Name,Title,Started On,Finished On", *rows])}

    said = bring(files)

    current = {"Works as Pilot at Fjord": ("2020-01", None), "Works as Chair at Choir": ("2024", None)}
    assert recalled(me, "since", "ended") == current
    assert recalled(me, "since", "ended", include_past=True) == current | {
        "Worked as Clerk at Mill": ("2010", "2012-06")
    }
    assert "“Works as Cook at Inn” The résumé does not say" in said
    assert "conflict" not in said
    assert "Imported 0;" in bring(files)


def test_basic_memorys_observations_are_facts_about_their_note():
    body = (
        "- [fact] Keeps bees #hobby (since May)\n- [dislike] Queues\n- [x] A task\n- [a link](b.md)\n"
        "%% - [fact] Hidden %%\n```\n- [fact] Code\n```\n"
    )

    items = plan({"bo.md": f"---\ntitle: Bo\npermalink: bo\n---\n{body}", "diary.md": "- [mood] Fine"})

    assert [(f.entity, f.title) for f in facts(items)] == [("Bo", "Keeps bees (since May)"), ("Bo", "dislike: Queues")]
    assert pages(items)["notes/bo"].markdown.endswith(body)


def test_an_observation_keeps_the_heading_that_gives_it_its_sense():
    body = "# Van\n- [fact] Is blue\n## Rejected\n- [option] Diesel\n## 观察\n- [事实] 有五个座位\n"
    body += "## Never again\n### Observations\n- [fact] Tows a boat\n## Notes\n- [fact] Seats five"

    found = [fact.title for fact in facts(plan({"van.md": f"---\npermalink: van\n---\n{body}"}))]

    assert found == ["Is blue", "Rejected: option: Diesel", "有五个座位", "Never again: Tows a boat", "Seats five"]


def test_hermes_entries_are_facts_and_the_agents_own_notes_stay_out_of_profile():
    assert [(fact.source, fact.title) for fact in plan(fixture("hermes"))] == [
        ("notes", "The build runs with make."),
        ("notes", "服务器在杭州。"),
        ("profile", "Writes in Scots when tired."),
        ("profile", "Reviews code on Mondays, and never after lunch."),
        ("profile", "住在杭州，周末去爬山。"),
    ]


def test_links_find_aliases_and_paths_from_above_and_never_a_similar_name():
    links = "[[Life/Folk/Bo]] [[bobo]] [[小波]] [[F#]] [[F#|sharp]] [[F#Types]] [[F*]] [[Work/F]] [[Life/F]]"
    files = {"Life/a.md": links, "Life/Folk/Bo.md": "---\naliases:\n  - Bobo\n  - 小波\n---\nx"}

    found = pages(plan(files | {"Life/F.md": "x", "Life/F#.md": "x"}))["notes/a"].links

    assert found == dict.fromkeys(["Life/Folk/Bo", "bobo", "小波"], "Folk/Bo.md") | {
        "F#": "F#.md",
        "F": "F.md",
        "Life/F": "F.md",
    }


@pytest.mark.parametrize("line", ["tier: gold", "visibility: [team]", "tier: 1\nvisibility: public"])
def test_another_programs_tier_leaves_the_page_private_with_its_frontmatter(me, bring, line):
    said = bring({"a.md": f"---\n{line}\ntags: [boats]\n---\nText"})

    (page,) = me.list_pages()["pages"]
    assert (page["visibility"], page["tags"]) == ("private", ["boats"])
    assert f"original_{line.splitlines()[0]}" in me.get_page(source="notes", slug="a")["markdown"]
    assert "not one of our tiers" in said


@pytest.mark.parametrize("line", ["type: [book]", "title:\n  en: Boats", "files:\n  - name: a.pdf"])
def test_another_programs_use_of_one_of_our_keys_spares_the_rest_of_the_frontmatter(line):
    (page,) = plan({"a.md": f"---\n{line}\ntags: [boats]\n---\nText"})

    assert page.markdown == f"---\noriginal_{line}\ntags: [boats]\n---\nText"
    assert f"original_{line.partition(':')[0]}" in page.remark


def test_the_command_can_ignore_the_tiers_of_an_obsidian_vault(owner, stranger, bring):
    vault = {".obsidian/app.json": "{}", "Wiki.md": "---\nvisibility: public\n---\nText"}

    bring(vault, "--private")
    said = bring(vault, into=stranger)

    assert agent_for(owner, "*:read:friend").list_pages()["pages"] == []
    assert "[public, as its file states] Its file says “public”" in said


def test_health_and_money_leave_an_assistants_prose_and_a_vaults_folders():
    memory = "**Life**\n\nAda rows. She earns €50,000 a year. She sings.\n\n"
    memory += "**Health**\n\nSleeps badly.\n\n**Work**\n\nPilot."
    files = {"memories.json": json.dumps([{"conversations_memory": memory}]), "Life/Medical/Scan.md": "x", "a.md": "x"}

    texts = {name: page.markdown.split("---\n")[-1] for name, page in pages(plan(files)).items()}

    assert texts == {
        "profile/claude-memory": "## Life\n\nAda rows. She sings.\n\n## Work\n\nPilot.\n",
        "finances/claude-memory": "She earns €50,000 a year.\n",
        "health/claude-memory": "## Health\n\nSleeps badly.\n",
        "health/scan": "x",
        "notes/a": "x",
    }


@pytest.mark.parametrize(("encoding", "is_guess"), [("gbk", True), ("utf-8", False), ("utf-16", False)])
def test_the_preview_and_the_report_say_that_an_encoding_was_a_guess(signed_in, owner, run_jobs, encoding, is_guess):
    upload = SimpleUploadedFile("a.txt", "- 住在成都，喜欢火锅\n- 不吃香菜\n- 养了两只猫\n".encode(encoding))
    address = signed_in.post("/app/import/", {"file": upload}).url
    run_jobs(owner, queue="bulk")
    preview = signed_in.get(address).text
    signed_in.post(f"{address}review/", {"confirm": ""})
    run_jobs(owner, queue="bulk")
    report = signed_in.get(address).text

    assert "不吃香菜" in preview
    assert "3 items were added" in report
    assert ["which is a guess: a.txt" in page for page in (preview, report)] == [is_guess] * 2


def test_a_guessed_encoding_is_reported(bring):
    assert "Read as GB18030, which is a guess: a.md." in bring(
        {"a.md": "我住在杭州西湖附近".encode("gbk"), "b.md": "é"}
    )


@pytest.mark.parametrize(
    ("one", "other", "is_conflict"),
    [
        ("Lives in Graz", "User moved to Linz.", True),
        ("Home: Graz", "I live in Linz", True),
        ("Works at Fjord", "Works as a clerk at the mill", True),
        ("My favourite tea is oolong", "Favorite tea: sencha", True),
        ("Eats meat", "No longer eats meat", True),
        ("Drinks coffee", "Does not drink coffee", True),
        ("Keeps two goats", "Keeps three goats", True),
        ("用户住在无锡", "现在住在宁波", True),
        ("在银行工作", "在学校上班", True),
        ("喝咖啡", "不再喝咖啡了", True),
        ("Lives in Graz", "Lives in Graz, Austria", False),
        ("Likes tea", "Likes jazz", False),
        ("His son is Bo", "His daughter is Ada", False),
        ("Ran a marathon in 2019", "Ran a marathon in 2021", False),
    ],
)
def test_statements_that_may_not_both_hold_are_found(one, other, is_conflict):
    pairs = ((a, b) for a in claims_in(one) for b in claims_in(other) if a.matter == b.matter)

    assert any(a.disagrees_with(b) for a, b in pairs) is is_conflict


def test_the_command_keeps_both_sides_of_a_conflict_and_reports_it(me, bring):
    me.remember(statement="Works at Fjord", since="2020")

    said = bring(
        {"a.txt": "[2024] Lives in Linz\n[2021] Lives in Graz\n- Works at the mill\n- Mother\n  - Lives in Ulm"}
    )

    assert len(recalled(me)) == 5
    assert [line for line in said.splitlines() if line.startswith("conflict")] == [
        "conflict “Lives in Linz” (since 2024) may conflict with “Lives in Graz” (since 2021). Both are kept.",
        f"conflict “Works at the mill” (since {recalled(me, 'since')['Works at the mill'][0]}) may conflict with "
        "“Works at Fjord” (since 2020). Both are kept.",
    ]


def test_an_old_export_does_not_bring_back_a_fact_that_has_ended(me, bring):
    me.forget(id=me.remember(statement="Lives in Graz", since="2020")["id"], outcome="ended")

    assert "You have this as a past fact" in bring({"a.txt": "[2021] Lives in Graz"})
    assert recalled(me) == {}


def word(number):
    return f"Quokka{number}x"


EVERY_ITEM = {
    "list": {"a.txt": "Sure! {0}:\n## {1}\n- {2}\n  - {3}\n- ~~{4}~~\n- Forget {5}\n\n{6} is prose.\n\n## {7}"},
    "hermes": {"USER.md": "{0}\n§\n{1}\n{2}\n§\nForget {3}"},
    "chatgpt": {
        "c.json": json.dumps([saved("{0}", 1), saved("{1}", 1, "No."), saved("{2}", 1), saved("Forget {2}", 2)])
    },
    "claude": {
        "memories.json": json.dumps(
            [{"conversations_memory": "{0}\n\n**Money**\n\n{1}", "project_memories": {"p": "{2}"}}]
        ),
        "projects.json": json.dumps([{"uuid": "p", "prompt_template": "{3}", "docs": [{"content": "{4}"}]}]),
    },
    "mem0": {
        "m.jsonl": '{"id": 1, "memory": "{0}"}\n{"id": 2, "memory": "{1}", "agent_id": "a"}\n'
        '{"id": 3, "memory": "{2}", "expiration_date": "soon"}'
    },
    "openmemory": {"m.json": '{"memories": [{"content": "{0}"}, {"content": "{1}", "state": "paused"}]}'},
    "graph": {
        "m.jsonl": '{"name": "{0}", "entityType": "x", "observations": ["{1}"]}\n{"name": "{2}", "entityType": "x"}\n'
        '{"from": "{3}", "to": "{4}", "relationType": "knows"}'
    },
    "json-resume": {
        "r.json": '{"basics": {"name": "{0}"}, "work": [{"name": "{1}", "startDate": "1/2/2020"}], "pets": ["{2}"]}'
    },
    "linkedin": {"Positions.csv": "Company Name,Title,Started On\n{0},{1},2020\n{2},a,b,c,d"},
    "markdown": {"a.md": "---\npermalink: a\ntier: {0}\n---\n- [fact] {1}", "{2}.canvas": "x", ".{3}/b.md": "x"},
}
# An item that cannot be stored at all is named by its place in the file.
NAMED_BY_PLACE = {"mem0": {2: "m.jsonl, line 3"}, "openmemory": {1: "m.json, item 2"}, "linkedin": {2: "csv, line 3"}}


@pytest.mark.parametrize("name", EVERY_ITEM)
def test_every_item_is_stored_or_named_in_the_report(name, me, bring):
    text = json.dumps(EVERY_ITEM[name])
    numbers = [number for number in range(10) if f"{{{number}}}" in text]
    for number in numbers:
        text = text.replace(f"{{{number}}}", word(number))

    report = bring(json.loads(text))

    stored = "".join(me.get_page(source=p["source"], slug=p["slug"])["markdown"] for p in me.list_pages()["pages"])
    expected = [NAMED_BY_PLACE.get(name, {}).get(number, word(number)) for number in numbers]
    assert [mark for mark in expected if mark not in stored + report] == []


def test_a_memory_too_long_for_a_fact_is_a_page_with_a_remark(settings):
    settings.ONESELF_TEXT_BYTES = 10

    (page,) = only(PlannedPage, plan("- Rows on every other Sunday", name="a.txt"))

    assert "too long for a fact" in page.remark
