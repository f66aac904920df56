from django.urls import path

from grants.receipts import views

app_name = "receipts"

urlpatterns = [
    path("app/receipts/", views.listing, name="list"),
    path("app/receipts/<int:number>/", views.receipt, name="receipt"),
    path("app/receipts/receipts.csv", views.export, name="export"),
]
