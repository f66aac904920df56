from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class SignupConfig(AppConfig):
    name = "accounts.signup"

    def ready(self) -> None:
        from allauth.account.signals import password_reset
        from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken

        from accounts.reauthentication import note_sign_in
        from accounts.signup.models import Invitation, SignupPolicy
        from accounts.signup.unconfirmed import unlink_providers
        from accounts.table_rules import LeftOut, Listed, register_table

        register_table(SignupPolicy, export=LeftOut("belongs to no account"))
        register_table(Invitation, export=LeftOut("belongs to no account"))
        register_table(SocialApp, export=LeftOut("belongs to no account"))
        register_table(SocialAccount, export=Listed("sign_in_providers", ("provider", "uid")), owner_path="user")
        register_table(SocialToken, export=LeftOut("a credential"), owner_path="account__user")
        user_logged_in.connect(note_sign_in)
        password_reset.connect(unlink_providers)
