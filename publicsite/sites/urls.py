from django.urls import path, re_path

from publicsite.sites.origin import FILE_ROUTE
from publicsite.sites.views import files, frames, owner

app_name = "sites"

urlpatterns = [
    path("app/public/site/", owner.releases, name="releases"),
    path("app/public/site/take-down/", owner.take_down, name="take_down"),
    path("app/public/site/requests/<str:id>/", owner.activation, name="activation"),
    path("app/public/site/releases/<str:id>/", owner.release, name="release"),
    path("app/public/site/releases/<str:id>/delete/", owner.delete, name="delete"),
    path("preview/<str:handle>/<str:token>/", frames.preview, name="preview"),
    re_path(f"^{FILE_ROUTE}$", files.release_file),
]
