from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contexts.core.markdown import Target, render_markdown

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
