from django.urls import re_path

from agent_api.hooks.clients import CLIENTS
from agent_api.hooks.views import HookView
from agent_api.http import HANDLE_PREFIX

urlpatterns = [
    re_path(rf"{HANDLE_PREFIX}{client.path[1:]}/?$", HookView.as_view(), {"client": client}) for client in CLIENTS
]
