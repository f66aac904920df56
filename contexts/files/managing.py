"""What only the owner does with a file. No agent's operation deletes one."""

from django.db.models import QuerySet

from accounts.quotas import lock_account
from contexts.access import Access
from contexts.changes.commit import commit
from contexts.files.kind import FILES
from contexts.files.models import File
from contexts.files.sight import no_such_file
from contexts.kinds import Edit
from contexts.names import grammar_refusals
from contexts.pages import grammar
from contexts.pages.lookup import visible_pages
from contexts.pages.models import Page
from contexts.pages.text import read_head
from contexts.pages.writing import Draft


def own_files(access: Access) -> QuerySet[File]:
    """Those in the trash too."""
    access.require_owner()
    return access.visible(File.with_deleted.all())


def own_file(access: Access, id: str) -> File:
    file = own_files(access).filter(public_id=id).first()
    if file is None:
        raise no_such_file(id)
    return file


def pages_attaching(access: Access, id: str) -> QuerySet[Page]:
    return visible_pages(access).filter(files__contains=[id]).order_by("tier", "public_id")


def set_trashed(access: Access, *, id: str, trashed: bool) -> None:
    lock_account(access.owner)
    file = own_file(access, id)
    state = FILES.state_of(file)
    edit = Edit(FILES, id, file.source, None if file.deleted_at else state, None if trashed else state)
    commit(access, [edit], action="delete_file" if trashed else "restore_file", within_quota=False)


def set_attached(access: Access, *, id: str, page: str, attached: bool) -> None:
    """Add the id to the page's `files`, or take it out. The owner's word also wakes an id that was inert."""
    own_file(access, id)
    draft = Draft.open(access, page)
    listed = [other for other in read_head(draft.text).files if other != id]
    with grammar_refusals():
        markdown = grammar.set_field(draft.text, "files", [*listed, id] if attached else listed)
    state = draft.edit_to(markdown).after or {}
    if attached and id not in state.get("attached", []):
        state = {**state, "attached": [*state.get("attached", []), id]}
    draft.save_state(state, action="attach_file" if attached else "detach_file")
