"""`oneself`, the installed form of `manage.py`."""

import os
import sys
from importlib import import_module, metadata

from oneself_site.local import StartupError

# These never set Django up: one only watches over other processes, and one runs on a user's own computer.
WITHOUT_DJANGO = {"up": "oneself_site.local.up", "sync": "oneself_site.sync"}

OVERVIEW = """\
usage: oneself COMMAND [--help]

  up                       run everything, with no other setup
  demo                     fill an account with a made-up person
  user, key                add an account; add or revoke a key
  import, export           move one account's content in or out
  sync                     keep a folder on your own computer in step with an account
  doctor                   check an instance, and say how to mend it
  backup, restore          copy a whole instance to one file, and back
  reindex, rebuild         remake the search index; remake accounts from the vault
  serve, worker, scheduler one process each, for a deployment of your own

`oneself help` lists every command, Django's own included.
"""


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "oneself_site.settings")
    # Our sums are small: threads for them would only take cores from requests.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    command, *arguments = sys.argv[1:] or ["--help"]
    try:
        if command in ("-h", "--help"):
            sys.stdout.write(OVERVIEW)
        elif command == "--version":
            sys.stdout.write(f"{metadata.version('oneself')}\n")
        elif command in WITHOUT_DJANGO:
            sys.exit(import_module(WITHOUT_DJANGO[command]).main(arguments))
        else:
            _run_with_django([command, *arguments])
    except StartupError as error:
        sys.exit(str(error))


def _run_with_django(arguments: list[str]) -> None:
    import django
    import psycopg
    from botocore.exceptions import BotoCoreError, ClientError
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    try:
        django.setup()
        execute_from_command_line(["oneself", *arguments])
    except ImproperlyConfigured as error:
        raise StartupError(str(error)) from error
    except (OperationalError, psycopg.OperationalError) as error:
        raise StartupError(
            f"Cannot reach the database: {str(error).splitlines()[0]}\n"
            "Start `oneself up` with the same ONESELF_DATA_DIR, or check DATABASE_URL."
        ) from error
    except (BotoCoreError, ClientError) as error:
        raise StartupError(f"Cannot use the storage: {error}\nCheck ONESELF_STORAGE_URL.") from error
