from django.apps import AppConfig


class OAuthConfig(AppConfig):
    name = "grants.oauth"

    def ready(self) -> None:
        from accounts.table_rules import LeftOut, Listed, register_table
        from grants import credentials
        from grants.oauth import models, tokens

        credentials.accept_tokens(tokens.find_grant)
        fields = ("grant__actor__label", "client__name", "destination", "ended_at", "ending")
        register_table(models.Connection, export=Listed("oauth_connections", fields), owner_path="grant__owner")
        register_table(models.Client, export=LeftOut("shared by everyone who uses that product"), owner_path="user")
        for model in (
            models.AuthorizationCode,
            models.DeviceCode,
            models.AccessToken,
            models.RefreshToken,
            models.IDToken,
        ):
            register_table(model, export=LeftOut("a credential"), owner_path="user")
