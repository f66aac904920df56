"""The owner's choices in the preview: what comes in, where it goes, who may see it, and which facts end."""

from collections.abc import Collection, Mapping

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts.core.access import Tier
from contexts.core.names import clean_name
from contexts.features.imports.deduplication import fact_fingerprint, mark_known, save_rows
from contexts.features.imports.models import Import, ImportItem
from contexts.features.imports.selectors import Outcome, Status, require_status, tickable, user_ids
from contexts.features.imports.services.conflicts import mark_conflicts


def tick(job: Import, rows: QuerySet[ImportItem], *, ticked: Collection[int] | bool) -> None:
    """Of these rows, tick those with these ids, or all, or none. “All” leaves out what was unticked for a reason."""
    require_status(job, Status.READY)
    rows = rows & tickable(job)
    if ticked is True:
        rows.filter(is_doubtful=False).update(outcome=Outcome.WAITING)
        return
    rows.update(outcome=Outcome.UNTICKED)
    rows.filter(pk__in=ticked or ()).update(outcome=Outcome.WAITING)


def set_sources(job: Import, sources: Mapping[int, str]) -> None:
    """`sources` is by the row's id."""
    require_status(job, Status.READY)
    if job.is_vault:
        return
    for pk, source in tickable(job).filter(pk__in=sources).values_list("pk", "source"):
        if sources[pk] != source:
            job.rows.filter(pk=pk).update(source=clean_name(sources[pk]))


def set_resolutions(job: Import, resolutions: Mapping[int, str]) -> None:
    require_status(job, Status.READY)
    for resolution in ImportItem.Resolution.values:
        chosen = [pk for pk, value in resolutions.items() if value == resolution]
        tickable(job).filter(ImportItem.HAS_CONFLICT, pk__in=chosen).update(resolution=resolution)


def widen(job: Import, rows: QuerySet[ImportItem], *, widened: Collection[int] | bool) -> None:
    """Of these rows, give those with these ids, or all, the tier that their file states. The others are private."""
    require_status(job, Status.READY)
    for tier in Tier:
        offered = rows.filter(content__offered_tier=tier.slug)
        offered.update(tier=tier if widened is True else Tier.PRIVATE)
        if not isinstance(widened, bool):
            offered.filter(pk__in=widened).update(tier=tier)


def choose_user(job: Import, user_id: str) -> None:
    """Say whose memories, of several people's, are the owner's. With none, each fact keeps its person as `entity`."""
    require_status(job, Status.READY)
    known = user_ids(job)
    if user_id == job.chosen_user or not known:
        return
    if user_id and user_id not in known:
        message = _("No memory has the user_id “%(chosen)s”. The upload has: %(known)s.")
        raise Invalid(message % {"chosen": user_id[:200], "known": ", ".join(known[:20])})
    rows = list(job.rows.filter(content__user_id__in=known))
    for row in rows:
        person = row.content["user_id"]
        row.content["entity"] = "" if person == user_id else person
        row.fingerprint, row.address = fact_fingerprint(job.owner, row), ""
        # What the reader said of it, before any choice or duplicate overwrote that.
        row.is_doubtful, row.remark = row.content["as_read"]
        if user_id and person != user_id:
            row.is_doubtful, row.remark = True, _("It is another person’s memory.")
        row.outcome = Outcome.UNTICKED if row.is_doubtful else Outcome.WAITING
    save_rows(rows, "content", "fingerprint", "address", "is_doubtful", "remark", "outcome")
    job.chosen_user = user_id
    job.save(update_fields=["chosen_user"])
    mark_known(job)
    mark_conflicts(job)
