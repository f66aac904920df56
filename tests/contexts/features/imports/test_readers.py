import json
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.errors import Invalid
from contexts.features.imports.dates import read_date
from contexts.features.imports.plan import PlannedEntry, PlannedFact, PlannedFile, PlannedPage, Skipped
from tests.contexts.features.imports.packing import FORMATS, LegacyName, fixture, memory_under, zipped
from tests.contexts.features.imports.plans import bio, chat, content, only, pages, plan, reasons, titles


def test_obsidian_names_are_titles_and_links_find_their_files():
    items = plan(fixture("obsidian"))
    trip = pages(items)["notes/my-trip"]

    assert titles(PlannedPage, items) == ["Packing List", "My Trip", "Bea", "杭州", "Daily", "Bea"]
    assert trip.links == {
        "杭州": "Places/杭州.md",
        "people/Bea": "People/Bea.md",
        "packing list": "Lists/Packing List.md",
    }
    assert trip.attachments == {"Map.png": "Attachments/map.png"}
    assert titles(PlannedFile, items) == ["map.png"]
    assert [item.origin for item in only(Skipped, items)] == [".obsidian", ".trash", "Board.canvas"]


def test_invalid_frontmatter_is_kept_as_text_and_states_no_tier():
    daily = pages(plan(fixture("obsidian")))["notes/daily"]

    assert "date: {{date}}\ntier: public" in daily.markdown
    assert daily.tier == "private"
    assert "Line 2" in daily.remark


def test_basic_memory_links_by_title():
    files = fixture("basic-memory")
    coffee = pages(plan(files))["notes/coffee-brewing"]

    assert coffee.markdown.encode() == files["coffee/coffee-brewing.md"]
    assert coffee.links == {"Morning Routine": "habits/morning-routine.md"}


def test_stated_tiers_and_source_folders_are_kept():
    assert {name: page.tier for name, page in pages(plan(fixture("personal-context"))).items()} == {
        "profile/about": "public",
        "profile/salary": "private",
    }
    assert {name: page.tier for name, page in pages(plan(fixture("oneself"))).items()} == {
        "profile/ada": "recruiter",
        "career/history": "private",
    }


def test_claude_gives_memories_and_projects_and_leaves_the_chats():
    items = plan(fixture("claude"))

    assert set(pages(items)) == {
        "profile/claude-memory",
        "profile/tea",
        "notes/claude-memory-parser",
        "notes/parser",
        "notes/grammar-txt",
    }
    assert "## Personal context\n\n她住在杭州。" in pages(items)["profile/claude-memory"].markdown
    assert [item.origin for item in only(Skipped, items)] == ["conversations.json", "users.json"]


def test_claudes_newer_layout_and_its_manifest():
    memory = json.loads(fixture("claude")["memories.json"])[0]
    manifest = {"data_files": [{"export_url": "https://claude.example/x", "category": "memories"}]}

    assert "profile/tea" in pages(plan(zipped({"memories/u-1.json": json.dumps(memory)}), name="download.dat"))
    assert "memories-000.zip" in reasons(plan(json.dumps(manifest), name="manifest.json"))


def test_chatgpt_gives_each_memory_once_and_the_newest_instructions():
    items = plan(fixture("chatgpt") | {"file-1.png": b"\x89PNG"})

    assert [(fact.title, fact.since) for fact in only(PlannedFact, items)] == [
        ("Likes oolong tea.", "2026-05-28"),
        ("住在杭州。", "2026-01-15"),
    ]
    assert "I build compilers." in pages(items)["profile/chatgpt-instructions"].markdown
    assert "file-1.png: It belongs to a chat" in reasons(items)


def test_one_broken_chat_or_shard_costs_only_itself():
    whole = json.dumps([chat(bio("Rows")), "oops", {"mapping": 7}, chat(bio("Sings"))])
    cut = json.dumps([chat(bio("Swims")), chat(bio("Lost"))])[:-30]

    items = plan({"conversations-000.json": whole, "part.zip": zipped({"conversations-001.json": cut})})

    assert titles(PlannedFact, items) == ["Rows", "Sings", "Swims"]
    assert "000.json, chat 2: This chat is damaged" in reasons(items)
    assert "000.json, chat 3: This chat is damaged" in reasons(items)
    assert "001.json: The file breaks off in item 2" in reasons(items)


def test_half_an_emoji_does_not_stop_a_chat_export():
    text = json.dumps([chat(bio("a\ude00 b\ud83d c😀 d\\ud83d"), bio("Forget that she rows"))])

    items = plan(text, name="conversations.json")

    assert titles(PlannedFact, items) == ["a\ufffd b\ufffd c😀 d\\ud83d"]
    assert "Forget that she rows" in reasons(items)


