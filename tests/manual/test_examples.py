"""The examples that need no install. `.ci/checks/installs.py` runs the commands."""

import io
import json
import os
import re
import shlex

from django.core.management import call_command, get_commands, load_command_class

from oneself_site.cli import WITHOUT_DJANGO
from tests.manual.commands import commands_in
from tests.manual.pages import CHECKOUT, PAGES, examples_in, text_of


def test_every_command_takes_the_arguments_that_it_is_shown_with():
    lines = [shlex.split(line, comments=True) for page in PAGES for line in commands_in(page)]
    calls = [words[1:] for words in lines if words[:1] == ["oneself"] and words[1] not in WITHOUT_DJANGO]
    assert calls
    for name, *arguments in calls:
        load_command_class(get_commands()[name], name).create_parser("oneself", name).parse_args(arguments)


def test_every_script_that_is_named_can_be_run():
    named = re.findall(
        r"(?:^|[` ])((?:scripts/\w+|docker/deploy|\.ci/\S*\w))[` \n]", "".join(map(text_of, PAGES)), re.M
    )
    assert named
    assert [name for name in named if not os.access(CHECKOUT / name, os.X_OK)] == []


def test_the_page_has_a_fact_and_a_timeline(no_model, me):
    (page,) = examples_in("docs/pages.md", "markdown")

    assert me.put_page(source="profile", slug="ada", markdown=page)["warnings"] == []
    assert [fact["statement"] for fact in me.recall(include_expired=True)["facts"]] == ["Lives in Lisbon"]
    assert [entry["title"] for entry in me.get_timeline()["entries"]] == ["Joined Example Ltd"]


def test_the_question_can_be_asked(no_model, me):
    (question,) = examples_in("docs/notes-and-choices.md", "json")

    assert me.call("ask_user", json.loads(question))["answer_url"]


def test_the_pasted_list_becomes_facts(no_model, owner, me, tmp_path):
    (pasted,) = examples_in("docs/importing.md", "text")
    (tmp_path / "list.txt").write_text(pasted, encoding="utf-8")

    call_command("import", owner.handle, tmp_path / "list.txt", stdout=io.StringIO())

    assert {fact["statement"] for fact in me.recall()["facts"]} == {"Prefers short answers", "不吃辣"}
