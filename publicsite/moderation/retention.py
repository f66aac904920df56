"""Deletes closed reports and decisions after their retention time. The log is kept."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from accounts.quotas import lock_account
from publicsite.moderation.models import Copy, Decision, Report


def purge_cases(owner: User) -> None:
    """Call it inside the owner's scope. An open report, a decision in force and a waiting answer never go."""
    lock_account(owner)
    oldest = timezone.now() - timedelta(days=settings.ONESELF_REPORT_DAYS)
    Report.objects.filter(owner=owner, decision__at__lt=oldest).delete()
    ended = Q(lifted_at__lt=oldest) | Q(kind=Decision.Kind.DISMISSAL, at__lt=oldest)
    Decision.objects.filter(ended, owner=owner, waiting_since=None).exclude(remarks__at__gte=oldest).delete()
    Copy.objects.filter(owner=owner, reports=None, decisions=None, remarks=None).delete()
