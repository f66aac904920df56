from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from accounts.tenancy import owner_scope
from contexts.core.access import EVERY_SOURCE, Access
from grants.emails import tell_owner_of_key
from grants.keys import make_key
from grants.models import Grant
from grants.services import Terms, read_rule, revoke_grant
from oneself_site.management.operator import OperatorCommand, user_named


class Command(OperatorCommand):
    help = "Make or revoke an API key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="make a key and print it; the owner is told")
        revoke = actions.add_parser("revoke", help="end every key with this label")
        for action in (add, revoke):
            action.add_argument("handle")
            action.add_argument("--label", required=True)
        add.add_argument(
            "--allow",
            required=True,
            action="extend",
            nargs="+",
            metavar="SOURCE:LEVEL[:TIER]",
            help="LEVEL is none, read, suggest, write or publish; the source * covers all that have no rule",
        )
        add.add_argument("--site-write", action="store_true", help="let it upload site releases")
        add.add_argument("--all-tools", action="store_true", help="list every permitted tool over MCP")
        add.add_argument(
            "--file-sensitive", action="store_true", help="let it add facts to health and finances without reading them"
        )
        add.add_argument(
            "--project-facts", action="store_true", help="let it keep projects' facts in a profile that it only reads"
        )

    def handle(self, *args: Any, action: str, handle: str, label: str, **options: Any) -> None:
        owner = user_named(handle)
        with owner_scope(owner.pk):
            if action == "add":
                self._add(Access.of_owner(owner), label, options)
            else:
                self._revoke(Access.of_owner(owner), label)

    def _add(self, access: Access, label: str, options: dict[str, Any]) -> None:
        rules = dict(map(read_rule, options["allow"]))
        flags = {name: options[name] for name in ("site_write", "all_tools", "file_sensitive", "project_facts")}
        terms = Terms(label=label, rules=rules, **flags)
        grant, key = make_key(access, terms=terms, made_by_operator=True)
        tell_owner_of_key.enqueue(access.owner.pk, grant.public_id)
        for source in sorted(grant.rules.keys() - {EVERY_SOURCE, *access.sources().values_list("name", flat=True)}):
            self.stderr.write(f"There is no source “{source}” yet. Its rule will hold once there is.")
        self.stdout.write(key)

    def _revoke(self, access: Access, label: str) -> None:
        grants = access.owner.grants.filter(kind=Grant.Kind.KEY, actor__label=label.strip(), revoked_at=None)
        revoked = [revoke_grant(access, id=grant.public_id) for grant in grants]
        if not revoked:
            raise CommandError(f"{access.owner.handle} has no key in force with the label “{label}”.")
        self.stdout.write(f"Revoked {len(revoked)} of {access.owner.handle}'s keys.")
