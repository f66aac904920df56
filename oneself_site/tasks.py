"""Daily upkeep, as one job an account so that no transaction spans owners."""

from celery import shared_task
from django.core.management import call_command

from accounts.jobs import background
from accounts.models import User
from accounts.quotas import recount
from accounts.tenancy import owner_scope
from contexts.changes.services.purge import purge
from contexts.features.imports.services.imports import tidy_imports
from contexts.features.vault.services.check import check_storage
from contexts.kinds.choices.services.questions import purge_questions
from grants.receipts.services import purge_receipts
from publicsite.moderation.retention import purge_cases
from publicsite.sites.services.activations import purge_activations
from publicsite.sites.storage import discard_strays


@shared_task(name="oneself_site.tasks.start_upkeep")
def start_upkeep() -> None:
    call_command("clearsessions")
    for owner_id in User.objects.values_list("pk", flat=True):
        tidy_account.enqueue(owner_id)


@background(name="tidy_account", queue="bulk")
def tidy_account(owner_id: int, key: str) -> None:
    owner = User.objects.get(pk=owner_id)
    with owner_scope(owner_id):
        purge(owner)
        purge_questions(owner)
        purge_receipts(owner)
        purge_activations(owner)
        purge_cases(owner)
        tidy_imports(owner)
        recount(owner)
        check_storage.enqueue(owner_id)
        discard_strays.enqueue(owner_id)
