"""`oneself`, the installed form of `manage.py`."""

import os
import sys
from importlib import import_module


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "oneself_site.settings")
    if sys.argv[1:2] == ["sync"]:
        # It runs on a user's own computer, where there is no server to configure.
        sys.exit(import_module("oneself_site.sync").main(sys.argv[2:]))

    from django.core.management import execute_from_command_line

    execute_from_command_line(["oneself", *sys.argv[1:]])
