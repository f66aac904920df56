from django.urls import include, path

from publicsite.moderation.console.sections import console
from publicsite.moderation.views import notices, report

_ours = [
    path("report/<str:handle>/", report.report, name="report"),
    path("reported/", report.thanks, name="thanks"),
    path("app/public/notices/", notices.notices, name="notices"),
    path("app/public/notices/<int:number>/", notices.notice, name="notice"),
]

urlpatterns = [path("", include((_ours, "moderation"))), path("admin/", console.urls)]
