"""The second half of an import: storing the ticked items, in short transactions that any process can continue."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property

from django.conf import settings
from django.db import OperationalError, transaction
from django.db.models import Q
from django.db.models.functions import Left
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts import object_storage
from accounts.errors import Refusal, Unavailable
from accounts.jobs import NotYet, background
from accounts.models import User
from accounts.quotas import lock_account
from accounts.tenancy import owner_scope
from contexts.changes.services.commit import commit
from contexts.core.access import Access
from contexts.core.kind import Edit
from contexts.core.names import grammar_refusals
from contexts.features.imports import page_text, uploads
from contexts.features.imports.archive import Archive
from contexts.features.imports.deduplication import save_rows
from contexts.features.imports.models import Import, ImportItem
from contexts.features.imports.page_names import FreeNames, arrange, follow_renamed_pages, name_was_taken
from contexts.features.imports.services.conflicts import end_imported_facts, end_known_facts
from contexts.features.sources.services import sources_add
from contexts.features.vault.services.merge import Merge, Resolution
from contexts.kinds.files.services.uploads import store_file
from contexts.kinds.pages.deduplication import slot_of, subject_of
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.services.pages import Draft
from contexts.kinds.pages.visibility import visible_facts

logger = logging.getLogger(__name__)

ACTION = "import"
# The owner's other writes wait for one step at most, and other people's imports for one turn.
STEP_SECONDS = 0.5
TURN_SECONDS = 10
PAGES_A_STEP = 25

Kind, Outcome = ImportItem.Kind, ImportItem.Outcome


@background(name="run_imports", queue="bulk")
def run_imports(owner_id: int, _key: str) -> None:
    try:
        more = take_turn(User.objects.get(pk=owner_id))
    except Unavailable as error:
        raise NotYet from error
    if more:
        run_imports.enqueue(owner_id)


@background(name="drop_import_upload", queue="bulk")
def drop_upload(owner_id: int, public_id: str) -> None:
    try:
        object_storage.remove_folder(uploads.folder_of(User.objects.get(pk=owner_id), public_id))
    except Unavailable as error:
        raise NotYet from error


def take_turn(owner: User) -> bool:
    """Work for a while on the import that was confirmed first. Returns False once there is none.

    One at a time, so that the second of two imports of one file finds all that the first has added.
    """
    with owner_scope(owner.pk):
        running = Import.objects.filter(owner=owner, status=Import.Status.RUNNING)
        job = running.select_related("actor").order_by("actor").first()
    if job is None:
        return False
    job.owner = owner
    with translation.override(job.language), ExitStack() as stack:
        turn = _Turn(job, stack)
        while turn.step() and time.monotonic() < turn.deadline:
            pass
    return True


def finish(job: Import) -> None:
    """Whatever is still waiting is reported as stopped. Call it holding the account's lock."""
    job.rows.filter(outcome=Outcome.WAITING).update(
        outcome=Outcome.SKIPPED, address="", remark=_("You stopped the import before its turn.")
    )
    job.rows.filter(outcome=Outcome.UNTICKED, is_doubtful=False).update(remark=_("You unticked it."))
    doubtful = Q(outcome=Outcome.UNTICKED, is_doubtful=True)
    job.rows.filter(doubtful).update(title=Left("title", 200), content={})
    job.rows.exclude(doubtful).exclude(title="", content={}).update(title="", content={})
    job.status, job.finished_at = Import.Status.DONE, timezone.now()
    job.save(update_fields=["status", "finished_at"])
    drop_upload.enqueue(job.owner_id, job.public_id)


