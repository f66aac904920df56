from django.apps import AppConfig, apps
from django.db.models.signals import post_save


class VaultConfig(AppConfig):
    name = "contexts.transfer.vault"

    def ready(self) -> None:
        from accounts.holdings import InVault, LeftOut, Listed, hold
        from accounts.models import User
        from contexts.changes.signals import content_changed
        from contexts.transfer.vault import closing, mirroring
        from contexts.transfer.vault.models import StaleItem, UnfinishedRebuild

        content_changed.connect(mirroring.note_changed_items)
        post_save.connect(mirroring.note_changed_account, sender=User)

        for model in (StaleItem, UnfinishedRebuild):
            hold(model, export=LeftOut("work in progress"))
        hold(User, export=InVault(), owner_path="pk")
        # The tables of Django and allauth, which cannot speak for themselves.
        credential, shared = LeftOut("a credential"), LeftOut("belongs to no account")
        emails = Listed("emails", ("email", "verified", "primary"))
        hold(apps.get_model("account.EmailAddress"), export=emails, owner_path="user")
        hold(apps.get_model("account.EmailConfirmation"), export=credential, owner_path="email_address__user")
        hold(apps.get_model("mfa.Authenticator"), export=credential, owner_path="user")
        hold(apps.get_model("sessions.Session"), export=credential, erase=closing.end_sessions)
        for label in ("auth.Group", "auth.Permission", "contenttypes.ContentType"):
            hold(apps.get_model(label), export=shared)
