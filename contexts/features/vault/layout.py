"""The vault's paths and the shapes of its JSON files. docs/export.md describes them for people."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from accounts.models import User
from accounts.object_storage import folder_of
from contexts.core.kind import State, kind_of
from contexts.core.states import Moment
from contexts.grammar import derive_slug
from contexts.kinds.files.models import FILE_ID, File

# Raise it when an older OneSelf would misread what this one writes. A new field or folder needs no new version.
VERSION = 2

MANIFEST = ".oneself/manifest.json"
README = "README.txt"
MISSING = "MISSING.txt"
# No source can have this name, because of the space.
SITE_RELEASES = "site releases/"

PAGE_PATH = re.compile(r"(?P<source>[^./][^/]*)/(?P<slug>[^./][^/]*)\.md")
RECORD_PATH = re.compile(r"\.oneself/(?P<kind>(?!version)[a-z]+)s/(?P<item>.+)\.json")
VERSION_PATH = re.compile(r"\.oneself/versions/(?P<item>[^/]+/[^/]+)/[^/]+")
RELEASE_PATH = re.compile(rf"{SITE_RELEASES}(?P<id>[^/]+)\.zip")
ORIGINAL_PATH = re.compile(rf"[^./][^/]*/files/(?:[^/]*\.)?(?P<item>{FILE_ID.pattern})(?:\.\w+)?")


def vault_folder(owner: User) -> str:
    return f"{folder_of(owner)}/vault"


def page_path(item: str) -> str:
    return f"{item}.md"


def record_path(item: str) -> str:
    return f".oneself/{kind_of(item).name}s/{item}.json"


def versions_folder(item: str) -> str:
    return f".oneself/versions/{item}"


def original_path(file: File) -> str:
    """Only in an export. In storage the originals stand beside the vault, so that they are kept once."""
    stem = derive_slug(file.name.rpartition(".")[0] or file.name)[:40]
    return f"{file.source}/files/{stem}.{file.public_id}{file.format.suffixes[0]}"


def list_path(name: str) -> str:
    return f".oneself/lists/{name}.jsonl"


class JsonModel(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True, defer_build=True)

    def as_bytes(self) -> bytes:
        return f"{self.model_dump_json(indent=1)}\n".encode()


class VersionHeader(JsonModel):
    """The fields that every version of the manifest has. Read first, to refuse a newer format."""

    format: Literal["oneself-vault"] = "oneself-vault"
    version: int


class Account(JsonModel):
    handle: str
    email: str
    email_verified: bool
    time_zone: str
    language: str
    date_joined: Moment
    is_active: bool
    suspended_at: Moment | None
    max_bytes: int | None
    max_passages: int | None


class SourceEntry(JsonModel):
    name: str
    purpose: str = ""


class Manifest(VersionHeader):
    account: Account
    sources: list[SourceEntry]


class Author(JsonModel):
    kind: str
    label: str = Field(max_length=100)


class Credit(JsonModel):
    at: Moment
    author: Author


class Step(Credit):
    action: str = Field(max_length=40)
    # Null where the item was deleted. A page has its `hash` here in place of its text.
    state: State | None


class PageStep(Step):
    # The page's id after this step.
    id: str = Field(pattern=r"^[^/#]+/[^/#]+$", max_length=161)
    # The whole text, or else the edits that lead to it: an offset and a length in bytes, and the text to put there.
    text: str | None = None
    edits: list[tuple[NonNegativeInt, NonNegativeInt, str]] = []


class HistoryFile(JsonModel):
    steps: list[PageStep]


class Record(JsonModel):
    id: str
    source: str
    created_at: Moment
    updated_at: Moment
    # A page has its `hash` here in place of its text.
    state: State
    # Oldest first. The last step made the present state.
    history: list[Step]
    # A page's steps are in these files of its folder of versions, so that a write rewrites only the last file.
    history_files: list[str] = []
    # Who stated each of a page's facts and timeline entries, by their short ids.
    credits: dict[str, Credit] = {}
