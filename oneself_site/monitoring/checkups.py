"""What `oneself doctor` looks at. A checkup returns what it saw, or raises a `Problem` with its remedy."""

import io
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta

from botocore.exceptions import BotoCoreError, ClientError
from django.apps import apps
from django.conf import settings
from django.core import mail
from django.core.files.storage import default_storage
from django.db import OperationalError, connection
from django.db.models import Model
from django.utils import timezone

from accounts import object_storage
from accounts.models import Job, User
from accounts.tenancy import OwnedModel, all_owners_scope
from contexts.features.vault.services.mirror import update_mirror
from contexts.kinds.files.models import Original
from contexts.kinds.files.originals import original_name
from contexts.search.embedding import current_encoder
from contexts.search.encoders import EncoderUnavailable
from oneself_site.database.base import BYPASSES_ROW_SECURITY
from oneself_site.monitoring.backlog import backlog_by_queue
from oneself_site.monitoring.probes import redis_answers, unapplied_migrations
from publicsite.sites.models import Release
from publicsite.sites.storage import releases_folder

OLDEST_POSTGRES = 17
LONGEST_WAIT_SECONDS = 300
GUARDED_TABLES = """
    SELECT relname FROM pg_class
    WHERE relrowsecurity AND relforcerowsecurity AND oid IN (SELECT polrelid FROM pg_policy)
"""


class Problem(Exception):
    def __init__(self, finding: str, *, remedy: str, serious: bool = True) -> None:
        super().__init__(finding)
        self.remedy = remedy
        self.serious = serious


@dataclass(frozen=True)
class Checkup:
    name: str
    look: Callable[[], str]
    needs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outcome:
    name: str
    verdict: str
    finding: str
    remedy: str = ""


def examine() -> Iterator[Outcome]:
    passed = set()
    for checkup in CHECKUPS:
        if unmet := [name for name in checkup.needs if name not in passed]:
            yield Outcome(checkup.name, "skipped", f"Mend {unmet[0]} first.")
            continue
        try:
            yield Outcome(checkup.name, "ok", checkup.look())
            passed.add(checkup.name)
        except Problem as problem:
            yield Outcome(checkup.name, "failed" if problem.serious else "warning", str(problem), problem.remedy)


def database() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
            vector = cursor.fetchone()
    except OperationalError as error:
        raise Problem(
            str(error).splitlines()[0],
            remedy="Start `oneself up` with the same ONESELF_DATA_DIR, or check DATABASE_URL.",
        ) from error
    major = connection.get_database_version()[0]
    if major < OLDEST_POSTGRES:
        raise Problem(f"PostgreSQL {major} is too old.", remedy=f"Use {OLDEST_POSTGRES} or 18.")
    if vector is None:
        raise Problem("pgvector is missing.", remedy="As a superuser, in this database: CREATE EXTENSION vector;")
    return f"PostgreSQL {major} with pgvector {vector[0]}."


def migrations() -> str:
    if unapplied := unapplied_migrations():
        raise Problem(f"{len(unapplied)} not applied, from {unapplied[0]} on.", remedy="Run `oneself migrate`.")
    return "All applied."


def row_security() -> str:
    owned = {each._meta.db_table for each in apps.get_models() if issubclass(each, OwnedModel)}
    with connection.cursor() as cursor:
        cursor.execute(BYPASSES_ROW_SECURITY)
        if cursor.fetchone()[0]:
            raise Problem(
                "The database role is a superuser or has BYPASSRLS, so no policy binds it.",
                remedy="Take a backup, and restore it into a database that an ordinary role owns.",
            )
        cursor.execute(GUARDED_TABLES)
        unguarded = sorted(owned.difference(table for (table,) in cursor.fetchall()))
    if unguarded:
        raise Problem(
            f"No forced policy on {', '.join(unguarded)}.",
            remedy="Run ALTER TABLE … ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY. "
            "If a policy was dropped, `oneself sqlmigrate APP 0001` shows how it is made.",
        )
    return f"Forced on all {len(owned)} tables of content."


def redis() -> str:
    if not redis_answers():
        raise Problem(
            "It does not answer. Reads and writes go on, but background work waits and calls are not limited.",
            remedy="Start `oneself up` with the same ONESELF_DATA_DIR, or check REDIS_URL.",
        )
    return "It answers."


