import re
from html.parser import HTMLParser

import pytest
from django.utils import translation

from scripts import catalogues
from scripts.catalogues import Catalogue, Message

TRANSLATED_BLOCK = re.compile(r"{%\s*(blocktrans(?:late)?|comment)\b.*?{%\s*end\1\s*%}", re.DOTALL)
TEMPLATE_SYNTAX = re.compile(r"{% block \w+_class %}[^{]*|{%.*?%}|{{.*?}}|{#.*?#}")
NAMES = re.compile(r"OneSelf|Markdown|\b[A-Z]{2,}\b")


class BareText(HTMLParser):
    """Finds words that a reader would see and no translator would."""

    def __init__(self, template):
        super().__init__()
        self.found, self.exempt = [], None
        self.feed(TEMPLATE_SYNTAX.sub(" ", TRANSLATED_BLOCK.sub(" ", template)))
        self.close()

    def handle_starttag(self, tag, attrs):
        if tag in ("code", "kbd", "pre", "script", "style") or ("translate", "no") in attrs:
            self.exempt = self.exempt or (None if tag in ("input", "img") else tag)
            return
        for name, value in attrs:
            if name in ("alt", "aria-label", "data-confirm", "data-label", "placeholder", "title"):
                self.handle_data(value or "")

    def handle_endtag(self, tag):
        if tag == self.exempt:
            self.exempt = None

    def handle_data(self, data):
        if not self.exempt and re.search(r"[^\W\d_]{2}", NAMES.sub("", data)):
            self.found.append(data.strip())


@pytest.mark.parametrize("language", catalogues.PLURAL_FORMS)
@pytest.mark.parametrize("subject", catalogues.subjects())
def test_every_string_is_translated_and_compiled(subject, language):
    assert Catalogue(subject, language).faults() == [], f"run: python -m scripts.translate {subject}"


@pytest.mark.parametrize("subject", catalogues.subjects())
def test_templates_have_no_unmarked_text(subject):
    templates = [path for path in catalogues.source_files() if path.suffix == ".html"]
    found = {
        str(path): bare
        for path in templates
        if catalogues.subject_of(path) == subject and (bare := BareText(path.read_text()).found)
    }
    assert found == {}


def test_every_file_with_text_has_a_catalogue():
    unclaimed = [path for path in catalogues.source_files() if catalogues.subject_of(path) is None]
    assert [str(path) for path in unclaimed if path.suffix == ".html" or any(catalogues.messages_in(path))] == []


def test_unmarked_text_is_noticed():
    template = '<p title="Tip">Hello {{ name }}</p><code>ls</code>{% translate "Marked" %} · OneSelf'
    assert BareText(template).found == ["Tip", "Hello"]


def test_strings_are_found_as_django_looks_them_up(tmp_path):
    template = tmp_path / "page.html"
    template.write_text(
        """{% translate "It's 5%" %} {% translate "May" context "month" %} {% include "x" with a=_("Passed") %}
        {% blocktranslate trimmed count n=1 %}One
          page{% plural %}{{ n }} pages{% endblocktranslate %}"""
    )
    assert set(catalogues.messages_in(template)) == {
        Message("It's 5%%"),
        Message("May", context="month"),
        Message("Passed"),
        Message("One page", plural="%(n)s pages"),
    }


def test_the_compiled_catalogues_are_loaded():
    with translation.override("zh-hans"):
        assert translation.gettext("Search everything") == "搜索全部内容"
