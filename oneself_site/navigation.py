"""The links in the signed-in shell."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.tenancy import owner_scope
from contexts.changes.models import Suggestion
from publicsite.moderation.roles import is_moderator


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
    first = [Link(reverse("home"), "home", _("Home")), Link(reverse("changes:inbox"), "inbox", _("Inbox"), waiting)]
    if is_moderator(owner):
        first.append(Link(reverse("admin:index"), "shield", _("Moderation")))
    return [
        ("", first),
        (
            _("Your context"),
            [
                Link(reverse("pages:list"), "page", _("Pages")),
                Link(reverse("pages:facts"), "fact", _("Facts")),
                Link(reverse("pages:timeline"), "timeline", _("Timeline")),
                Link(reverse("notes:journal"), "note", _("Journal")),
                Link(reverse("choices:list"), "choice", _("Choices")),
                Link(reverse("files:list"), "file", _("Files")),
            ],
        ),
        (
            _("Who sees it"),
            [
                Link(reverse("grants:connections"), "agent", _("Connections")),
                Link(reverse("grants:connect"), "plug", _("Connect an agent")),
                Link(reverse("receipts:list"), "receipt", _("Receipts")),
                Link(reverse("changes:activity"), "undo", _("Activity")),
                Link(reverse("view_as"), "eye", _("View as")),
                Link(reverse("publicsite:settings"), "globe", _("Profile and sharing")),
            ],
        ),
        (
            _("In and out"),
            [
                Link(reverse("transfer:import"), "upload", _("Import")),
                Link(reverse("transfer:export"), "download", _("Export")),
            ],
        ),
    ]


def nearest_url(sections: list[Section], path: str) -> str | None:
    """The link that a path falls under. Every path is under home, so that counts only for itself."""
    urls = [link.url for _heading, links in sections for link in links]
    matches = [url for url in urls if path == url or (path.startswith(url) and url != reverse("home"))]
    return max(matches, key=len, default=None)
