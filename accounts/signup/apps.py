from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class SignupConfig(AppConfig):
    name = "accounts.signup"

    def ready(self) -> None:
        from accounts.reauthentication import note_sign_in
        from accounts.signup.models import Invitation, SignupPolicy
        from accounts.table_rules import LeftOut, register_table

        register_table(SignupPolicy, export=LeftOut("belongs to no account"))
        register_table(Invitation, export=LeftOut("belongs to no account"))
        user_logged_in.connect(note_sign_in)
