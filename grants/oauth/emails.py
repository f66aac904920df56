"""Mail to the owner about a connection that ended without their asking."""

from django.conf import settings
from django.core.mail import send_mail
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.addresses import absolute
from accounts.jobs import background
from grants.models import Grant


@background(name="mail_about_replay")
def mail_about_replay(owner_id: int, grant_id: str) -> None:
    grant = Grant.objects.select_related("owner").filter(owner_id=owner_id, public_id=grant_id).first()
    if grant is None or not settings.ONESELF_SENDS_MAIL:
        return
    # The label is left out: the client chose it, and a mail reader would turn a URL in it into a link.
    with translation.override(grant.owner.language or settings.LANGUAGE_CODE):
        subject = _("One of your agents was disconnected")
        body = _(
            "An old token of one of your agents was used again. That can mean that someone has a copy, "
            "so OneSelf ended the connection. See which it was, and what it read:"
        )
    link = absolute(reverse("grants:connection", args=[grant.public_id]))
    send_mail(f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{subject}", f"{body}\n\n{link}\n", None, [grant.owner.email])
