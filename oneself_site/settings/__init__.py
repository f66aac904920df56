"""One module a subject. Every value that an operator can change comes from the environment."""

# ruff: noqa: F403
from oneself_site.settings.base import *
from oneself_site.settings.limits import *
from oneself_site.settings.monitoring import *
from oneself_site.settings.services import *

for _name in ("web", "search", "oauth", "files", "sites", "console", "production"):
    if built(f"oneself_site.settings.{_name}"):  # noqa: F405
        exec(f"from oneself_site.settings.{_name} import *")
