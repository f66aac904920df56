"""Lists made at random: the same facts in every form, and no line lost."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.contexts.features.imports.plans import facts, read_pasted, reasons

ENGLISH = {
    "people": {"Brother, Emeka": "Emeka", "Priya (manager)": "Priya", "Mother": "Mother"},
    "headings": ["Never eats", "Has stopped using", "Does not want"],
    "things": ["Oysters", "Green tea", "Spreadsheets", "Night buses", "C++"],
    "statements": ["Keeps bees", "Is learning Welsh", "Does not drive", "Sings in a choir"],
    "columns": ["Date", "Who", "Category", "Memory"],
    "colon": ": ",
    "dates": ["{0}-{1:02}-{2:02}", "{2} March {0}", "Mar {2}, {0}"],
}
CHINESE = {
    "people": {"哥哥大勇": "大勇", "王磊（同事）": "王磊", "母亲": "母亲"},
    "headings": ["从来不吃", "已经不用", "不想要"],
    "things": ["生蚝", "绿茶", "电子表格", "夜班车", "C++"],
    "statements": ["养了蜜蜂", "在学威尔士语", "不会开车", "喜欢唱歌"],
    "columns": ["日期", "人物", "类别", "记忆"],
    "colon": "：",
    "dates": ["{0}-{1:02}-{2:02}", "{0}年{1}月{2}日"],
}


@st.composite
def lives(draw):
    """Facts as (person, heading, text, date as written, date), each with a text of its own."""
    words = draw(st.sampled_from([ENGLISH, CHINESE]))
    life = []
    for text in draw(st.lists(st.sampled_from(words["things"] + words["statements"]), min_size=1, unique=True)):
        day = draw(st.none() | st.tuples(st.integers(1990, 2025), st.just(3), st.integers(1, 28)))
        written = draw(st.sampled_from(words["dates"])).format(*day) if day else ""
        heading = draw(st.sampled_from(words["headings"])) if text in words["things"] else ""
        person = draw(st.sampled_from(["", *words["people"]]))
        life.append((person, heading, text, written, day and "{}-{:02}-{:02}".format(*day)))
    return words, life


def stamped(date, text):
    return f"[{date}] {text}" if date else text


def on_one_line(marker):
    def write(words, life):
        joined = (stamped(date, words["colon"].join(filter(None, parts))) for *parts, date, _since in life)
        return [marker.format(number) + line for number, line in enumerate(joined, 1)]

    return write


def nested(marker, indent):
    def write(words, life):
        for number, (person, heading, text, date, _since) in enumerate(life, 1):
            for depth, line in enumerate(filter(None, (person, heading, stamped(date, text)))):
                yield indent * depth + marker.format(number) + line

    return write


def table(words, life):
    rows = [words["columns"], ["---"] * 4, *([date, *parts] for *parts, date, _since in life)]
    return ["| " + " | ".join(row) + " |" for row in rows]


def labelled(words, life):
    for person, heading, text, date, _since in life:
        label = words["colon"].join(filter(None, (person, heading))) or words["columns"][-1]
        yield f"**{label}{words['colon'].strip()}** {text}" + (f" [{date}]" if date else "")


FORMS = [on_one_line("- "), on_one_line("{}. "), nested("- ", "  "), nested("{}) ", "\t"), table, labelled]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(lives())
def test_each_fact_comes_out_once_with_its_subject_date_and_negation_in_every_form(drawn):
    words, life = drawn
    for form in FORMS:
        items = read_pasted("\n".join(form(words, life)))
        assert facts(items) == items, reasons(items)
        for person, heading, text, _written, since in life:
            (fact,) = (fact for fact in items if text in fact.title)
            assert (fact.entity, fact.since) == (words["people"].get(person, ""), since)
            assert [other for other in words["headings"] if other in fact.title] == [heading] * bool(heading)
        assert all(
            fact.title in words["people"] or any(text in fact.title for _, _, text, *_ in life) for fact in items
        )


MARKS = [
    "- ",
    "  - ",
    "1. ",
    "\t• ",
    "## ",
    "",
    "  ",
    "> ",
    "[2024-01-02] ",
    "- [x] ",
    "| ",
    "**",
    "```\n",
    "\n",
    "|-|\n",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(MARKS), st.sampled_from(["", ":", "**", " |", "?", "."])), max_size=8))
def test_no_line_of_any_list_is_dropped_in_silence(lines):
    text = "\n".join(f"{start}Word{number}x{end}" for number, (start, end) in enumerate(lines))

    everything = repr(read_pasted(f"- Rows\n\n{text}"))

    assert [number for number in range(len(lines)) if f"Word{number}x" not in everything] == [], text
