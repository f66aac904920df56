from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from django.utils.html import escape
from hypothesis import given, settings
from hypothesis import strategies as st

from contexts.core.markdown import Target, limits, render_markdown

HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "[a](javascript:alert(1))",
    "[a](JaVaScRiPt&#58;alert(1))",
    "<javascript:alert(1)>",
    "[a](data:text/html,x)",
    "![a](https://tracker.example/p.png)",
    "![a](//tracker.example/p.png)",
    "![a](/media/../app/export/)",
    "![a](data:image/png;base64,AAAA)",
    '[[x|"><script>alert(1)</script>]]',
    '[a](https://example.com "\\" onclick=\\"alert(1)")',
]


def active_parts(html):
    found = []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attrs):
            if tag in ("script", "style", "iframe", "form", "object"):
                found.append(tag)
            for name, value in attrs:
                runs = name.startswith("on") or name == "style"
                runs |= name == "href" and value.lower().startswith(("javascript:", "data:"))
                if runs or (name == "src" and not value.startswith("/media/file_")):
                    found.append((name, value))

    Reader().feed(html)
    return found


@pytest.mark.parametrize("text", HOSTILE)
def test_nothing_runs_or_loads(text):
    assert active_parts(render_markdown(text)) == []


@given(st.lists(st.sampled_from([*HOSTILE, *"[]()<>`*|\n\"' ", "![", "```", "\n\n", "[a]: "]), max_size=12))
def test_nor_in_any_mixture(parts):
    assert active_parts(render_markdown("".join(parts))) == []


def test_html_is_shown_as_the_text_it_is():
    assert render_markdown("Use <b> for **bold**") == "<p>Use &lt;b&gt; for <strong>bold</strong></p>\n"


def test_our_own_images_load_and_others_become_links():
    html = render_markdown("![Me](/media/file_1) ![Map](https://example.com/map.png)")
    assert '<img src="/media/file_1" alt="Me"' in html
    assert '<a href="https://example.com/map.png" rel="nofollow noopener noreferrer">Map</a>' in html


def test_an_image_out_of_sight_is_only_its_description():
    assert render_markdown("![Me](/media/file_1)", resolve_media=lambda file_id: None) == "<p>Me</p>\n"


def test_wiki_links_lead_where_the_resolver_says():
    known = {"career/history": Target("/history/", "My history")}
    html = render_markdown(
        "[[career/history]] [[career/history#2020|then]] [[gone]] `[[career/history]]`", resolve_link=known.get
    )
    assert html.count('href="/history/"') == 2
    for shown in (">My history</a>", ">then</a>", '"unresolved">gone</span>', "<code>[[career/history]]</code>"):
        assert shown in html


def test_headings_stay_below_the_pages_own():
    assert render_markdown("# A\n## B") == "<h2>A</h2>\n<h3>B</h3>\n"


def test_table_cells_are_aligned_without_inline_style():
    assert '<td class="align-right">1</td>' in render_markdown("| n |\n|--:|\n| 1 |")


def test_a_deep_list_and_what_follows_it_are_shown():
    nested = "".join(f"{'  ' * level}- level {level}\n" for level in range(25))

    html = render_markdown(nested + "\n## After\nClosing words")

    assert html.count("<ul>") == 25
    assert "<h2>After</h2>\n<p>Closing words</p>" in html


MARKS = [
    *(
        "\n",
        "\n\n",
        " ",
        "  ",
        "    ",
        "- ",
        "> ",
        "1. ",
        "# ",
        "|",
        "|",
        "\n|-|\n",
        "\n-|-\n",
        "*",
        "**",
        "~~",
        "==",
        "`",
    ),
    *("[", "]", "[[", "]]", "![", "]: ", "[^", "\n[a]: ", "[ ] ", "[!note] ", "\n``` ", "<", ">", "\\", "> " * 70),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*MARKS, *["词"] * 8]), max_size=25))
def test_no_word_is_ever_dropped(parts):
    text = "".join(parts)

    assert unquote(render_markdown(text, resolve_media=lambda file_id: None)).count("词") >= text.count("词")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("| a |\n|---|\n| one | two |", "<td>one | two</td>"),
        ("[todo]: tomorrow", "<p>[todo]: tomorrow</p>"),
        ("Said so[^1]\n\n[^1]: 见日记", "<p>[^1]: 见日记</p>"),
        ("```my plan\nrun\n```", "my plan\nrun"),
        ("![a `b`](/media/file_1)", 'alt="a b"'),
    ],
)
def test_what_markdown_would_hide_is_shown(text, shown):
    assert shown in render_markdown(text)


def test_a_definition_that_a_link_uses_is_not_repeated():
    assert render_markdown("[Home][h]\n\n[h]: https://example.com").count("example.com") == 1


@pytest.mark.parametrize(
    "text",
    ["> " * 100 + "<b>deep", f"[a]: /{'x' * 100_000}\n\n" + "[a] " * 100 + "<b>deep"],
    ids=["nesting", "repeated address"],
)
def test_what_would_cost_too_much_is_plain_text_and_says_so(text):
    html = render_markdown(text)

    assert "shown as plain text" in html
    assert escape(text) in html


def test_so_is_a_table_with_too_many_cells():
    def table(rows):
        return render_markdown("|a" * 100 + "\n" + "|-" * 100 + "\n" + "a\n" * rows)

    assert "<table>" in table(20)
    assert "shown as plain text" in table(limits.MOST_BLOCK_TOKENS // 300)


def test_so_is_what_takes_too_long(monkeypatch):
    monkeypatch.setattr(limits, "CPU_SECONDS", -1)

    assert '<p class="plain-text">**slow**</p>' in render_markdown("**slow**")


def test_a_very_long_paragraph_is_plain_and_the_rest_is_formatted():
    paragraph = "*a* <b>" * limits.LONGEST_PARAGRAPH

    html = render_markdown(f"**Short**\n\n{paragraph}")

    assert "shown as plain text" in html
    assert "<strong>Short</strong>" in html
    assert escape(paragraph) in html


def test_task_boxes_say_whether_they_are_done():
    html = render_markdown("- [ ] Pack\n- [x] Book\n- [link](/a)\n\n[x] alone")

    assert 'aria-label="Not done"></span>Pack' in html
    assert 'aria-label="Done"></span>Book' in html
    assert html.count('class="task"') == 2


def test_a_callout_has_its_title_or_else_its_type():
    html = render_markdown("> [!WARNING]- Nuts *and* seeds\n> Never.\n\n> [!recipe]\n> Boil.")

    assert '"callout warn">\n<p class="callout-title">Nuts <em>and</em> seeds</p>\n<p>Never.</p>' in html
    assert '"callout info">\n<p class="callout-title">Recipe</p>\n<p>Boil.</p>' in html


def test_highlights_are_marked_and_comparisons_are_not():
    assert render_markdown("==a **b**== 很==重要==") == "<p><mark>a <strong>b</strong></mark> 很<mark>重要</mark></p>\n"
    assert "<mark>" not in render_markdown("x==1 and y==2, a == b == c, `==code==`")
