from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "oneself_site"

    def ready(self) -> None:
        # Binds every shared task to our broker.
        import_module("oneself_site.celery")
