from django.urls import path

from contexts.web import last_step
from contexts.web.changes.views import inbox, undo

app_name = "changes"

urlpatterns = [
    path("app/take-back/", last_step.take_back, name="take_back"),
    path("app/inbox/decide/", inbox.decide, name="decide"),
    path("app/inbox/daily-email/", inbox.daily_email, name="daily_email"),
    path("app/inbox/<slug:id>/", inbox.suggestion, name="suggestion"),
    path("app/inbox/<slug:id>/reconsider/", inbox.reconsider, name="reconsider"),
    path("app/activity/", undo.activity, name="activity"),
    path("app/activity/<int:number>/", undo.change, name="change"),
    path("app/activity/undo/<int:number>/", undo.undo_agent, name="undo"),
    path("app/activity/redo/<uuid:batch>/", undo.redo, name="redo"),
]
