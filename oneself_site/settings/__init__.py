"""One module a subject. Every value that an operator can change comes from the environment."""

# The order matters: a later module may extend a list of an earlier one.
# ruff: noqa: F403, I001
from oneself_site.settings.base import *
from oneself_site.settings.limits import *
from oneself_site.settings.monitoring import *
from oneself_site.settings.services import *
from oneself_site.settings.web import *
from oneself_site.settings.providers import *
from oneself_site.settings.search import *
from oneself_site.settings.oauth import *
from oneself_site.settings.files import *
from oneself_site.settings.sites import *
from oneself_site.settings.production import *
