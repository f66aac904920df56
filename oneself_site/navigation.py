"""The links in the signed-in shell."""

from dataclasses import dataclass

from django.urls import NoReverseMatch, reverse
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.tenancy import owner_scope
from contexts.changes.models import Suggestion


@dataclass(frozen=True)
class Link:
    url: str
    icon: str
    label: str
    count: int = 0


Section = tuple[str, list[Link]]


def sections_for(owner: User) -> list[Section]:
    with owner_scope(owner.pk):
        waiting = Suggestion.objects.filter(owner=owner, status=Suggestion.Status.PENDING).count()
    return [
        ("", [Link(_url("home"), "home", _("Home")), Link(_url("changes:inbox"), "inbox", _("Inbox"), waiting)]),
        (
            _("Your context"),
            [
                Link(_url("pages:list"), "page", _("Pages")),
                Link(_url("pages:facts"), "fact", _("Facts")),
                Link(_url("pages:timeline"), "timeline", _("Timeline")),
                Link(_url("notes:journal"), "note", _("Journal")),
                Link(_url("choices:list"), "choice", _("Choices")),
                Link(_url("files:list"), "file", _("Files")),
            ],
        ),
        (
            _("Who sees it"),
            [
                Link(_url("grants:connections"), "agent", _("Connections")),
                Link(_url("grants:connect"), "plug", _("Connect an agent")),
                Link(_url("receipts:list"), "receipt", _("Receipts")),
                Link(_url("changes:activity"), "undo", _("Activity")),
                Link(_url("view_as"), "eye", _("View as")),
                Link(_url("publicsite:settings"), "globe", _("Profile and sharing")),
            ],
        ),
        (
            _("In and out"),
            [
                Link(_url("transfer:import"), "upload", _("Import")),
                Link(_url("transfer:export"), "download", _("Export")),
            ],
        ),
    ]


def nearest_url(sections: list[Section], path: str) -> str | None:
    """The link that a path falls under. Every path is under home, so that counts only for itself."""
    urls = [link.url for _heading, links in sections for link in links if link.url]
    matches = [url for url in urls if path == url or (path.startswith(url) and url != _url("home"))]
    return max(matches, key=len, default=None)


def _url(name: str) -> str:
    try:
        return reverse(name)
    except NoReverseMatch:
        return ""
