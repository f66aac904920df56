"""Ada Example's account, written through the same operations that people and agents call."""

import base64
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.utils import timezone

from accounts.errors import Conflict
from accounts.models import User
from accounts.tenancy import owner_scope
from agent_api.invoke import invoke
from agent_api.table import OPERATIONS
from contexts.changes.models import Change
from contexts.core.access import Access
from grants.keys import make_key
from grants.presets import PRESETS
from grants.services import Terms
from oneself_site.demo.year import YEAR

PAGES = Path(__file__).with_name("pages")
PLANT_LIST = "Courtyard plant list\n\nLavandula angustifolia, 12\nCistus ladanifer, 3\n桂花 (Osmanthus fragrans), 1\n"


def fill(owner: User) -> None:
    with owner_scope(owner.pk):
        if Change.objects.filter(owner=owner).exists():
            raise Conflict(f"{owner.handle} already has content, and nothing was added. Name a new or empty account.")
        own = Access.of_owner(owner)
        _introduce(own)
        _talk(_connect(own, "Everyday assistant", preset="assistant"))
        _decide(_connect(own, "Coding agent", preset="coding"))
        _suggest(_connect(own, "Career coach", preset="ask_first"))


def _introduce(own: Access) -> None:
    for path in sorted(PAGES.glob("*/*.md")):
        _call(own, "put_page", source=path.parent.name, slug=path.stem, markdown=path.read_text(encoding="utf-8"))
    _call(own, "remember", statement="Is called Ada Example", key="name")
    soon = timezone.localdate() + timedelta(days=12)
    _call(own, "remember", statement="Is training for a half marathon", source="health", valid_until=str(soon))
    data = base64.b64encode(PLANT_LIST.encode()).decode()
    _call(own, "file_upload", data_base64=data, filename="Plant list.txt", source="career")


def _talk(agent: Access) -> None:
    _call(agent, "who_am_i")
    dropped = _call(agent, "capture_fragment", content="Keep bees on the balcony", type="idea")
    _call(agent, "remove_fragment", id=dropped["id"], reason="The neighbours said no")
    _call(agent, "capture_fragment", content="今年读完《园冶》", type="flag")
    _call(agent, "capture_fragment", content="Order the lavender before March", type="todo", tags=["gardens"])
    _call(agent, "capture_fragment", content="A roof garden that runs on rain alone", type="idea", energy_level=8)
    _tell_of_the_year(agent)


def _tell_of_the_year(agent: Access) -> None:
    today = timezone.localdate()
    ids: dict[str, str] = {}
    for months_ago, statement, arguments in YEAR:
        year, month = divmod(today.year * 12 + today.month - 1 - months_ago, 12)
        given = {"source": "profile", **arguments, "statement": statement, "since": f"{year}-{month + 1:02}"}
        if "replaces" in arguments:
            given["replaces"] = [ids[arguments["replaces"]]]
        ids[statement] = _call(agent, "remember", **given)["id"]


def _decide(agent: Access) -> None:
    _call(agent, "who_am_i")
    options = [
        {"label": "Plain HTML", "pros": "Nothing to maintain", "cons": "Each page is edited by hand"},
        {"label": "WordPress", "pros": "Edited in the browser", "cons": "Needs updates"},
    ]
    asked = _call(agent, "ask_user", question="What should the studio's website be made with?", options=options)
    _call(agent, "record_choice", id=asked["id"], choice="Plain HTML", note="I change it twice a year")
    _call(agent, "remember", statement="Wants no JavaScript on the site", project="git@example.com:ada/studio.git")


def _suggest(agent: Access) -> None:
    work = _call(agent, "get_page", source="career", slug="work")
    edit = {"search": "private courtyards", "replace": "schools and clinics"}
    _call(agent, "edit_page", source="career", slug="work", hash=work["hash"], edits=[edit])
    _call(agent, "remember", statement="Is open to a senior role from May", source="career", slug="plans")


def _connect(own: Access, label: str, *, preset: str) -> Access:
    """The key is thrown away, so nobody can use the connection."""
    grant, _key = make_key(own, terms=Terms(label=label, rules=PRESETS[preset].rules, **PRESETS[preset].flags))
    return grant.access


def _call(access: Access, operation: str, **arguments: object) -> dict[str, Any]:
    return invoke(access, OPERATIONS[operation], arguments)