def test_a_chat_export_is_never_held_whole():
    talk = chat({"author": {"role": "user"}, "content": {"parts": ["word " * 20_000]}})
    data = json.dumps([*[talk] * 200, chat(bio("Rows"))]).encode()

    with memory_under(8):
        assert titles(PlannedFact, plan(data, name="conversations.json")) == ["Rows"]


@pytest.mark.parametrize(
    "start",
    [
        '[{"create_time": 1, "mapping": {"a": {"message": ',
        '[{"mapping": {}, "create_time": 1, "x": ',
        '{"basics": ',
        "",
    ],
)
def test_deep_nesting_is_refused(start):
    with memory_under(40):
        assert "nested too deeply" in reasons(plan(start + "[" * 300_000, name="deep.json"))


def test_a_pasted_list_keeps_its_headings_and_dates():
    facts = only(PlannedFact, plan(fixture("pasted")))

    assert [(fact.page_title, fact.since, fact.title) for fact in facts] == [
        ("Memories: Identity", "2026-01-15", "Lives in Lisbon"),
        ("Memories: Identity", None, "不吃辣"),
        ("Memories: Preferences", "2026-03-20", "Prefers short answers, with code"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Identity\n[2026-01-15] - Lives in Lisbon\n[unknown] - Rows",
        "**1. Identity**\n- [Jan 15, 2026] – Lives in\n  Lisbon\n- [Unknown]: Rows",
        "Identity：\n【2026年1月15日】 Lives in Lisbon\n【未知】 Rows",
        "# Identity\n• Lives in Lisbon\n• Rows",
    ],
)
def test_a_list_is_read_however_the_assistant_wrote_it(text):
    items = plan(text, name="pasted.txt")

    assert [(item.slug, item.title) for item in items] == [
        ("memories-identity", "Lives in Lisbon"),
        ("memories-identity", "Rows"),
    ]


def test_prose_is_a_page_and_so_is_a_dated_list_among_notes():
    assert list(pages(plan("I row.\nI also sing.", name="pasted.txt"))) == ["notes/pasted"]
    assert list(pages(plan({"diary.md": "- [2026-01-15] - Rowed", "b.md": "b"}))) == ["notes/b", "notes/diary"]


def test_mem0_and_openmemory():
    files = fixture("mem0")
    bare = json.dumps(json.loads(files["memories.json"])["results"])
    opened = plan(fixture("openmemory"))

    assert [(fact.title, fact.valid_until) for fact in plan(files)] == [
        ("Is vegetarian", None),
        ("正在准备马拉松", "2027-04-18"),
    ]
    assert plan(bare, name="memories.json") == plan(files)
    assert titles(PlannedFact, opened) == ["Uses Vim, 用了十年"]
    assert "“deleted”" in reasons(opened)


def test_the_memory_servers_broken_lines_are_reported():
    items = plan(fixture("memory-server"))

    assert [(fact.entity, fact.title) for fact in only(PlannedFact, items)] == [
        ("Ada", "Builds compilers"),
        ("Ada", "会说中文"),
        ("Ada", "Ada works at Example Ltd"),
    ]
    assert [item.origin for item in only(Skipped, items)] == ["memory.jsonl, line 2", "memory.jsonl, line 3"]


@pytest.mark.parametrize(("name", "slug"), [("json-resume", "resume"), ("linkedin", "linkedin")])
def test_a_resume_gives_a_page_a_timeline_and_facts_but_no_address(name, slug):
    items = plan(fixture(name))
    first = only(PlannedEntry, items)[0]

    assert "Halved build times" in pages(items)[f"career/{slug}"].markdown
    assert "C++" in pages(items)[f"career/{slug}"].markdown
    assert (first.date, first.title, first.detail) == ("2019-08", "Engineer, Example Ltd", "2019-08 – now")
    assert "Intern, Old Co" in titles(PlannedEntry, items)
    assert {fact.key: fact.title for fact in only(PlannedFact, items) if not fact.ended} == {
        "name": "Is called Ada Chen",
        "home": "Lives in 杭州",
        "employer": "Works at Example Ltd",
        "role": "Works as Engineer",
    }
    assert "address and birth date" in reasons(items)
    assert not any(secret in repr(items) for secret in ("Secret Lane", "1990", "bea@"))


def each_text(change):
    return lambda files: {n: data if n.endswith(".png") else change(data.decode()) for n, data in files.items()}


