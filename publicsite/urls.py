from django.urls import path, re_path

from publicsite.views import guests, links, profile

app_name = "publicsite"

_PROFILE = r"^u/(?P<handle>[^/]+)"
_SHARE = r"^s/(?P<token>[\w-]+)"
_PAGE = r"/p/(?P<source>[^/]+)/(?P<slug>[^/]+)/?$"

urlpatterns = [
    path("app/public/", profile.settings, name="settings"),
    path("app/public/turn-off/", profile.turn_off, name="turn_off"),
    path("app/public/choose/", profile.choose, name="choose"),
    path("app/public/tier/", profile.set_tier, name="set_tier"),
    path("app/public/links/", links.links, name="links"),
    path("app/public/links/new/", links.new_link, name="new_link"),
    path("app/public/links/<str:id>/revoke/", links.revoke, name="revoke"),
    re_path(rf"{_PROFILE}/?$", guests.home),
    re_path(rf"{_PROFILE}{_PAGE}", guests.page),
    re_path(rf"{_PROFILE}/llms\.txt$", guests.markdown),
    re_path(rf"{_SHARE}/?$", guests.home),
    re_path(rf"{_SHARE}{_PAGE}", guests.page),
    re_path(rf"{_SHARE}/llms\.txt$", guests.markdown),
    re_path(rf"{_SHARE}/media/(?P<id>[\w-]+)$", guests.shared_file),
]
