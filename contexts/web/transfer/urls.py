from django.urls import path

from contexts.web.transfer.views import exports, imports

app_name = "transfer"

urlpatterns = [
    path("app/import/", imports.start, name="import"),
    path("app/import/<str:id>/", imports.show, name="import_detail"),
    path("app/import/<str:id>/review/", imports.review, name="import_review"),
    path("app/import/<str:id>/stop/", imports.stop, name="import_stop"),
    path("app/import/<str:id>/discard/", imports.discard, name="import_discard"),
    path("app/export/", exports.export, name="export"),
    path("app/delete-account/", exports.delete_account, name="delete_account"),
]
