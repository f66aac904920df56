"""Who sees a file: whoever sees the private items of its source, and whoever sees a page that attaches it."""

from django.db.models import Func, Q, QuerySet, TextField
from django.utils.translation import gettext as _

from accounts.errors import Invalid, NotFound
from contexts.core.access import Access
from contexts.core.models import Source
from contexts.kinds.files.models import File
from contexts.kinds.pages.visibility import require_page, visible_pages


def visible_files(access: Access) -> QuerySet[File]:
    attached = visible_pages(access).values_list(Func("files", function="unnest", output_field=TextField()))
    # A file goes to the trash with its source, whatever attaches it.
    live_sources = Source.objects.filter(owner=access.owner, deleted_at=None).values("name")
    through_pages = Q(owner=access.owner, source__in=live_sources, public_id__in=attached)
    return files_of_sources(access) | File.objects.filter(through_pages)


def files_of_sources(access: Access) -> QuerySet[File]:
    """Excludes files that are visible only as a page's attachment: their source must stay hidden."""
    return access.visible(File.objects.all())


def files_of_page(access: Access, *, source: str | None, slug: str) -> QuerySet[File]:
    if source is None:
        raise Invalid(_("“slug” needs “source” too. Give both, or neither."))
    return visible_files(access).filter(public_id__in=require_page(access, f"{source}/{slug}").files)


def require_file(access: Access, id: str) -> File:
    file = visible_files(access).filter(public_id=id).first()
    if file is None:
        raise no_such_file(id)
    return file


def no_such_file(id: str) -> NotFound:
    return NotFound(_("There is no file “%(id)s”. Use an id that search or who_am_i gave.") % {"id": id[:80]})
