from django.urls import path

from grants.views import connect, connections, keys, preview

app_name = "grants"

urlpatterns = [
    path("app/connect/", connect.connect, name="connect"),
    path("app/connect/arrivals/", connect.arrivals, name="arrivals"),
    path("app/connections/", connections.connections, name="connections"),
    path("app/connections/new-key/", keys.new_key, name="new_key"),
    path("app/connections/preview/", preview.preview, name="preview"),
    path("app/connections/<id>/", connections.connection, name="connection"),
    path("app/connections/<id>/pause/", connections.pause, {"paused": True}, name="pause"),
    path("app/connections/<id>/resume/", connections.pause, {"paused": False}, name="resume"),
    path("app/connections/<id>/revoke/", connections.revoke, name="revoke"),
]
