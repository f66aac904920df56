"""A visitor's report. It can name only what that visitor can see."""

from dataclasses import dataclass
from datetime import timedelta

from accounts.quotas import lock_account
from accounts.tenancy import owner_scope
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.visibility import require_page
from publicsite.models import Profile
from publicsite.moderation.copies import copy_page, copy_profile, keep_copy
from publicsite.moderation.models import Copy, Report, Subject
from publicsite.selectors.profiles import open_profile, visitor_of
from publicsite.sites.live import shown_release, snapshot_of
from publicsite.sites.models import Release
from publicsite.sites.previews import previewed_release

# Longer than the preview lasts, so that its reader has time to write the report.
PREVIEW_REPORTABLE = timedelta(days=1)


@dataclass(frozen=True)
class Target:
    profile: Profile
    subject: Subject
    item: str = ""
    title: str = ""
    release: Release | None = None


def find_target(profile: Profile, *, page: str = "", site: bool = False) -> Target:
    with owner_scope(profile.owner.pk):
        if page:
            source, _slash, slug = page.partition("/")
            found = require_page(visitor_of(profile), page_id(source, slug))
            return Target(profile, Subject.PAGE, found.public_id, found.title)
    if site and (release := shown_release(profile.owner)):
        return Target(profile, Subject.SITE, release=release)
    return Target(profile, Subject.PROFILE)


def preview_target(handle: str, token: str) -> Target:
    """A preview works while the profile is off. The report then holds nothing of the profile but the handle."""
    release = previewed_release(handle, token, max_age=PREVIEW_REPORTABLE)
    return Target(open_profile(handle) or Profile(owner=release.owner), Subject.SITE, release=release)


def file_report(target: Target, *, category: str, details: str) -> Report:
    profile = target.profile
    # Before the lock is taken, because it waits for storage.
    site = snapshot_of(profile.owner, target.release) if target.release else None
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
    return copy_profile(visitor) if target.profile.is_on else []
