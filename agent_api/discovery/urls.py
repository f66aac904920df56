from django.urls import path, re_path

from agent_api.discovery import views
from agent_api.http import HANDLE_PREFIX

app_name = "discovery"

_SKILLS = r"^\.well-known/agent-skills"

urlpatterns = [
    re_path(rf"{HANDLE_PREFIX}\.well-known/pcp/?$", views.discovery),
    re_path(rf"{_SKILLS}/index\.json/?$", views.skills_index),
    re_path(rf"{_SKILLS}/(?P<name>[\w-]+)\.zip/?$", views.skill_archive),
    re_path(rf"{_SKILLS}/(?P<name>[\w-]+)/(?P<file>.+\.md)/?$", views.skill_file),
    path("llms.txt", views.llms_txt),
    path("reference/", views.reference, name="reference"),
]
