from django.urls import re_path

from agent_api import API_ROOT
from agent_api.anonymous.views import AnonymousView
from agent_api.table import PUBLIC_OPERATIONS

urlpatterns = [
    re_path(
        rf"^u/(?P<handle>[^/]+){API_ROOT}/public{route.pattern}/?$",
        AnonymousView.as_view(operations={route.method: operation}),
    )
    for operation in PUBLIC_OPERATIONS
    for route in operation.routes
]
