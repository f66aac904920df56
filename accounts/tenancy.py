"""Row-level security, the second line of defence: outside a scope, an owned table is empty."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

from django.conf import settings
from django.db import connection, models, transaction
from django.db.backends.ddl_references import Statement, Table

from accounts import deadlines, prepared

OWNER_SETTING = "oneself.owner"
ALL_OWNERS_SETTING = "oneself.all_owners"

_current: ContextVar[tuple[str, str] | None] = ContextVar("scope", default=None)


def owner_scope(owner_id: int, *, snapshot: bool = False) -> AbstractContextManager[None]:
    """A transaction that sees one owner's rows. With `snapshot`, every read sees the same moment."""
    return _scope(OWNER_SETTING, str(int(owner_id)), snapshot=snapshot)


def all_owners_scope() -> AbstractContextManager[None]:
    """A transaction that sees every owner's rows: for maintenance and data migrations, never a request."""
    return _scope(ALL_OWNERS_SETTING, "on")


@contextmanager
def _scope(setting: str, value: str, *, snapshot: bool = False) -> Iterator[None]:
    inside_transaction = transaction.get_connection().in_atomic_block
    if inside_transaction and _current.get() == (setting, value):
        with transaction.atomic():
            yield
        return
    if inside_transaction and _current.get() is not None:
        raise RuntimeError("A scope cannot be opened inside another owner's.")
    with transaction.atomic():
        token = _current.set((setting, value))
        try:
            isolation = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; " if snapshot else ""
            # For each transaction, because behind PgBouncer a session's settings would not last.
            lock_timeout = f"SET LOCAL lock_timeout = '{deadlines.current.lock}s'"
            prepared.command(f"{isolation}{lock_timeout}; SET LOCAL {setting} = '{value}'")
            yield
        finally:
            _current.reset(token)
        if inside_transaction and not connection.needs_rollback:
            # The setting would otherwise last until the outer transaction ends.
            prepared.command(f"SET LOCAL {setting} = ''")


def _bound(for_all_owners: int) -> str:
    return (
        f"CASE WHEN current_setting('{ALL_OWNERS_SETTING}', true) = 'on' THEN {for_all_owners} "
        f"ELSE nullif(current_setting('{OWNER_SETTING}', true), '')::bigint END"
    )


class RowPolicy(models.BaseConstraint):
    """Forced row-level security by owner, declared as a constraint so that migrations carry it."""

    # A range keeps the planner on indexes that lead with the owner; `owner = x OR all_owners` does not.
    _CONDITION = f"owner_id BETWEEN {_bound(0)} AND {_bound(2**63 - 1)}"

    def __init__(self, *, name: str = "%(app_label)s_%(class)s_policy") -> None:
        super().__init__(name=name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RowPolicy) and self.name == other.name

    def constraint_sql(self, model: Any, schema_editor: Any) -> Any:
        # A policy cannot be part of CREATE TABLE.
        schema_editor.deferred_sql.append(self.create_sql(model, schema_editor))

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        return self._statement(
            "ALTER TABLE %(table)s ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY; "
            f"CREATE POLICY %(name)s ON %(table)s USING ({self._CONDITION})",
            model,
            schema_editor,
        )

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        return self._statement(
            "DROP POLICY %(name)s ON %(table)s; "
            "ALTER TABLE %(table)s DISABLE ROW LEVEL SECURITY, NO FORCE ROW LEVEL SECURITY",
            model,
            schema_editor,
        )

    def validate(self, *args: Any, **kwargs: Any) -> None:
        """Only the database can check it."""

    def _statement(self, template: str, model: Any, schema_editor: Any) -> Statement:
        quote = schema_editor.quote_name
        return Statement(template, table=Table(model._meta.db_table, quote), name=quote(self.name))


class OwnedModel(models.Model):
    """A row that belongs to one person. List `RowPolicy()` in the model's constraints.

    The owner has no index of its own: give the model one that leads with it.
    """

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False, related_name="+")

    class Meta:
        abstract = True
