import gc
import os
import sys
from importlib import import_module
from typing import cast

from django.conf import settings
from django.core.asgi import get_asgi_application
from starlette.types import ASGIApp

from accounts import deadlines


def build_application() -> ASGIApp:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "oneself_site.settings")
    deadlines.use(deadlines.WEB)
    django_application = cast(ASGIApp, get_asgi_application())
    # These import models, so they must wait for Django's set-up.
    from contexts.search.embedding import warm_up
    from mcp_gateway.endpoint import McpEndpoint
    from oneself_site.monitoring.front_door import front_door
    from publicsite.sites.origin import keep_origins_apart

    # Django would import the views during the first request, which holds its account's turn meanwhile.
    import_module(settings.ROOT_URLCONF)
    # What is loaded by now stays for good, and each full collection would stop a request to walk all of it.
    gc.freeze()
    # A request gives up the interpreter's lock dozens of times. Beside a busy thread, it would wait 5 ms each time.
    sys.setswitchinterval(0.0002)
    warm_up()
    return front_door(keep_origins_apart(McpEndpoint(django_application)))


application = build_application()
