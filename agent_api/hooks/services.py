"""What each hook adds to the conversation. Both read through `run`, so each leaves a receipt, which has no prompt."""

import json
from typing import cast

from agent_api.hooks.clients import MAX_REPLY_BYTES, START_EVENT, Client
from agent_api.hooks.events import Event
from agent_api.hooks.frame import EMPTY_FRAME, framed
from agent_api.hooks.sessions import Session
from agent_api.invoke import run
from agent_api.operation import Operation
from agent_api.table import OPERATIONS
from contexts.core.access import Access
from contexts.core.tokens import count_tokens
from contexts.features.briefing.prompts import RelevantFacts, relevant_facts
from contexts.features.briefing.selectors import Briefing

MAX_PROMPT_TOKENS = 400
# The most that `count_tokens` lets one token stand for.
BYTES_PER_TOKEN = 4

_RELEVANT_FACTS = Operation(relevant_facts, "", "The few facts that bear on a prompt.", embeds="prompt")


def context_for(access: Access, client: Client, event: Event) -> str:
    """The text to add, which is empty when there is nothing to say."""
    session = Session(access, event.session_id)
    if event.hook_event_name == START_EVENT:
        return _start(access, client, session, source=event.source)
    if event.hook_event_name == client.prompt_event and (query := event.query):
        return _prompt(access, session, query=query)
    return ""


def _start(access: Access, client: Client, session: Session, *, source: str | None) -> str:
    if source == "resume" and client.keeps_context_on_resume and session.sent_ids():
        return ""
    advice = _when_to_write(access) if OPERATIONS["remember"].permits(access) else ""
    room = MAX_REPLY_BYTES - len(advice.encode())
    budget = (room - len(EMPTY_FRAME)) // BYTES_PER_TOKEN
    briefing = cast(Briefing, run(access, OPERATIONS["who_am_i"], {"budget_tokens": budget}))
    session.clear()
    if source not in client.drops_reply_after:
        session.add(briefing.disclosed())
    return framed(briefing.markdown, fits=lambda reply: len(reply.encode()) <= room) + advice


def _when_to_write(access: Access) -> str:
    project = json.dumps(access.project, ensure_ascii=False)
    if access.remembers_only_project_facts:
        if not access.project:
            return ""
        about, how = " about this project", f" Give project: {project}."
    else:
        about, how = "", f" Give project: {project} if it holds only in this project." if access.project else ""
    return (
        f"\nWhen the person tells you a lasting fact or preference{about}, keep it with OneSelf's remember tool.{how}"
        "\nWhen something above has changed or is wrong, use remember or forget. Store no guesses or secrets."
    )


def _prompt(access: Access, session: Session, *, query: str) -> str:
    budget = MAX_PROMPT_TOKENS - count_tokens(EMPTY_FRAME)
    arguments = {"prompt": query, "exclude": list(session.sent_ids()), "budget_tokens": budget}
    facts = cast(RelevantFacts, run(access, _RELEVANT_FACTS, arguments))
    if not facts.markdown:
        return ""
    session.add(facts.disclosed())
    return framed(facts.markdown, fits=lambda reply: count_tokens(reply) <= MAX_PROMPT_TOKENS)
