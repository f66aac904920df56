"""Decides who may read and write what. An item that a caller may not see is reported as not found."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self, TypeVar

from django.db import models
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.errors import Forbidden, Invalid, NotFound
from accounts.models import Actor, User
from contexts.core.arguments import require_line
from contexts.core.models import Source
from contexts.core.projects import LONGEST_PROJECT, project_name
from contexts.core.sql_cache import compiled

EVERY_SOURCE = "*"
PROFILE = "profile"
SENSITIVE_SOURCES = ("health", "finances")
# For facts that the owner hides from every agent. Only a rule that names this source opens it, never `*`.
ONLY_ME = "only-me"
OWNERS_PAGES = "/app/pages/"

RowT = TypeVar("RowT", bound=models.Model)


class _Named(models.IntegerChoices):
    """Stored and compared as a number, and written as a name in the API."""

    @property
    def slug(self) -> str:
        return self.name.lower()

    @classmethod
    def named(cls, name: str) -> Self:
        try:
            return cls[name.strip().upper()]
        except KeyError:
            raise Invalid(
                _("“%(name)s” is not one of: %(names)s.")
                % {"name": name[:80], "names": ", ".join(member.slug for member in cls)}
            ) from None


class Tier(_Named):
    """Who an item is for. Whoever sees a tier sees those before it."""

    PUBLIC = 0, gettext_lazy("Public")
    RECRUITER = 1, gettext_lazy("Recruiter")
    FRIEND = 2, gettext_lazy("Friend")
    PRIVATE = 3, gettext_lazy("Private")


class Level(_Named):
    """What a caller may do in a source. Each level includes those before it."""

    NONE = 0, gettext_lazy("No access")
    READ = 1, gettext_lazy("Read")
    SUGGEST = 2, gettext_lazy("Suggest")
    WRITE = 3, gettext_lazy("Write")
    PUBLISH = 4, gettext_lazy("Publish")


@dataclass(frozen=True)
class Rule:
    level: Level
    tier: Tier = Tier.PRIVATE

    @property
    def ceiling(self) -> Tier | None:
        """The most private tier that the rule shows."""
        if self.level == Level.NONE:
            return None
        # A writer sees every tier. Otherwise a name conflict would reveal that a hidden page exists.
        if self.level >= Level.WRITE:
            return Tier.PRIVATE
        return self.tier


_NO_RULE = Rule(Level.NONE)


class Role(Enum):
    OWNER = auto()
    AGENT = auto()
    # A visitor or the holder of a share link.
    GUEST = auto()


@dataclass(frozen=True, kw_only=True)
class Access:
    """One caller's rights in one person's context. Use it inside that owner's scope."""

    owner: User
    role: Role
    rules: Mapping[str, Rule]
    actor: Actor | None = None
    site_write: bool = False
    all_tools: bool = False
    # May add facts to the sensitive sources without being able to read them.
    file_sensitive: bool = False
    # May remember and forget the facts of projects, though it can only read the rest of `profile`.
    project_facts: bool = False
    # The project that this call is about.
    project: str = ""
    # The path under which this caller can open a page in a browser.
    page_root: str = OWNERS_PAGES

    @classmethod
    def of_owner(cls, owner: User, *, actor: Actor | None = None) -> Self:
        """The owner's own rights. With `actor`, for work that they ordered, such as an import."""
        rules = {EVERY_SOURCE: Rule(Level.PUBLISH)}
        return cls(owner=owner, role=Role.OWNER, rules=rules, actor=actor or owner.actor, site_write=True)

    @classmethod
    def of_visitor(cls, owner: User, *, tier: Tier = Tier.PUBLIC) -> Self:
        return cls(owner=owner, role=Role.GUEST, rules={EVERY_SOURCE: Rule(Level.READ, tier)})

    @property
    def is_owner(self) -> bool:
        return self.role is Role.OWNER

    @property
    def is_guest(self) -> bool:
        return self.role is Role.GUEST

    @property
    def author(self) -> Actor:
        if self.actor is None:
            raise Forbidden(_("A visitor cannot write."))
        return self.actor

    @property
    def highest_level(self) -> Level:
        return max((rule.level for rule in self.rules.values()), default=Level.NONE)

    def rule(self, source: str) -> Rule:
        if source in self.rules or source in self._closed_unless_named:
            return self.rules.get(source, _NO_RULE)
        return self.rules.get(EVERY_SOURCE, _NO_RULE)

    @property
    def _closed_unless_named(self) -> tuple[str, ...]:
        return (ONLY_ME,) if self.role is Role.AGENT else ()

    @property
    def _exceptions(self) -> list[str]:
        """The sources that the rule for `*` does not cover."""
        return sorted({*self._closed_unless_named, *self.rules} - {EVERY_SOURCE})

    def sees(self, source: str, tier: int) -> bool:
        ceiling = self.rule(source).ceiling
        return ceiling is not None and tier <= ceiling

    def sees_private(self, source: str) -> bool:
        """The one rule for which form of an item a caller gets, whoever the caller is.

        Some parts of an item are private whatever its tier: frontmatter, comments, quotes, past and expired
        facts, a removed note, and the remark on a choice. Without them, a caller has the cleaned form.
        """
        return self.sees(source, Tier.PRIVATE)

    def narrowed(self, *, tier: Tier | None = None, source: str | None = None) -> Self:
        """The same caller, limited to one source or tier. A lower tier also takes away writing."""
        rules = dict(self.rules) if source is None else {source: self.rule(source)}
        if tier is not None and tier < Tier.PRIVATE:
            rules = {
                name: rule if rule.ceiling is None else Rule(Level.READ, min(tier, rule.ceiling))
                for name, rule in rules.items()
            }
        return replace(self, rules=rules)

    def in_project(self, project: str | None) -> Self:
        """The same caller, working on the project with this git remote or plain name."""
        if not project or not project.strip():
            return self
        name = project_name(project)
        require_line(name, name="project", most=LONGEST_PROJECT)
        return replace(self, project=name)

    @property
    def project_filter(self) -> Q:
        """A project's facts hold only there. The owner's own screens show those of every project."""
        return Q() if self.is_owner and not self.project else Q(project__in=["", self.project])

    def for_project_facts(self) -> Self:
        """The rights with which this caller changes a project's facts. Use them for nothing else."""
        if self.project_facts and self.sees(PROFILE, Tier.PRIVATE) and self.rule(PROFILE).level < Level.WRITE:
            return replace(self, rules={**self.rules, PROFILE: Rule(Level.WRITE)})
        return self

    @property
    def remembers_only_project_facts(self) -> bool:
        return self.project_facts and self.rule(PROFILE).level == Level.READ

    @property
    def may_file(self) -> bool:
        return self.file_sensitive and self.rule(PROFILE).level >= Level.SUGGEST

    def for_filing(self, source: str) -> Self:
        """The rights with which this caller files a fact. Nothing that is read with them may reach the caller."""
        return replace(self, rules={**self.rules, source: Rule(min(self.rule(PROFILE).level, Level.WRITE))})

    def as_seen_by(self, viewer_tier: str | None) -> Self:
        return self.narrowed(tier=Tier.named(viewer_tier)) if viewer_tier else self

    def sources(self) -> QuerySet[Source]:
        """The sources that the rules cover. Do not show them to the caller: some may hold only hidden items."""
        sources = Source.objects.filter(owner=self.owner, deleted_at=None)
        if self.rule(EVERY_SOURCE).level > Level.NONE:
            return sources.exclude(name__in=[name for name in self._exceptions if self.rule(name).ceiling is None])
        return sources.filter(name__in=[name for name, rule in self.rules.items() if rule.ceiling is not None])

    def ceilings(self) -> dict[str, Tier]:
        """The most private visible tier of each source. Raw SQL uses it in place of `visible`."""
        names = Source.objects.filter(owner=self.owner, deleted_at=None).values_list("name", flat=True)
        return {name: ceiling for name in names if (ceiling := self.rule(name).ceiling) is not None}

    def visible(self, rows: QuerySet[RowT], *, private_if: Q | None = None) -> QuerySet[RowT]:
        """The rows that the caller may see. Their model must have `owner`, `source` and `tier`.

        A row that matches `private_if` counts as private whatever its tier: `sees_private`, for a queryset.
        """
        if private_if and any(rule.ceiling not in (None, Tier.PRIVATE) for rule in self.rules.values()):
            rows = rows.filter(~private_if | self.sees_private_in())
        deleted_sources = Source.objects.filter(owner=self.owner, deleted_at__isnull=False).values("name")
        return rows.filter(self._visibility_filter(), ~Q(source__in=deleted_sources), owner=self.owner)

    def sees_private_in(self) -> Q:
        """Matches the rows of those sources where `sees_private` holds."""
        if self.sees_private(EVERY_SOURCE):
            return ~Q(source__in=[name for name in self._exceptions if not self.sees_private(name)])
        return Q(source__in=list(filter(self.sees_private, self._exceptions)))

    def require(self, level: Level, source: str) -> None:
        """Refuse unless the source exists and the caller has this level in it."""
        held = self.rule(source).level
        # Decided on the rules alone, so that the answer says nothing about which sources exist.
        if Level.NONE < held < level:
            raise Forbidden(
                _(
                    "This needs “%(needed)s” on the source “%(source)s”, and the grant gives “%(held)s”. "
                    "The owner can change that on their Connections page."
                )
                % {"needed": level.slug, "source": source, "held": held.slug}
            )
        if held == Level.NONE or not _live_source.count(self.owner, source):
            raise no_such_source(source)

    def require_owner(self) -> None:
        if not self.is_owner:
            raise Forbidden(_("Only the signed-in owner can do this."))

    def needs_approval(self, source: str, *, widest: Tier) -> bool:
        """Whether a write must wait for the owner, given the widest tier that its item has or would have."""
        level = self.rule(source).level
        if level >= Level.PUBLISH:
            return False
        return level < Level.WRITE or widest < Tier.PRIVATE

    def _visibility_filter(self) -> Q:
        named: dict[Tier, list[str]] = defaultdict(list)
        for name in self._exceptions:
            if (ceiling := self.rule(name).ceiling) is not None:
                named[ceiling].append(name)
        reaches = [Q(source__in=names, tier__lte=ceiling) for ceiling, names in named.items()]
        if (ceiling := self.rule(EVERY_SOURCE).ceiling) is not None:
            reaches.append(Q(tier__lte=ceiling) & ~Q(source__in=self._exceptions))
        return Q(*reaches, _connector=Q.OR) if reaches else Q(pk__in=[])


@compiled
def _live_source(owner: User, name: str) -> QuerySet[Source]:
    return Source.objects.filter(owner=owner, name=name, deleted_at=None)


def no_such_source(source: str) -> NotFound:
    return NotFound(
        _("There is no source “%(source)s”. who_am_i names those that you may write to.") % {"source": source}
    )
