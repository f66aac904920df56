from agent_api.operation import Operation, Upload
from publicsite.sites import previews
from publicsite.sites.selectors import get_site, list_sites
from publicsite.sites.services.activations import activate_site
from publicsite.sites.services.releases import put_site

_ID = "A release id from put_site or list_sites."

OPERATIONS = [
    Operation(
        list_sites,
        "GET /site",
        "List the releases of the person's public website, newest first, and say which one is live.",
        needs_site_write=True,
    ),
    Operation(
        get_site,
        "GET /site/source",
        "Get a starter website as a ZIP in base64. It shows the person's public pages, and its README.md has the "
        "rules that every site must keep to. Call this before you build one.",
        needs_site_write=True,
        explains={"release_id": "Get this release's files in place of the starter."},
    ),
    Operation(
        put_site,
        "POST /site/releases",
        "Upload a static website as a new release, which never changes. Nothing goes live: call preview_site, then "
        "activate_site. Use relative addresses and no other host; `warnings` names what would be blocked.",
        writes=True,
        needs_site_write=True,
        upload=Upload("archive", "archive_base64"),
        explains={
            "archive_base64": "A ZIP with index.html at its top, in base64.",
            "note": "One line on what is new, for the person who approves it.",
        },
    ),
    Operation(
        previews.preview_site,
        "POST /site/releases/{id}/preview",
        "Get an address that shows a release for 15 minutes, to anyone who has the address.",
        needs_site_write=True,
        explains={"id": _ID},
    ),
    Operation(
        activate_site,
        "POST /site/activate",
        "Ask the person to put a release live, or to go back to an older one. It always answers `pending`: give them "
        "approval_url, which is good until expires_at. list_sites shows whether they agreed.",
        writes=True,
        needs_site_write=True,
        explains={"release_id": _ID},
    ),
]
