"""Rewriting an item's stored history, for erasing and purging."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence

from django.db import connection
from django.db.models import QuerySet, Sum

from accounts.models import User
from accounts.quotas import charge
from contexts.changes import delta
from contexts.changes.models import Change, Suggestion
from contexts.changes.selectors.history import edits_of, whole_edit
from contexts.changes.storage import stored_size

# By hand, because the ORM takes longer to build an update of thousands of rows than the database takes to run it.
_UPDATE = """
    UPDATE changes_change AS change
    SET (delta, snapshot, version, size, summary) = (new.delta, new.snapshot, new.version, new.size, new.summary)
    FROM jsonb_to_recordset(%s::jsonb)
        AS new(id bigint, delta jsonb, snapshot text, version text, size int, summary jsonb)
    WHERE change.owner_id = %s AND change.id = new.id
"""
_COLUMNS = ("id", "delta", "snapshot", "version", "size", "summary")
_ROWS_AT_ONCE = 500


def drop_changes(owner: User, changes: QuerySet[Change]) -> None:
    """Delete them and give their bytes back. A waiting suggestion that is left with none goes too."""
    freed = changes.aggregate(size=Sum("size"))["size"]
    if freed is not None:
        changes.only("pk").delete()
        charge(owner.pk, size=-freed)
        Suggestion.objects.filter(owner=owner, status=Suggestion.Status.PENDING, changes=None).delete()


def take_snapshots(owner: User, changes: Iterable[Change]) -> None:
    """Make the changes readable without the earlier ones."""
    for change in changes:
        if change.delta is not None and change.snapshot is None:
            (edit,) = edits_of([change])
            change.snapshot = (edit.after or edit.before or {})[edit.kind.delta_field or ""]
            _save(owner, [change])


def rewrite_texts(
    owner: User,
    identity: str,
    *,
    rewrite: Callable[[str], str],
    concerned: Collection[int],
    rewrite_suggested: Callable[[str, str], str],
) -> str | None:
    """Replace each text in the item's history by `rewrite(text)`, and return its last, if it has any.

    `rewrite` is called only for the changes in `concerned` and for those near the lines that it alters. Other changes
    just get new offsets and hashes, so the work grows with the number of changes, not with that times the text.
    `rewrite_suggested(old, new)` gives the text of a suggestion, once both have been through `rewrite`.
    A change that is left with no effect is deleted.
    """
    history = _History(rewrite)
    changes = Change.objects.filter(owner=owner, identity=identity)
    altered, emptied = [], []
    for change in changes.order_by("pk").iterator(chunk_size=_ROWS_AT_ONCE):
        stored = _stored_text(change)
        if change.suggestion_id:
            old, new = map(rewrite, history.texts_of(change))
            if change.snapshot is None and old != str(history.new):
                # Its delta would not fit the rewritten history.
                change.snapshot = new
            _set_texts(change, old, rewrite_suggested(old, new))
        else:
            history.advance(change, is_concerned=change.pk in concerned)
        if stored == _stored_text(change):
            continue
        if _has_no_effect(change) and not history.restarted_at(change):
            emptied.append(change.pk)
        else:
            altered.append(change)
    _save(owner, altered)
    drop_changes(owner, changes.filter(pk__in=emptied))
    return None if history.is_empty else str(history.new)


class _History:
    """An item's text as it was and as it is rewritten, moving forward one change at a time."""

    def __init__(self, rewrite: Callable[[str], str]) -> None:
        self.rewrite = rewrite
        self.old, self.new = delta.Text(), delta.Text()
        # From `old` to `new`.
        self.cuts: delta.Delta = []
        # The last change that did not start from the text before it.
        self._restart: int | None = None

    @property
    def is_empty(self) -> bool:
        return self._restart is None

    def restarted_at(self, change: Change) -> bool:
        return self._restart == change.pk

    def texts_of(self, change: Change) -> tuple[str, str]:
        if change.snapshot is None:
            text = str(self.old)
            return text, delta.applied(change.hunks, text)
        before = "" if change.before is None else delta.applied(delta.inverted(change.hunks), change.snapshot)
        return before, change.snapshot

    def advance(self, change: Change, *, is_concerned: bool) -> None:
        hunks = change.hunks
        if change.snapshot is not None and (
            self.is_empty or change.before is None or self.texts_of(change)[0] != str(self.old)
        ):
            self._restart = change.pk
        if is_concerned or self.restarted_at(change) or delta.touch(hunks, self.cuts):
            before, after = self.texts_of(change)
            start, end = self.rewrite(before) if self.restarted_at(change) else str(self.new), self.rewrite(after)
            self.old, self.new, self.cuts = delta.Text(after), delta.Text(end), delta.between(after, end)
            _set_texts(change, start, end)
            return
        change.delta, self.cuts = delta.rebased(hunks, after=self.cuts), delta.rebased(self.cuts, after=hunks)
        self.old.apply(hunks)
        self.new.apply(change.delta)
        if self.cuts:
            change.snapshot = None if change.snapshot is None else str(self.new)
            change.version = change.version and self.new.sha256()


def _stored_text(change: Change) -> tuple[object, ...]:
    return change.hunks, change.snapshot, change.version, change.summary


def _set_texts(change: Change, old: str, new: str) -> None:
    edit = whole_edit(change, old, new)
    change.delta = [] if change.before is None else delta.between(old, new)
    change.snapshot = None if change.snapshot is None else new
    change.version = "" if edit.after is None else edit.kind.version(edit.after)
    change.summary = edit.kind.summarize(edit) if change.suggestion_id else None


def _has_no_effect(change: Change) -> bool:
    if change.before is None:
        # A suggested item with nothing left in it.
        return bool(change.suggestion_id) and not (change.snapshot or "").strip()
    return not change.delta and change.before == change.after and not change.moved_from


def _save(owner: User, changes: Sequence[Change]) -> None:
    charged = sum(change.size for change in changes)
    for change in changes:
        change.size = stored_size(change)
    with connection.cursor() as cursor:
        for start in range(0, len(changes), _ROWS_AT_ONCE):
            rows = [{name: getattr(one, name) for name in _COLUMNS} for one in changes[start : start + _ROWS_AT_ONCE]]
            cursor.execute(_UPDATE, [json.dumps(rows, ensure_ascii=False), owner.pk])
    charge(owner.pk, size=sum(change.size for change in changes) - charged)