VARIANTS = {
    "BOM": each_text(lambda text: text.encode("utf-8-sig")),
    "CRLF": each_text(lambda text: text.replace("\n", "\r\n")),
    "UTF-16": each_text(lambda text: text.encode("utf-16")),
    "wrapping folder": lambda files: {f"Export 2026/data/{name}": data for name, data in files.items()},
    "macOS": lambda files: {unicodedata.normalize("NFD", n): d for n, d in files.items()} | {"__MACOSX/._a": b""},
    "GBK names": lambda files: {LegacyName(name): data for name, data in files.items()},
    "zipped twice": lambda files: {"inner.zip": zipped(files)},
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", FORMATS)
def test_an_ordinary_variant_gives_the_same_plan(name, variant):
    assert plan(VARIANTS[variant](fixture(name))) == plan(fixture(name))


@pytest.mark.parametrize("name", FORMATS)
def test_chinese_saved_as_gb18030_gives_the_same_plan(name):
    # Two Chinese characters in a page of English are too few to tell the encoding by.
    files = each_text(lambda text: re.sub("杭州|咖啡", "杭州西湖附近的一个安静的小区" * 6, text).encode())(
        fixture(name)
    )

    assert plan(each_text(lambda text: text.encode("gb18030"))(files)) == plan(files)


POSITIONS = "Company Name,Title,Started On,Finished On\nExample Ltd,Engineer,Aug 2019,\n"


@pytest.mark.parametrize(
    "text",
    [
        POSITIONS.replace(",", ";"),
        POSITIONS.replace(",", "\t"),
        "sep=;\n" + POSITIONS.replace(",", ";"),
        "My jobs,,,\n\n" + POSITIONS + ",,,\n",
        POSITIONS.replace("Company Name,Title", '"COMPANY NAME" , title'),
        POSITIONS.replace("2019,", "2019,Present"),
        f"```csv\n{POSITIONS}```",
        *(POSITIONS.replace("Aug 2019", date) for date in ("August 2019", "Aug-19", "08/2019", "2019年8月")),
    ],
)
def test_a_table_saved_by_a_spreadsheet_gives_the_same_plan(text):
    assert content(plan(text, name="jobs.csv")) == content(plan(POSITIONS, name="Positions.csv"))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", POSITIONS.replace("Aug 2019", "01/02/2019"), "“01/02/2019” can be read as two different dates"),
        ("a.csv", POSITIONS + "Big, Small,Chef,2001,2002\n", "line 3: This row has more cells"),
        ("a.csv", POSITIONS + '"Open,Chef\n', "line 3: A quotation mark"),
        ("a.csv", "Fruit,Price\nPear,2\n", "columns are not those"),
        ("a.json", '{"basics": {\n"name": "Ada",}}', "not valid JSON at line 2"),
        ("a.md", b"\x00\x01\x02\x00\x00", "not text"),
        ("a.md", "", "empty"),
        ("a.md", "x" * (2**20 + 1), "A page may hold"),
        ("a.md", "## Facts\n- id: a\n  statement: x\n- id: a\n  statement: y\n", "Line 4 repeats"),
        ("a.exe", b"MZ\x00\x00", "kind of file"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_reported_with_its_cause(name, data, cause):
    assert cause in reasons(plan(data, name=name))


@pytest.mark.parametrize(
    ("text", "date"),
    [
        *[(text, "2019-08-21") for text in ("2019/8/21", "21.08.2019", "8/21/2019", "Aug 21st, 2019", "21-Aug-19")],
        *[(text, "2019-08-21") for text in ("2019-08-21T10:00:00Z", "2019年8月21日", "20190821")],
        ("Sept. 2019", "2019-09"),
        ("２０１９", "2019"),
        ("2019.0", "2019"),
        ("05/05/2019", "2019-05-05"),
    ],
)
def test_dates_are_read_in_their_usual_spellings(text, date):
    assert read_date(text) == date


@pytest.mark.parametrize("text", ["01/02/2024", "19-Aug", "2019-13", "soon", "", "1/2/24"])
def test_an_unclear_date_is_never_guessed(text):
    with pytest.raises(Invalid):
        read_date(text)


JUNK = st.sampled_from([None, True, 7, -1.5, 1e300, "", "\n|\x00\ud800", "²", [], [None, [1]], {}, {"a": {"b": 1}}])


@settings(max_examples=300)
@given(st.sampled_from(["chatgpt", "claude", "mem0", "openmemory", "json-resume"]), st.data())
def test_any_value_may_be_missing_or_of_the_wrong_type(name, data):
    files = fixture(name)
    path = data.draw(st.sampled_from(sorted(files)))
    node = root = json.loads(files[path])
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 4))):
            break
        node = node[key]
    node[key] = data.draw(JUNK)

    items = plan(files | {path: json.dumps(root)})

    assert items
    assert not any(mark in repr(items) for mark in ("\\x00", "\\ud800"))


def test_a_list_with_few_dates_is_facts_and_health_goes_to_its_own_source():
    text = "I remember:\n## Likes\n- [2026-01-15] - Likes tea\n- Likes jazz\n## 健康\n- Takes insulin\n\nLet me know!"

    facts = [fact for fact in only(PlannedFact, plan(text, name="pasted.txt")) if fact.is_ticked]

    assert [(fact.source, fact.title) for fact in facts] == [
        ("profile", "Likes tea"),
        ("profile", "Likes jazz"),
        ("health", "Takes insulin"),
    ]