def storage() -> str:
    name = f"doctor-{secrets.token_hex(8)}"
    try:
        default_storage.save(name, io.BytesIO(b"probe"))
        default_storage.open(name).close()
        default_storage.delete(name)
    except (OSError, BotoCoreError, ClientError) as error:
        raise Problem(
            f"Cannot write, read and delete a file: {error}",
            remedy="Check ONESELF_STORAGE_URL, that its bucket or folder exists, and that there is room in it.",
        ) from error
    return "A file can be written, read and deleted."


def originals() -> str:
    return _all_stored(Original, "item", lambda owner: original_name(object_storage.folder_of(owner), "").rstrip("/"))


def site_releases() -> str:
    # The releases are behind a row policy.
    with all_owners_scope():
        return _all_stored(Release, "public_id", releases_folder)


def _all_stored(table: type[Model], field: str, folder_of: Callable[[User], str]) -> str:
    """Each row's `field` names an object in its owner's folder."""
    missing, expected = [], 0
    for owner in User.objects.filter(pk__in=table._base_manager.values("owner")).iterator():
        rows = table._base_manager.filter(owner=owner).values_list(field, flat=True)
        before = set(rows)
        absent = before.difference(object_storage.contents(folder_of(owner)))
        # Asked again, because a file may have been erased in between.
        missing += [f"{owner.handle}/{item}" for item in rows.filter(**{f"{field}__in": absent})]
        expected += len(before)
    if missing:
        raise Problem(
            f"{len(missing)} of {expected} are missing from storage, such as {', '.join(missing[:3])}.",
            remedy="Check that ONESELF_STORAGE_URL has not changed, or copy them from storage/ in a backup.",
        )
    return f"All {expected} are in storage."


def model() -> str:
    encoder = current_encoder()
    if encoder is None:
        return "Turned off, so search uses keywords alone."
    try:
        encoder.prepare()
        encoder.encode(["probe"], urgent=False)
    except (EncoderUnavailable, OSError) as error:
        raise Problem("There is none, so search uses keywords alone.", remedy=str(error), serious=False) from error
    return f"{encoder.name} answers."


def queues() -> str:
    backlogs = backlog_by_queue()
    for queue, backlog in backlogs.items():
        if backlog.failing:
            raise Problem(
                f"{backlog.failing} jobs on `{queue}` have failed, and will be tried again.",
                remedy="Look in that worker's log for the error.",
            )
        if backlog.oldest_seconds > LONGEST_WAIT_SECONDS:
            raise Problem(
                f"{backlog.waiting} jobs wait on `{queue}`, the oldest for {backlog.oldest_seconds // 60:.0f} minutes.",
                remedy=f"Check that `oneself worker {queue}` and `oneself scheduler` run. If so, add a worker.",
                serious=False,
            )
    return f"{sum(backlog.waiting for backlog in backlogs.values())} jobs waiting."


def vault() -> str:
    owed = Job.objects.filter(task__in=update_mirror.stored_names)
    late = owed.filter(created_at__lt=timezone.now() - timedelta(seconds=LONGEST_WAIT_SECONDS)).count()
    if late:
        raise Problem(
            f"The copies of {late} accounts are more than {LONGEST_WAIT_SECONDS // 60} minutes behind.",
            remedy="Check the storage, and that `oneself worker bulk` runs. They then catch up unaided.",
            serious=False,
        )
    return f"{owed.count()} accounts have changes waiting to be mirrored."


def outgoing_mail() -> str:
    if not settings.ONESELF_SENDS_MAIL:
        raise Problem(
            "There is no mail server, so no address is verified and nobody can reset a password.",
            remedy="Set EMAIL_URL before you let strangers sign up.",
            serious=False,
        )
    try:
        with mail.get_connection():
            return "The server accepts our sign-in."
    except OSError as error:
        raise Problem(f"Cannot use the mail server: {error}", remedy="Check EMAIL_URL.") from error


CHECKUPS = [
    Checkup("database", database),
    Checkup("migrations", migrations, needs=("database",)),
    Checkup("row security", row_security, needs=("migrations",)),
    Checkup("redis", redis),
    Checkup("storage", storage),
    Checkup("files", originals, needs=("migrations", "storage")),
    Checkup("sites", site_releases, needs=("migrations", "storage")),
    Checkup("model", model),
    Checkup("queues", queues, needs=("migrations",)),
    Checkup("vault", vault, needs=("migrations",)),
    Checkup("mail", outgoing_mail),
]
