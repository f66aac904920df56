from django.apps import AppConfig


class SourcesConfig(AppConfig):
    name = "contexts.sources"

    def ready(self) -> None:
        from accounts.holdings import InVault, hold
        from accounts.opening import on_opening
        from contexts.sources.defaults import add_default_sources
        from contexts.sources.models import Source

        hold(Source, export=InVault())
        on_opening(add_default_sources)
