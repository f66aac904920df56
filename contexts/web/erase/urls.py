from django.urls import path

from contexts.web.erase import views

urlpatterns = [
    path("app/erase/", views.erase, name="erase"),
    path("app/erase/list/", views.removed, name="erase_list"),
]
