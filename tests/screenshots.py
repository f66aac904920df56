"""The README's pictures, of an invented person. `scripts/screenshots` runs this; the suite does not."""

from datetime import timedelta
from pathlib import Path

import time_machine
from django.utils import timezone

from accounts.models import User
from tests.agents import RestAgent, as_owner, grant_key
from tests.cast import make_user

FOLDER = Path(__file__).parent.parent / "docs" / "images"

STYLE = """---
title: How to talk to me
pinned: true
---
Short answers first, then the reasons.
Use metric units and Latin plant names.
"""
WORK = """---
title: Work so far
visibility: recruiter
---
I design small city gardens that need little water.
Freelance since 2019, mostly for private courtyards.

## Timeline
- 2024-06 | Moved the studio to Lisbon
"""


def ago(**span):
    return time_machine.travel(timezone.now() - timedelta(**span))


def live_a_little(ada, http):
    def connect(label, *allowed):
        return RestAgent(http, grant_key(ada, *allowed, label=label)[1])

    me = as_owner(ada)
    with ago(days=5):
        me.put_page(source="profile", slug="style", markdown=STYLE)
        work = me.put_page(source="career", slug="work", markdown=WORK)
        me.remember(statement="Is called Ada Example", key="name")
        me.remember(statement="Lives in Lisbon", key="home")
        soon = timezone.localdate() + timedelta(days=17)
        me.remember(statement="Is training for a half marathon", source="health", valid_until=str(soon))

    assistant = connect("Everyday assistant", "profile:write", "career:write", "notes:write", "choices:write")
    coder = connect("Coding agent", "profile:read", "career:read", "choices:write")
    coach = connect("Career coach", "profile:suggest", "career:suggest")
    assistant.who_am_i()
    assistant.remember(statement="Is learning the cello", quote="third lesson today, and my fingers hurt")
    assistant.remember(statement="Prefers trains to planes", quote="I'd rather lose a day than fly", confidence=0.9)
    assistant.capture_fragment(content="A roof garden that runs on rain alone", type="idea")
    coder.who_am_i()
    coach.get_page(source="career", slug="work")
    edit = {"search": "private courtyards", "replace": "schools and clinics"}
    coach.edit_page(source="career", slug="work", hash=work["hash"], edits=[edit])
    coach.remember(statement="Is open to a senior role from May", source="career", slug="plans")


def test_take_the_screenshots(open_page, http):
    ada = make_user(time_zone="Europe/Lisbon")
    User.objects.filter(pk=ada.pk).update(handle="ada-example")
    ada.refresh_from_db()
    live_a_little(ada, http)

    FOLDER.mkdir(exist_ok=True)
    for name, path, theme in [("home", "", "light"), ("inbox", "inbox/", "light"), ("facts", "facts/", "dark")]:
        page = open_page(ada, color_scheme=theme, viewport={"width": 1200, "height": 780}, device_scale_factor=1.5)
        assert page.goto(f"/app/{path}", wait_until="networkidle").ok
        page.screenshot(path=FOLDER / f"{name}.png", caret="initial")
