"""An account with some of everything, and ways to look at accounts, exports and storage."""

import io
import zipfile

from accounts import object_storage
from accounts.models import Actor
from accounts.tenancy import owner_scope
from contexts.changes.models import Change
from contexts.changes.selectors.history import edits_of
from contexts.core.access import Access
from contexts.core.kind import kinds
from contexts.features.vault.services.export import export_chunks
from contexts.features.vault.services.restore import Vault
from contexts.kinds.files.kind import FILES
from contexts.kinds.files.originals import read_original
from contexts.kinds.pages.models import Fact
from tests.agents import agent_for, as_owner
from tests.contexts.kinds.files.samples import attaching, located_picture, upload

AWKWARD = "\ufeff---\r\n# a comment\r\ntier:   friend\r\nodd: [no, 1.10]\r\n---\r\n我不吃辣  \r\n\tno last newline"


def furnish(owner):
    me, agent = as_owner(owner), agent_for(owner, "profile:write", "notes:write", "choices:write", label="Claude")
    me.sources_add(id="旅行", purpose="Where I have been.")
    photo = upload(me, located_picture("JPEG"), "西湖 2024.jpeg", source="旅行")["id"]
    hidden = upload(me, b"# Lab results", "lab.md", source="health")["id"]
    answers = [
        me.put_page(source="旅行", slug="杭州", markdown=attaching(photo, tier="recruiter")),
        me.put_page(source="旅行", slug="杭州", markdown=AWKWARD),
        me.put_page(source="career", slug="about", markdown=attaching(photo)),
        me.put_page(source="career", slug="revived", markdown="First life"),
        me.delete_page(source="career", slug="revived"),
        me.put_page(source="career", slug="revived", markdown=""),
        agent.put_page(source="profile", slug="bait", markdown=attaching(hidden, tier="private")),
        agent.remember(statement="Lives in Oslo", key="home"),
        agent.remember(statement="Lives in Bergen", key="home"),
        me.remember(statement="Likes tea"),
        me.capture_fragment(content="Learn to sail  ", type="flag", tier="friend", tags=["sea"]),
        note := agent.capture_fragment(content="Buy a kayak", type="todo"),
        agent.remove_fragment(id=note["id"], reason="Too dear"),
    ]
    asked = agent.ask_user(question="Tea or coffee?", options=[{"label": "Tea"}, {"label": "Coffee"}])
    answers.append(agent.record_choice(id=asked["id"], choice="Tea"))
    assert {answer["status"] for answer in answers} == {"saved"}
    return me


def content_of(owner, *, with_last_authors=False):
    """All that moving or rebuilding must keep."""
    access = Access.of_owner(owner)
    with owner_scope(owner.pk):
        content = {"sources": sorted(access.sources().values_list("name", "purpose"))}
        content["facts"] = {
            fact.public_id: (_name(fact.author), fact.stated_at) for fact in access.visible(Fact.objects.all())
        }
        for kind in kinds():
            for row in access.visible(kind.model.objects.all()):
                changes = list(Change.objects.applied().filter(identity=kind.unchanged(row).identity).order_by("pk"))
                edits = dict(zip(changes, edits_of(changes), strict=True))
                credited = changes if with_last_authors else changes[:-1]
                content[row.public_id] = {
                    "place": (row.source, row.tier, row.created_at, row.updated_at),
                    "state": kind.state_of(row),
                    "versions": [(change.version, edits[change].after) for change in changes],
                    "authors": [(_name(each.actor), each.action, each.at, edits[each].before) for each in credited],
                    "bytes": read_original(owner, row.public_id) if kind is FILES else None,
                }
    return content


def exported(owner):
    """The export's entries, in order."""
    return unzipped(b"".join(export_chunks(owner)))


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def vault_of(entries):
    return Vault(paths=entries, read=lambda path, limit: entries[path])


def move_in(owner, entries):
    """Restores every readable item as an import would. Gives the import's actor and what became of each key."""
    vault = vault_of(entries)
    actor = Actor.objects.create(owner=owner, kind=Actor.Kind.IMPORT, label="export.zip")
    with owner_scope(owner.pk):
        access = Access.of_owner(owner, actor=actor)
        return actor, {item.key: vault.restore(access, item.key) for item in vault.items() if not item.problem}


def in_storage(folder):
    return {path: object_storage.get(f"{folder}/{path}") for path in object_storage.contents(folder)}


def _name(actor):
    return "the owner" if actor.kind == Actor.Kind.OWNER else actor.label
