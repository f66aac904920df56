from django.apps import AppConfig, apps
from django.db.models.signals import post_save


class VaultConfig(AppConfig):
    name = "contexts.features.vault"

    def ready(self) -> None:
        from accounts.forms import PreferencesForm
        from accounts.models import User
        from accounts.signals import signup_replaced
        from accounts.table_rules import InVault, LeftOut, Listed, register_table
        from contexts.changes.signals import content_changed
        from contexts.features.vault.models import StaleItem, UnfinishedRebuild
        from contexts.features.vault.services.account_deletion import end_sessions, erase_replaced_signup
        from contexts.features.vault.services.mirror import note_changed_account, note_changed_items

        content_changed.connect(note_changed_items)
        post_save.connect(note_changed_account, sender=User)
        signup_replaced.connect(erase_replaced_signup)

        for model in (StaleItem, UnfinishedRebuild):
            register_table(model, export=LeftOut("work in progress"))
        register_table(User, export=InVault(), owner_path="pk", settings=PreferencesForm)
        # The tables of Django and allauth, whose apps do not register rules.
        credential, shared = LeftOut("a credential"), LeftOut("belongs to no account")
        emails = Listed("emails", ("email", "verified", "primary"))
        register_table(apps.get_model("account.EmailAddress"), export=emails, owner_path="user")
        register_table(apps.get_model("account.EmailConfirmation"), export=credential, owner_path="email_address__user")
        register_table(apps.get_model("mfa.Authenticator"), export=credential, owner_path="user")
        register_table(apps.get_model("sessions.Session"), export=credential, erase=end_sessions)
        for label in ("auth.Group", "auth.Permission", "contenttypes.ContentType"):
            register_table(apps.get_model(label), export=shared)
