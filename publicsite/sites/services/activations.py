"""Putting a release live. An agent can only request it, and the owner approves one exact release."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.addresses import absolute
from accounts.errors import Conflict, NotFound
from accounts.models import User
from accounts.quotas import lock_account
from contexts.core.access import Access
from contexts.core.items import random_id
from contexts.core.results import Written
from publicsite.sites.models import Activation, Site
from publicsite.sites.selectors import obstacles, require_release

TIME_TO_APPROVE = timedelta(minutes=15)
_KEPT_FOR = timedelta(days=30)


class Asked(Written):
    release_id: str
    expires_at: datetime


def activate_site(access: Access, *, release_id: str) -> Asked:
    lock_account(access.owner)
    release = require_release(access, release_id)
    earlier = waiting_activations(access).filter(asked_by=access.author)
    earlier.exclude(release=release).update(status=Activation.Status.REPLACED)
    # A retry must not spoil the address that the person was already given.
    activation = earlier.first() or Activation(
        owner=access.owner, public_id=random_id("site"), release=release, asked_by=access.author
    )
    activation.expires_at = timezone.now() + TIME_TO_APPROVE
    activation.save()
    return Asked(
        status="pending",
        approval_url=absolute(reverse("sites:activation", args=[activation.public_id])),
        release_id=release_id,
        expires_at=activation.expires_at,
        warnings=obstacles(access),
    )


def waiting_activations(access: Access) -> QuerySet[Activation]:
    return _activations(access).filter(status=Activation.Status.OPEN, expires_at__gt=timezone.now())


def require_activation(access: Access, id: str) -> Activation:
    activation = _activations(access).filter(public_id=id).first()
    if activation is None:
        raise NotFound(_("There is no such request."))
    return activation


def answer_activation(access: Access, *, id: str, approved: bool) -> None:
    access.require_owner()
    lock_account(access.owner)
    activation = require_activation(access, id)
    if not activation.is_waiting:
        raise Conflict(_("This request has expired or has been settled, so nothing was changed."))
    activation.status = Activation.Status.APPROVED if approved else Activation.Status.DECLINED
    activation.save(update_fields=["status"])
    if approved:
        put_live(access, id=activation.release.public_id)


def put_live(access: Access, *, id: str) -> None:
    access.require_owner()
    lock_account(access.owner)
    release = require_release(access, id)
    release.approved_at = timezone.now()
    release.save(update_fields=["approved_at"])
    Site.objects.update_or_create(owner=access.owner, defaults={"live": release})
    waiting_activations(access).filter(release=release).update(status=Activation.Status.APPROVED)
    waiting_activations(access).update(status=Activation.Status.REPLACED)


def take_down(access: Access) -> None:
    access.require_owner()
    Site.objects.filter(owner=access.owner).update(live=None)


def purge_activations(owner: User) -> None:
    Activation.objects.filter(owner=owner, expires_at__lt=timezone.now() - _KEPT_FOR).delete()


def _activations(access: Access) -> QuerySet[Activation]:
    return Activation.objects.filter(owner=access.owner).select_related("release__author", "asked_by").order_by("-pk")
