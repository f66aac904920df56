"""The SDK's own client against real server processes."""

import asyncio
import os
import signal

import httpx2
import mcp_types as types
import pytest
from django.db import connection
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.agents import grant_key
from tests.cast import make_user

OPTIONS = [{"label": "PostgreSQL", "pros": "Does it all", "cons": "A server to run"}, {"label": "SQLite"}]


def accept(**content):
    return types.ElicitResult(action="accept", content=content)


class Person:
    """Fills in the forms that a client shows, with the replies given, in order."""

    def __init__(self, url, owner):
        self.url, self.key = f"{url}/mcp", grant_key(owner, "choices:write", label="Desk")[1]
        self.forms = []

    def ask(self, *replies, question="Which database?", meanwhile=lambda: None, **options):
        replies = iter(replies)

        async def fill_in(context, params):
            self.forms.append(params)
            await asyncio.to_thread(meanwhile)
            return next(replies)

        return self.call(
            "ask_user", {"question": question, "options": OPTIONS}, elicitation_callback=fill_in, **options
        )

    def call(self, name, arguments, **options):
        # A new connection for each request, as behind a balancer, so that any process may get it.
        headers = {"Authorization": f"Bearer {self.key}", "Connection": "close"}

        async def run():
            async with (
                httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
                Client(streamable_http_client(self.url, http_client=http), **options) as client,
            ):
                return (await client.call_tool(name, arguments)).structured_content

        return asyncio.run(run())


@pytest.fixture
def person(live, owner):
    return Person(live.url, owner)


def test_one_process_asks_and_another_takes_the_answer(start_live, owner):
    cases = [
        (accept(choice="SQLite"), "user", "SQLite"),
        (accept(choice="I have another idea", own_words=" 用 DuckDB  "), "user", " 用 DuckDB  "),
        (accept(choice="Show me other options"), "rethink", None),
        (types.ElicitResult(action="decline"), "declined", None),
    ]
    with start_live(servers=2, ONESELF_EMBEDDING_MODEL="off") as live:
        person = Person(live.url, owner)
        # A stopped process accepts nothing, so each half of the exchange has only one place to go.
        first, second = (server.process.pid for server in live.servers)

        def hand_over(stopped, resumed):
            os.kill(stopped, signal.SIGSTOP)
            os.kill(resumed, signal.SIGCONT)

        for number, (reply, source, choice) in enumerate(cases):
            hand_over(second, first)
            answer = person.ask(
                reply,
                question=f"Database for service {number}?",
                meanwhile=lambda: hand_over(first, second),
            )
            assert (answer["source"], answer["choice"]) == (source, choice)

        again = person.ask(question="Database for service 1?")
    assert (again["source"], again["choice"], again["original"]["relayed_by"]) == ("history", " 用 DuckDB  ", "Desk")
    assert len(person.forms) == len(cases)


def test_the_form_shows_pros_and_cons_and_the_closest_answer_first(person):
    person.ask(accept(choice="SQLite", own_words="small data"))
    person.ask(accept(choice="PostgreSQL"), question="Which database for the shop?")

    first, second = person.forms
    assert "• PostgreSQL\n  For: Does it all\n  Against: A server to run" in first.message
    assert "“SQLite” to “Which database?”" in second.message
    labels = second.requested_schema["properties"]["choice"]["enum"]
    assert labels == ["SQLite", "PostgreSQL", "I have another idea", "Show me other options"]
    assert person.ask()["original"]["note"] == "small data"


def test_another_idea_with_no_words_asks_for_them_in_the_owners_language(live, db):
    person = Person(live.url, make_user(language="zh-hans"))
    answer = person.ask(accept(choice="我有别的想法"), accept(own_words="用文件就行"))
    assert (answer["choice"], answer["own_words"], person.forms[1].message) == ("用文件就行", True, "你的想法是什么？")


def test_a_closed_form_leaves_the_question_open_and_a_web_answer_wins(person, me):
    waiting = person.ask(types.ElicitResult(action="cancel"))
    assert waiting["source"] == "pending"

    answer = person.ask(accept(choice="SQLite"), meanwhile=lambda: on_the_web(me, waiting["id"], "PostgreSQL"))

    assert (answer["choice"], answer["original"]["relayed_by"]) == ("PostgreSQL", None)


def on_the_web(me, id, choice):
    me.record_choice(id=id, choice=choice)
    connection.close()


def test_a_2025_client_takes_two_steps(person):
    asked = person.ask(mode="legacy")
    assert (asked["source"], person.forms) == ("pending", [])

    recorded = person.call("record_choice", {"id": asked["id"], "choice": "SQLite"}, mode="legacy")

    assert (recorded["source"], recorded["choice"]) == ("user", "SQLite")
    assert person.ask(mode="legacy")["source"] == "history"


def test_a_client_with_no_forms_takes_two_steps_too(person):
    assert person.call("ask_user", {"question": "Which?", "options": OPTIONS})["source"] == "pending"
