import re

import pytest

from tests.manual.pages import CHECKOUT, PAGES, prose_of, text_of


def links_in(page):
    without_code = re.sub(r"`[^`\n]*`", "", prose_of(page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", without_code) if not re.match(r"\w+:", link)]


def anchors_in(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)$", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_in(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_and_anchors_resolve(page):
    assert [link for link in links_in(page) if not resolves(link, page)] == []


def test_the_readme_leads_to_every_page():
    assert {f"docs/{page.name}" for page in CHECKOUT.glob("docs/*.md")} - set(links_in("README.md")) == set()


def test_each_security_promise_names_tests_that_exist():
    _head, _rule, *promises = text_of("docs/security.md").partition("## Promises")[2].strip().splitlines()[2:]
    assert promises
    for promise in promises:
        tests = re.findall(r"\[`(test_\w+)`\]\(\.\./(\S+?)\)", promise)
        assert tests, promise
        assert [name for name, path in tests if f"def {name}(" not in text_of(path)] == []
