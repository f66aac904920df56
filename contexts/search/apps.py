from django.apps import AppConfig
from django.db.models import Count


class SearchConfig(AppConfig):
    name = "contexts.search"

    def ready(self) -> None:
        from accounts.table_rules import LeftOut, register_table
        from contexts.search.models import Passage, Posting, Signature

        derived = LeftOut("The search index is made again from the content.")
        register_table(Passage, export=derived, counts={"passages": Count("id")})
        register_table(Signature, export=derived)
        register_table(Posting, export=derived)
