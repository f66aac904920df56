"""Rewrites the table of operations at the end of docs/agents.md: `python -m scripts.reference`."""

import os
from pathlib import Path

import django

PAGE = Path(__file__).resolve().parents[1] / "docs" / "agents.md"
MARK = "<!-- The rest is written by `python -m scripts.reference`. -->\n\n"


def current_text() -> str:
    from agent_api.discovery.reference import as_markdown

    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + as_markdown()


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "oneself_site.settings")
    django.setup()
    PAGE.write_text(current_text(), encoding="utf-8")
