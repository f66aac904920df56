from argparse import ArgumentParser
from typing import Any

from accounts.models import User
from contexts.features.reindex import reindex
from oneself_site.management.operator import OperatorCommand, user_named


class Command(OperatorCommand):
    help = "Rebuild tags, links, facts, timelines and the search index from what is stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("handles", nargs="*", metavar="HANDLE", help="only these accounts")

    def handle(self, *args: Any, handles: list[str], **options: Any) -> None:
        owners = [user_named(handle) for handle in handles] or User.objects.order_by("pk")
        for owner in owners:
            reindex(owner)
        self.stdout.write(f"Accounts reindexed: {len(owners)}. Embeddings follow in the background.")
