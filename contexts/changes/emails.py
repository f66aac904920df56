"""The optional daily email. It counts what waits and quotes none of it, since mail is not private."""

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import Count
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import ngettext

from accounts.addresses import absolute
from accounts.jobs import background
from accounts.models import User
from accounts.tenancy import owner_scope
from contexts.changes.selectors.suggestions import waiting
from contexts.core.access import Access

MORNING_HOUR = 8


def set_daily_email(access: Access, *, wanted: bool) -> None:
    access.require_owner()
    User.objects.filter(pk=access.owner.pk).update(wants_daily_email=wanted)


def enqueue_due() -> None:
    for owner in User.objects.filter(wants_daily_email=True).iterator():
        if _is_due(owner):
            remind.enqueue(owner.pk)


@background(name="send_reminder")
def remind(owner_id: int, key: str) -> None:
    owner = User.objects.get(pk=owner_id)
    if not _is_due(owner):
        return
    with owner_scope(owner_id):
        by_agent = waiting(Access.of_owner(owner)).values_list("actor__label").annotate(count=Count("pk"))
        counts = list(by_agent.order_by("-count", "actor__label"))
    if total := sum(count for _label, count in counts):
        with translation.override(owner.language or settings.LANGUAGE_CODE):
            subject = ngettext("%(count)s suggestion waits for you", "%(count)s suggestions wait for you", total)
            body = render_to_string("changes/daily.txt", {"counts": counts, "url": absolute(reverse("inbox"))})
        send_mail(settings.ACCOUNT_EMAIL_SUBJECT_PREFIX + subject % {"count": total}, body, None, [owner.email])
    User.objects.filter(pk=owner_id).update(reminded_on=timezone.localdate(timezone=owner.zone))


def _is_due(owner: User) -> bool:
    now = timezone.localtime(timezone=owner.zone)
    is_wanted = settings.ONESELF_SENDS_MAIL and owner.wants_daily_email and owner.is_active
    return bool(is_wanted and now.hour >= MORNING_HOUR and owner.reminded_on != now.date())
