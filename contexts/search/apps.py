from django.apps import AppConfig
from django.db.models import Count


class SearchConfig(AppConfig):
    name = "contexts.search"

    def ready(self) -> None:
        from accounts.holdings import LeftOut, hold
        from contexts.search.models import Passage, Posting, Signature

        derived = LeftOut("The search index is made again from the content.")
        hold(Passage, export=derived, counts={"passages": Count("id")})
        hold(Signature, export=derived)
        hold(Posting, export=derived)
