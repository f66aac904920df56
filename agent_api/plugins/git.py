"""Serves files as a read-only repository over git's smart HTTP protocol, which all three clients accept."""

import re
import stat
from collections.abc import Mapping
from io import BytesIO
from typing import cast

from dulwich.index import commit_tree
from dulwich.objects import Blob, Commit
from dulwich.protocol import ReceivableProtocol, pkt_seq
from dulwich.refs import HEADREF, Ref
from dulwich.repo import MemoryRepo
from dulwich.server import BackendRepo, DictBackend, UploadPackHandler

SERVICE = "git-upload-pack"

_BRANCH = Ref(b"refs/heads/main")
_SHALLOW_LINE = re.compile(rb"003[45]shallow [0-9a-f]{40}\n?")


def repository_of(files: Mapping[str, str]) -> MemoryRepo:
    """One commit. It has a fixed date, so that every process gives it the same hash."""
    repository = MemoryRepo()
    blobs = {path: Blob.from_string(text.encode()) for path, text in files.items()}
    repository.object_store.add_objects([(blob, None) for blob in blobs.values()])
    commit = Commit()
    commit.tree = commit_tree(
        repository.object_store, [(path.encode(), blob.id, stat.S_IFREG | 0o644) for path, blob in blobs.items()]
    )
    commit.author = commit.committer = b"OneSelf <>"
    commit.author_time = commit.commit_time = commit.author_timezone = commit.commit_timezone = 0
    commit.message = b"The OneSelf plugin\n"
    repository.object_store.add_object(commit)
    repository.refs[_BRANCH] = commit.id
    repository.refs.set_symbolic_ref(HEADREF, _BRANCH)
    return repository


def advertise_refs(repository: MemoryRepo) -> bytes:
    return pkt_seq(f"# service={SERVICE}\n".encode()) + _serve(repository, b"", advertise=True)


def upload_pack(repository: MemoryRepo, request: bytes) -> bytes:
    # dulwich refuses a plain fetch from a shallow clone. With no history to cut, the clone's depth does not matter.
    return _serve(repository, _SHALLOW_LINE.sub(b"", request), advertise=False)


def _serve(repository: MemoryRepo, request: bytes, *, advertise: bool) -> bytes:
    response = BytesIO()
    protocol = ReceivableProtocol(BytesIO(request).read, response.write)
    backend = DictBackend({"/": cast(BackendRepo, repository)})
    UploadPackHandler(backend, ["/"], protocol, stateless_rpc=True, advertise_refs=advertise).handle()
    return response.getvalue()
