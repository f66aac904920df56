from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class SignupConfig(AppConfig):
    name = "accounts.signup"

    def ready(self) -> None:
        from accounts.holdings import LeftOut, hold
        from accounts.recency import note_sign_in
        from accounts.signup.models import Invitation, SignupPolicy

        hold(SignupPolicy, export=LeftOut("belongs to no account"))
        hold(Invitation, export=LeftOut("belongs to no account"))
        user_logged_in.connect(note_sign_in)
