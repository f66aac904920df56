from datetime import UTC, datetime

import psycopg
import pytest
from django.db import DataError, NotSupportedError, OperationalError, connection, transaction
from hypothesis import given
from hypothesis import strategies as st

from accounts import prepared

text = st.text(st.characters(codec="utf-8", exclude_characters="\0")) | st.sampled_from(["%s", "$1", "%(a)s", "';--"])


@pytest.fixture
def table(db):
    prepared.command("CREATE TEMPORARY TABLE scratch (number int)")
    yield
    prepared.command("DROP TABLE scratch")


def numbers():
    return [number for (number,) in prepared.run("SELECT number FROM scratch ORDER BY 1", [])]


@given(word=text, words=st.lists(text), data=st.binary(), number=st.none() | st.integers(-(2**63), 2**63 - 1))
def test_values_come_back_as_they_were_given(db, word, words, data, number):
    values = (word, words, data, number, datetime(2026, 3, 1, 10, tzinfo=UTC))
    sql = "SELECT %s::text, %s::text[], %s::bytea, %s::bigint, %s::timestamptz"

    assert prepared.run(sql, values) == [values]


def test_a_name_may_be_used_twice_and_a_percent_sign_is_doubled(db):
    assert prepared.run("SELECT %(b)s - %(a)s, %(b)s %% 4", {"a": 2, "b": 7, "unused": 0}) == [(5, 3)]


def test_a_statement_that_opens_a_transaction_is_rolled_back_with_it(table):
    prepared.run("INSERT INTO scratch VALUES (%s)", [1])
    with transaction.atomic():
        prepared.run("INSERT INTO scratch VALUES (%s)", [2])
        transaction.set_rollback(True)
    with transaction.atomic():
        prepared.run("INSERT INTO scratch VALUES (%s)", [3])

    assert numbers() == [1, 3]


def test_an_error_is_djangos_and_the_statement_still_serves(db):
    with pytest.raises(DataError, match="division by zero"):
        prepared.run("SELECT 6 / %s", [0])

    assert prepared.run("SELECT 6 / %s", [3]) == [(2,)]


def test_a_plan_that_a_migration_spoiled_fails_only_once(table):
    assert numbers() == []
    # Inside a block, so that psycopg does not see the change, as when another process migrates.
    prepared.command("DO $$ BEGIN ALTER TABLE scratch ALTER number TYPE bigint; END $$")

    with pytest.raises(NotSupportedError):
        numbers()
    assert numbers() == []


def test_a_connection_keeps_a_bounded_number_of_plans(db, monkeypatch):
    prepared.command("DEALLOCATE ALL")
    monkeypatch.setattr(connection.connection, "prepared_max", 4)

    with transaction.atomic():
        assert [prepared.run(f"SELECT {n % 7}", []) for n in range(20)] == [[(n % 7,)] for n in range(20)]
        assert 0 < prepared.run("SELECT count(*) FROM pg_prepared_statements", [])[0][0] <= 5


def test_a_lost_connection_is_an_outage_and_the_next_one_works(db, services):
    ((backend,),) = prepared.run("SELECT pg_backend_pid()", [])
    with psycopg.connect(services.database_url()) as other:
        other.execute("SELECT pg_terminate_backend(%s, 5000)", [backend])

    for _attempt in range(2):
        with pytest.raises(OperationalError):
            prepared.run("SELECT pg_backend_pid()", [])
    connection.close()
    assert prepared.run("SELECT pg_backend_pid()", []) != [(backend,)]