class _Turn:
    def __init__(self, job: Import, stack: ExitStack) -> None:
        self.job = job
        self.access = Access.of_owner(job.owner, actor=job.actor)
        self.stack = stack
        self.deadline = time.monotonic() + TURN_SECONDS
        self.has_files = True

    def step(self) -> bool:
        """One transaction. Returns whether there is more to do."""
        job = self.job
        with owner_scope(job.owner_id):
            lock_account(job.owner)
            job.refresh_from_db(fields=["status", "is_arranged"])
            if job.status != Import.Status.RUNNING:
                return False
            if not job.is_arranged:
                arrange(job)
                end_imported_facts(job)
                return True
            waiting = job.rows.filter(outcome=Outcome.WAITING)
            # Files go first, because the pages that attach them need their ids.
            files = waiting if job.is_vault else waiting.filter(kind=Kind.FILE)
            if self.has_files and (rows := list(files[:100])):
                self._store_each(rows, self._restore if job.is_vault else self._store_file)
            elif rows := list(waiting[:PAGES_A_STEP]):
                self.has_files = False
                self._store_pages(rows)
            else:
                if job.is_vault:
                    follow_renamed_pages(job, self.access)
                finish(job)
            return bool(rows)

    @cached_property
    def archive(self) -> Archive:
        started = time.monotonic()
        archive = self.stack.enter_context(uploads.stored(self.job, uploads.KEPT))
        # Fetching a large ZIP from S3 must not be most of every turn.
        self.deadline += 5 * (time.monotonic() - started)
        return archive

    @cached_property
    def merge(self) -> Merge:
        return Merge(uploads.vault_in(self.archive), self.access)

    @cached_property
    def addresses(self) -> dict[str, str]:
        landed = self.job.rows.filter(kind__in=(Kind.PAGE, Kind.FILE)).exclude(address="")
        return dict(landed.values_list("origin", "address"))

    def _store_each(self, rows: Sequence[ImportItem], store: Callable[[ImportItem], tuple[str, str]]) -> None:
        until = time.monotonic() + STEP_SECONDS
        done = []
        for row in rows:
            with _attempt([row]):
                status, row.address = store(row)
                if status == "duplicate":
                    row.outcome, row.remark = Outcome.KNOWN, row.remark or _("You have this already.")
            done.append(row)
            if time.monotonic() > until:
                break
        _save_outcomes(done)

    def _restore(self, row: ImportItem) -> tuple[str, str]:
        resolution = Resolution(row.resolution)
        restored = self.merge.apply(
            row.origin, conflict_with=row.conflict_with, resolution=resolution, fact_id=row.fact_id
        )
        is_renamed = restored.status == "saved" and row.kind == Kind.PAGE and row.origin != f"{restored.item}.md"
        taken = name_was_taken() if is_renamed else ""
        # A remark of the preview, such as that a setting stays unless it is ticked, no longer applies.
        row.remark = f"{taken} {restored.remark}".strip()
        return restored.status, restored.item

    def _store_file(self, row: ImportItem) -> tuple[str, str]:
        source = self.job.source or row.source
        data = uploads.read_entry(self.archive, row.origin, settings.ONESELF_FILE_BYTES)
        sources_add(self.access, id=source)
        stored = store_file(self.access, data=data, filename=row.title, source=source)
        return stored.status, stored.id or ""

    def _store_pages(self, rows: Sequence[ImportItem]) -> None:
        pages = self._next_pages(rows)
        try:
            with transaction.atomic():
                self._commit(pages)
            for page in pages:
                _settle(page, Outcome.ADDED)
        except (Unavailable, OperationalError):
            raise
        except Exception:  # noqa: BLE001
            # One of them is at fault, and only trying each alone tells which.
            for page in pages:
                with _attempt(page):
                    self._commit([page])
        _save_outcomes([row for page in pages for row in page])

    def _next_pages(self, rows: Sequence[ImportItem]) -> list[list[ImportItem]]:
        """The rows of each of the next few pages: as many as make a short step."""
        pages: dict[str, list[ImportItem]] = {}
        weight = 0
        for row in rows:
            if row.kind == Kind.PAGE:
                pages[row.address] = [row]
                weight += len(row.content["markdown"])
            elif row.address not in pages:
                pages[row.address] = list(self.job.rows.filter(outcome=Outcome.WAITING, address=row.address))
                weight += 1000 * len(pages[row.address])
            if weight > 200_000:
                break
        # A page that was made since the import was arranged keeps its name.
        for taken in Page.objects.filter(owner=self.job.owner, public_id__in=pages).values_list("source", "slug"):
            page = pages["/".join(taken)]
            names = FreeNames(self.job.owner)
            names.taken.update(
                self.job.rows.values_list("address", flat=True), (rows[0].address for rows in pages.values())
            )
            address = names.take(*taken)
            for row in page:
                row.address, row.remark = address, name_was_taken()
        return list(pages.values())

    def _commit(self, pages: Sequence[Sequence[ImportItem]]) -> None:
        for source in {page[0].address.partition("/")[0] for page in pages}:
            sources_add(self.access, id=source)
        end_known_facts(self.access, [row for page in pages for row in page], action=ACTION)
        commit(self.access, [self._edit(page) for page in pages], action=ACTION)

    def _edit(self, page: Sequence[ImportItem]) -> Edit:
        draft = Draft(self.access, page[0].address, None)
        with grammar_refusals():
            if page[0].kind == Kind.PAGE:
                return draft.edit_to(page_text.linked_page(page[0], self.addresses))
            return draft.edit_to(page_text.gathered_page(page, keys=self._free_keys(page, draft.source)))

    def _free_keys(self, page: Sequence[ImportItem], source: str) -> dict[int, str]:
        """The keys that the facts may have, by row. A key that a current fact in this source has is left off."""
        facts = visible_facts(self.access).filter(source=source)
        subject = subject_of(self.job.owner, "")
        keys = {row.content["key"]: row.pk for row in page if row.content.get("key") and not row.content.get("ended")}
        return {pk: key for key, pk in keys.items() if not facts.filter(slot=slot_of(subject, key)).exists()}


@contextmanager
def _attempt(rows: Sequence[ImportItem]) -> Iterator[None]:
    """A failure costs only these rows, and the report says why. An outage is tried again later."""
    _settle(rows, Outcome.ADDED)
    try:
        with transaction.atomic():
            yield
    except (Unavailable, OperationalError):
        raise
    except Refusal as refusal:
        _settle(rows, Outcome.SKIPPED, refusal.message)
    except Exception:
        logger.exception("Item %s of an import could not be stored.", rows[0].pk)
        _settle(rows, Outcome.SKIPPED, _("Something went wrong while storing it. Tell the operator."))


def _settle(rows: Sequence[ImportItem], outcome: str, reason: str = "") -> None:
    for row in rows:
        row.outcome = outcome
        if reason:
            row.remark, row.address = reason, ""


def _save_outcomes(rows: Sequence[ImportItem]) -> None:
    for row in rows:
        row.title, row.content = "", {}
    save_rows(rows, "outcome", "address", "remark", "title", "content")
