from django.apps import AppConfig


class NotesConfig(AppConfig):
    name = "contexts.kinds.notes"

    def ready(self) -> None:
        from accounts.table_rules import InVault, register_table
        from contexts.core.kind import register
        from contexts.kinds.notes.kind import NoteKind
        from contexts.kinds.notes.models import Note

        register(NoteKind())
        register_table(Note, export=InVault())
