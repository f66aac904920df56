from django.urls import include, path

from agent_api.hooks.clients import CLIENTS
from agent_api.plugins import git, views

_repository = [path("info/refs", views.refs), path(git.SERVICE, views.pack)]

urlpatterns = [
    path(f"plugins/{client.slug}{suffix}.git/", include(_repository), {"client": client, "sends_prompts": prompts})
    for client in CLIENTS
    for suffix, prompts in (("", False), ("-with-prompts", True))
]
