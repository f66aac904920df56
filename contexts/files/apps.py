from django.apps import AppConfig
from django.db.models import Sum


class FilesConfig(AppConfig):
    name = "contexts.files"

    def ready(self) -> None:
        from accounts.holdings import InVault, LeftOut, hold
        from contexts.changes.signals import content_changed
        from contexts.files.kind import FILES
        from contexts.files.models import Extraction, File, Original, UploadLink
        from contexts.files.originals import release_erased
        from contexts.kinds import register

        register(FILES)
        content_changed.connect(release_erased)
        hold(File, export=InVault())
        hold(Original, export=InVault(), counts={"bytes": Sum("size")})
        hold(Extraction, export=LeftOut("read again from the original"), counts={"bytes": Sum("size")})
        hold(UploadLink, export=LeftOut("a credential"))
