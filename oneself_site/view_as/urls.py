from django.urls import path

from oneself_site.view_as import views

urlpatterns = [path("app/view-as/", views.view_as, name="view_as")]
