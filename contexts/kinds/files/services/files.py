"""What only the owner does with a file. No agent's operation deletes one."""

from accounts.quotas import lock_account
from contexts import grammar
from contexts.changes.services.commit import commit, vouch_for_item
from contexts.core.access import Access
from contexts.core.kind import Edit
from contexts.core.names import grammar_refusals
from contexts.kinds.files.kind import FILES
from contexts.kinds.files.selectors import own_file
from contexts.kinds.pages.services.pages import Draft
from contexts.kinds.pages.text import read_head


def set_trashed(access: Access, *, id: str, trashed: bool) -> None:
    lock_account(access.owner)
    file = own_file(access, id)
    state = FILES.state_of(file)
    edit = Edit(FILES, id, file.source, None if file.deleted_at else state, None if trashed else state)
    commit(access, [edit], action="delete_file" if trashed else "restore_file", within_quota=False)


def set_attached(access: Access, *, id: str, page: str, attached: bool) -> None:
    """Add the id to the page's `files`, or take it out. This also activates an id that was listed without effect."""
    draft = Draft.open(access, page)
    file = own_file(access, id)
    if attached and not file.deleted_at:
        vouch_for_item(access, FILES.unchanged(file))
    listed = [other for other in read_head(draft.text).files if other != id]
    with grammar_refusals():
        markdown = grammar.set_field(draft.text, "files", [*listed, id] if attached else listed)
    state = draft.edit_to(markdown).after or {}
    if attached and id not in state.get("attached", []):
        state = {**state, "attached": [*state.get("attached", []), id]}
    draft.commit(draft.edit_to_state(state), action="attach_file" if attached else "detach_file")
