"""The places in the signed-in shell, and the screens that each one leads to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from publicsite.moderation.roles import is_moderator


@dataclass(frozen=True)
class Place:
    url: str
    icon: str
    label: str
    # The label of each of its screens, by address. They are offered above the page.
    screens: Mapping[str, str] = field(default_factory=dict)
    # Other addresses that belong to it.
    prefixes: tuple[str, ...] = ()
    has_count: bool = False


@dataclass(frozen=True)
class Navigation:
    places: list[Place]
    account: Place
    current: Place | None
    current_screen: str


def navigation_for(owner: User, path: str) -> Navigation:
    places, account = _places(), _account(owner)
    addresses = {url: place for place in [*places, account] for url in (place.url, *place.screens, *place.prefixes)}
    # Every path starts with the address of About me, so that one matches only itself.
    matches = [url for url in addresses if path == url or (path.startswith(url) and url != reverse("home"))]
    nearest = max(matches, key=len, default="")
    current = addresses.get(nearest)
    return Navigation(places, account, current, current.url if current and nearest in current.prefixes else nearest)


def _places() -> list[Place]:
    about = {"home": _("Facts"), "pages:timeline": _("Timeline"), "choices:list": _("Choices")}
    library = {
        "pages:list": _("Pages"),
        "files:list": _("Files"),
        "transfer:import": _("Import"),
        "transfer:export": _("Export"),
    }
    agents = {
        "grants:connections": _("Connections"),
        "grants:connect": _("Connect an agent"),
        "changes:activity": _("Activity"),
        "receipts:list": _("Receipts"),
        "view_as": _("View as"),
    }
    return [
        Place(reverse("home"), "person", _("About me"), _by_url(about), ("/app/facts/",)),
        Place(reverse("inbox"), "inbox", _("Inbox"), has_count=True),
        Place(reverse("notes:journal"), "note", _("Journal")),
        Place(reverse("pages:list"), "page", _("Pages and files"), _by_url(library)),
        Place(reverse("grants:connections"), "agent", _("Agents"), _by_url(agents)),
        Place(reverse("publicsite:settings"), "globe", _("Profile and sharing")),
    ]


def _account(owner: User) -> Place:
    screens = {"accounts:settings": _("Account"), "admin:index": _("Moderation")} if is_moderator(owner) else {}
    return Place(reverse("accounts:settings"), "shield", owner.handle, _by_url(screens), ("/accounts/",))


def _by_url(labels: Mapping[str, str]) -> dict[str, str]:
    return {reverse(name): label for name, label in labels.items()}
