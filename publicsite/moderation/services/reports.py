"""A visitor's report. It can name only what that visitor can see."""

from dataclasses import dataclass

from accounts.quotas import lock_account
from accounts.tenancy import owner_scope
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.visibility import require_page
from publicsite.models import Profile
from publicsite.moderation.copies import copy_page, copy_profile, keep_copy
from publicsite.moderation.models import Copy, Report, Subject
from publicsite.selectors.profiles import visitor_of
from publicsite.sites.live import shown_release, snapshot_of_site


@dataclass(frozen=True)
class Target:
    profile: Profile
    subject: Subject
    item: str = ""
    title: str = ""


def find_target(profile: Profile, *, page: str = "", site: bool = False) -> Target:
    with owner_scope(profile.owner.pk):
        if page:
            source, _slash, slug = page.partition("/")
            found = require_page(visitor_of(profile), page_id(source, slug))
            return Target(profile, Subject.PAGE, found.public_id, found.title)
    return Target(profile, Subject.SITE if site and shown_release(profile.owner) else Subject.PROFILE)


def file_report(target: Target, *, category: str, details: str) -> Report:
    profile = target.profile
    # Before the lock is taken, because it waits for storage.
    site = snapshot_of_site(profile.owner) if target.subject == Subject.SITE else None
    with owner_scope(profile.owner.pk):
        # Otherwise a copy could be made of something that is being erased.
        lock_account(profile.owner)
        report = Report.objects.create(
            owner=profile.owner,
            subject=target.subject,
            item=target.item,
            category=category,
            details=details,
            name=profile.display_name,
            headline=profile.headline,
        )
        report.copies.set(_copies_of(target))
        if site:
            report.copies.add(keep_copy(profile.owner, item=site.release_id, title="", text=site.text, files=[]))
    return report


def _copies_of(target: Target) -> list[Copy]:
    visitor = visitor_of(target.profile)
    if target.subject == Subject.PAGE:
        return [copy_page(visitor.owner, require_page(visitor, target.item))]
    # A site too draws on the profile's pages.
    return copy_profile(visitor)
