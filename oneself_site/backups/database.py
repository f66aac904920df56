"""Dumps and loads the database with pg_dump, pg_restore and psql."""

import os
import secrets
import shutil
import signal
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
SCRATCH_NEEDS = (
    "As a superuser, give OneSelf's role CREATEDB with ALTER ROLE, and run CREATE EXTENSION vector in template1."
)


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
        """Our schema without any extension, since only a superuser could restore one."""
        schema = sql.Identifier(_current_schema(self.connection)).as_string()
        options = ["--format=custom", "--enable-row-security", "--exclude-extension=*", f"--schema={schema}"]
        options.append(f"--snapshot={self.name}")
        with _program("pg_dump", *options, url=settings.ONESELF_DATABASE_URL, stdout=subprocess.PIPE) as pg_dump:
            assert pg_dump.stdout
            yield pg_dump.stdout


@contextmanager
def snapshot() -> Iterator[Snapshot]:
    with _connect(settings.ONESELF_DATABASE_URL) as connection:
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        yield Snapshot(connection, connection.execute("SELECT pg_export_snapshot()").fetchall()[0][0])


@contextmanager
def scratch_database() -> Iterator[str]:
    """Gives the address of an empty database on the instance's server, and drops it afterwards."""
    url, name = settings.ONESELF_DATABASE_URL, f"oneself_scratch_{secrets.token_hex(4)}"
    with _connect(url, autocommit=True) as connection:
        try:
            connection.execute(f"CREATE DATABASE {name}")
        except psycopg.Error as error:
            raise BackupError(f"Could not make a scratch database: {error}. {SCRATCH_NEEDS}") from error
        try:
            scratch_url = make_conninfo(url, dbname=name)
            with _connect(scratch_url) as scratch:
                if not scratch.execute("SELECT FROM pg_extension WHERE extname = 'vector'").rowcount:
                    raise BackupError(f"A new database lacks the extension vector. {SCRATCH_NEEDS}")
            yield scratch_url
        finally:
            connection.execute(f"DROP DATABASE {name}")


@contextmanager
def replaced(dump: IO[bytes], *, rows: dict[str, int], url: str) -> Iterator[None]:
    """Loads a dump in place of every table, and commits only if the counts match and the block succeeds."""
    with _connect(url) as connection:
        schema = _current_schema(connection)
    options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"]
    with _program("psql", *options, url=url, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as psql:
        assert psql.stdin
        assert psql.stdout
        # Errors are terse because their detail would quote a row.
        _send(psql.stdin, f"\\set VERBOSITY terse\n\\o {os.devnull}\nBEGIN;{DROP_OUR_TABLES}")
        _write_as_sql(dump, psql.stdin, schema=schema)
        _send(psql.stdin, f"RESET ALL;\n{_assert_counts(rows)}\n\\o\n\\echo loaded\n")
        if psql.stdout.readline() != b"loaded\n":
            raise BrokenPipeError
        yield
        _send(psql.stdin, "COMMIT;\nANALYZE;\n")


def _connect(url: str, *, autocommit: bool = False) -> psycopg.Connection[Any]:
    try:
        return psycopg.connect(url, options=SESSION_OPTIONS, autocommit=autocommit)
    except psycopg.OperationalError as error:
        raise BackupError(f"Cannot connect to the database: {error}") from error


def _current_schema(connection: psycopg.Connection[Any]) -> str:
    return str(connection.execute("SELECT current_schema()").fetchall()[0][0])


def _write_as_sql(dump: IO[bytes], target: IO[bytes], *, schema: str) -> None:
    # `--schema` also skips the extensions that a backup of 0.1.0 may hold.
    options = ["--file=-", "--clean", "--if-exists", "--no-owner", "--no-privileges", "--no-comments"]
    with _program("pg_restore", *options, f"--schema={schema}", stdin=subprocess.PIPE, stdout=target) as pg_restore:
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
def _program(name: str, *options: str, url: str = "", **pipes: Any) -> Iterator[subprocess.Popen[bytes]]:
    command = [str(ensure_binaries(settings.ONESELF_CACHE_DIR) / name), *options]
    environment = {**os.environ, "PGOPTIONS": SESSION_OPTIONS}
    if url:
        # Other users of the machine can read a command line, but not an environment.
        address = conninfo_to_dict(url)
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
            # A program in the pipeline has failed. If it is this one, report its message below.
            if not process.wait():
                raise
        if process.returncode == -signal.SIGPIPE:
            # The program that reads this one's output failed first, and has the reason.
            raise BrokenPipeError
        if process.returncode:
            errors.seek(0)
            reason = errors.read().decode(errors="replace").splitlines()[-3:]
            raise BackupError("\n".join([f"{name} failed:", *(reason or [f"exit status {process.returncode}"])]))
