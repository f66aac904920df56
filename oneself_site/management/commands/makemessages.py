from django.core.management.base import CommandParser
from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Django's command, with this project's defaults.

    Entries are sorted and have no locations, so moving code does not change the catalogue.
    """

    msguniq_options = [*makemessages.Command.msguniq_options, "--sort-output"]

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(
            no_location=True,
            no_obsolete=True,
            no_wrap=True,
            ignore_patterns=["benchmarks", "docker", "docs", "node_modules", "tests", "requirements*.txt"],
        )
