from django.urls import re_path

from agent_api.http import HANDLE_PREFIX
from agent_api.media import download, upload

app_name = "media"

urlpatterns = [
    re_path(rf"{HANDLE_PREFIX}media/(?P<id>[\w-]+)/?$", download.media, name="file"),
    re_path(r"^upload/(?P<token>[\w-]+)/?$", upload.upload, name="upload"),
]
