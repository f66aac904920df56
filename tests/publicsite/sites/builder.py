import base64
import io
import zipfile
from urllib.parse import urlsplit

from accounts.tenancy import owner_scope
from contexts.core.access import Access
from publicsite.sites.services.activations import put_live
from tests.agents import as_owner
from tests.contexts.features.imports.packing import zipped

HOME = "<!DOCTYPE html><html lang=en><title>Mine</title><h1>A site of my own</h1>"


def encoded(files):
    return base64.b64encode(files if isinstance(files, bytes) else zipped(files)).decode()


def files_in(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def put(agent, files=None, **arguments):
    return agent.put_site(archive_base64=encoded({"index.html": HOME} if files is None else files), **arguments)


def go_live(owner, files=None):
    """The id of a release that the owner has approved. It does not turn their profile on."""
    id = put(as_owner(owner), files)["id"]
    with owner_scope(owner.pk):
        put_live(Access.of_owner(owner), id=id)
    return id


def path_of(url):
    return urlsplit(url).path
