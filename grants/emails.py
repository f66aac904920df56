"""The mail that tells an owner of a key that they did not make. Their Connections page says so too."""

from django.core.mail import send_mail
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.addresses import absolute
from accounts.jobs import background
from grants.models import Grant


@background(name="mail_about_operator_key")
def tell_owner_of_key(owner_id: int, grant_id: str) -> None:
    grant = Grant.objects.select_related("owner", "actor").get(owner=owner_id, public_id=grant_id)
    with translation.override(grant.owner.language or None):
        body = _("The operator of this site made the key “%(label)s” for your account. See or revoke it at %(url)s")
        send_mail(
            _("A key was made for your OneSelf account"),
            body % {"label": grant.label, "url": absolute("/app/connections/")},
            from_email=None,
            recipient_list=[grant.owner.email],
        )
