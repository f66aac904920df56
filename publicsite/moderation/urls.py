from django.urls import include, path

from publicsite.moderation.views import report

_ours = [
    path("report/<str:handle>/", report.report, name="report"),
    path("reported/", report.thanks, name="thanks"),
]

urlpatterns = [path("", include((_ours, "moderation")))]
