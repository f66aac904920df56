"""Dumps and loads the database with pg_dump, pg_restore and psql."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

import psycopg
from django.conf import settings
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from accounts.tenancy import ALL_OWNERS_SETTING
from oneself_site.backups.archive import BackupError
from oneself_site.local.binaries import ensure_binaries

# Without the first option, row security hides every row, and a dump succeeds with nothing in it.
SESSION_OPTIONS = f"-c {ALL_OWNERS_SETTING}=on -c statement_timeout=0 -c idle_in_transaction_session_timeout=0"
OUR_TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tableowner = current_user"
DROP_OUR_TABLES = f"""
DO $$ DECLARE name text; BEGIN
    FOR name IN {OUR_TABLES} LOOP EXECUTE format('DROP TABLE IF EXISTS %I CASCADE', name); END LOOP;
END $$;
"""


@dataclass(frozen=True)
class Snapshot:
    """An exported snapshot, so that the dump and the row counts see the same data."""

    connection: psycopg.Connection[Any]
    name: str

    def row_counts(self) -> dict[str, int]:
        tables = [table for (table,) in self.connection.execute(OUR_TABLES)]
        return {table: self.connection.execute(_count(table)).fetchall()[0][0] for table in tables}

    def migrations(self) -> list[tuple[str, str]]:
        return self.connection.execute("SELECT app, name FROM django_migrations ORDER BY id").fetchall()

    @contextmanager
    def dump(self) -> Iterator[IO[bytes]]:
        options = ["--format=custom", "--enable-row-security", "--exclude-extension=vector"]
        with _program("pg_dump", *options, f"--snapshot={self.name}", stdout=subprocess.PIPE) as pg_dump:
            assert pg_dump.stdout
            yield pg_dump.stdout


@contextmanager
def snapshot() -> Iterator[Snapshot]:
    with psycopg.connect(settings.ONESELF_DATABASE_URL, options=SESSION_OPTIONS) as connection:
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        yield Snapshot(connection, connection.execute("SELECT pg_export_snapshot()").fetchall()[0][0])


@contextmanager
def replaced(dump: IO[bytes], *, rows: dict[str, int]) -> Iterator[None]:
    """Loads a dump in place of every table, and commits only if the counts match and the block succeeds."""
    options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"]
    with _program("psql", *options, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as psql:
        assert psql.stdin
        assert psql.stdout
        # Errors are terse because their detail would quote a row.
        _send(psql.stdin, f"\\set VERBOSITY terse\n\\o {os.devnull}\nBEGIN;{DROP_OUR_TABLES}")
        _write_as_sql(dump, psql.stdin)
        _send(psql.stdin, f"RESET ALL;\n{_assert_counts(rows)}\n\\o\n\\echo loaded\n")
        if psql.stdout.readline() != b"loaded\n":
            raise BrokenPipeError
        yield
        _send(psql.stdin, "COMMIT;\nANALYZE;\n")


def _write_as_sql(dump: IO[bytes], target: IO[bytes]) -> None:
    options = ["--file=-", "--clean", "--if-exists", "--no-owner", "--no-privileges", "--no-comments"]
    with _program("pg_restore", *options, connect=False, stdin=subprocess.PIPE, stdout=target) as pg_restore:
        assert pg_restore.stdin
        shutil.copyfileobj(dump, pg_restore.stdin)


def _count(table: str) -> sql.Composed:
    return sql.SQL("SELECT count(*) FROM {}").format(sql.Identifier(table))


def _assert_counts(rows: dict[str, int]) -> str:
    check = sql.SQL("IF ({}) <> {} THEN RAISE 'The backup is missing rows of %', {}; END IF;")
    body = sql.SQL("\n").join(check.format(_count(table), count, table) for table, count in rows.items())
    return sql.SQL("DO {};").format(f"BEGIN {body.as_string()} END").as_string()


def _send(pipe: IO[bytes], text: str) -> None:
    pipe.write(text.encode())
    pipe.flush()


@contextmanager
def _program(name: str, *options: str, connect: bool = True, **pipes: Any) -> Iterator[subprocess.Popen[bytes]]:
    command = [str(ensure_binaries(settings.ONESELF_CACHE_DIR) / name), *options]
    environment = {**os.environ, "PGOPTIONS": SESSION_OPTIONS}
    if connect:
        # Other users of the machine can read a command line, but not an environment.
        address = conninfo_to_dict(settings.ONESELF_DATABASE_URL)
        if password := address.pop("password", None):
            environment["PGPASSWORD"] = str(password)
        address.pop("options", None)
        command += ["--no-password", f"--dbname={make_conninfo('', **address)}"]
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, env=environment, stderr=errors, **pipes)
        try:
            with process:
                yield process
        except BrokenPipeError:
            # Some program of the pipeline has failed. If it is this one, its own words say more.
            if not (process.wait() and errors.tell()):
                raise
        if process.returncode:
            errors.seek(0)
            last_words = errors.read().decode(errors="replace").splitlines()[-3:]
            raise BackupError("\n".join([f"{name} failed:", *last_words]))
