from django.apps import AppConfig


class NotesConfig(AppConfig):
    name = "contexts.notes"

    def ready(self) -> None:
        from accounts.holdings import InVault, hold
        from contexts.kinds import register
        from contexts.notes.kind import NoteKind
        from contexts.notes.models import Note

        register(NoteKind())
        hold(Note, export=InVault())
