from contexts.transfer.importing.urls import urlpatterns as arriving
from contexts.transfer.vault.urls import urlpatterns as leaving

app_name = "transfer"

urlpatterns = [*arriving, *leaving]
