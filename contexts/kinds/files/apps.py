from django.apps import AppConfig
from django.db.models import Sum


class FilesConfig(AppConfig):
    name = "contexts.kinds.files"

    def ready(self) -> None:
        from accounts.table_rules import InVault, LeftOut, register_table
        from contexts.changes.signals import content_changed
        from contexts.core.kind import register
        from contexts.kinds.files.kind import FILES
        from contexts.kinds.files.models import Extraction, File, Original, UploadLink
        from contexts.kinds.files.originals import release_erased

        register(FILES)
        content_changed.connect(release_erased)
        register_table(File, export=InVault())
        register_table(Original, export=InVault(), counts={"bytes": Sum("size")})
        register_table(Extraction, export=LeftOut("read again from the original"), counts={"bytes": Sum("size")})
        register_table(UploadLink, export=LeftOut("a credential"))
