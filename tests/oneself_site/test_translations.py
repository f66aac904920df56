import ast
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

import polib
import pytest
from django.conf import settings
from django.core.management import call_command
from django.utils import translation

ROOT = Path(__file__).parents[2]
LANGUAGES = [translation.to_locale(code) for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
PLACEHOLDER = re.compile(r"%\(\w+\)|%[sd]|\{\w*\}|</?\w+")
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


def catalogue(language, root=ROOT):
    return root / "oneself_site" / "locale" / language / "LC_MESSAGES" / "django.po"


def forms(entry):
    return list(entry.msgstr_plural.values()) or [entry.msgstr]


def by_key(entries):
    return {(entry.msgctxt, entry.msgid, entry.msgid_plural): forms(entry) for entry in entries}


@pytest.fixture
def extract(tmp_path, settings, monkeypatch):
    """Runs makemessages on what the test has put in `tmp_path`, and returns the strings found."""

    def run(language):
        settings.LOCALE_PATHS = [tmp_path / "oneself_site" / "locale"]
        monkeypatch.chdir(tmp_path)
        call_command("makemessages", locale=[language], verbosity=0)
        return set(by_key(polib.pofile(catalogue(language, tmp_path))))

    return run


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_catalogue_has_every_string_in_use_and_no_other(language, extract, tmp_path):
    skipped = shutil.ignore_patterns(".*", "__pycache__", "node_modules", "*.png", "*.zip")
    shutil.copytree(ROOT, tmp_path, ignore=skipped, dirs_exist_ok=True)
    assert set(by_key(polib.pofile(catalogue(language)))) == extract(language), "run: manage.py makemessages --all"


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_string_is_translated_with_its_placeholders(language):
    entries = polib.pofile(catalogue(language))
    assert [entry.msgid for entry in entries if not entry.translated()] == [], "empty or fuzzy"
    assert [
        entry.msgid
        for entry in entries
        for text in forms(entry)
        if set(PLACEHOLDER.findall(text)) != set(PLACEHOLDER.findall(entry.msgid_plural or entry.msgid))
    ] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_compiled_catalogue_is_up_to_date(language):
    compiled = polib.mofile(str(catalogue(language).with_suffix(".mo")))
    assert by_key(compiled) == by_key(polib.pofile(catalogue(language))), "run: manage.py compilemessages"


def test_templates_have_no_unmarked_text():
    templates = sorted((ROOT / "templates").rglob("*.html"))
    assert templates
    assert {str(path): bare for path in templates if (bare := BareText(path.read_text()).found)} == {}


def test_no_string_is_marked_inside_an_f_string():
    """xgettext does not look there, so it would stay in English unnoticed."""
    packages = [path.parent for path in ROOT.glob("*/__init__.py")]
    sources = {path: path.read_text() for package in packages for path in package.rglob("*.py")}
    assert [
        f"{path}:{node.lineno}"
        for path, source in sources.items()
        if "gettext" in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FormattedValue) and re.search(r"(\b_|gettext\w*)\(['\"]", ast.unparse(node.value))
    ] == []


def test_unmarked_text_is_noticed():
    template = '<p title="Tip">Hello {{ name }}</p><code>ls</code>{% translate "Marked" %} · OneSelf'
    assert BareText(template).found == ["Tip", "Hello"]


def test_strings_are_found_as_django_looks_them_up(extract, tmp_path):
    template = tmp_path / "page.html"
    template.write_text(
        """{% translate "It's 5%" %} {% translate "May" context "month" %} {% include "x" with a=_("Passed") %}
        {% blocktranslate trimmed count n=1 %}One
          page{% plural %}{{ n }} pages{% endblocktranslate %}"""
    )
    (tmp_path / "errors.py").write_text('raise GrammarError(gettext_noop("Line %(line)s is wrong."), line=1)')
    assert extract("zh_Hans") == {
        (None, "It's 5%%", ""),
        ("month", "May", ""),
        (None, "Passed", ""),
        (None, "One page", "%(n)s pages"),
        (None, "Line %(line)s is wrong.", ""),
    }


def test_the_compiled_catalogues_are_loaded():
    with translation.override("zh-hans"):
        assert translation.gettext("Search everything") == "搜索全部内容"
