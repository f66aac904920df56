from django.apps import AppConfig


class OAuthConfig(AppConfig):
    name = "grants.oauth"

    def ready(self) -> None:
        from accounts.holdings import LeftOut, Listed, hold
        from grants import credentials
        from grants.oauth import models, tokens

        credentials.accept_tokens(tokens.find_grant)
        fields = ("grant__actor__label", "client__name", "destination", "ended_at", "ending")
        hold(models.Connection, export=Listed("oauth_connections", fields), owner_path="grant__owner")
        hold(models.Client, export=LeftOut("shared by everyone who uses that product"), owner_path="user")
        for model in (
            models.AuthorizationCode,
            models.DeviceCode,
            models.AccessToken,
            models.RefreshToken,
            models.IDToken,
        ):
            hold(model, export=LeftOut("a credential"), owner_path="user")
