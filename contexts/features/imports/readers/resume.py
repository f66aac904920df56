"""A résumé, whichever format it came in: one page to read, a timeline, and the facts that agents ask for most."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts.features.imports.dates import date_or_text, is_ongoing, read_date
from contexts.features.imports.plan import Collection, PlanItem, PlannedEntry, Skipped, one_line, written_page


@dataclass(frozen=True, kw_only=True)
class Period:
    """A job, a degree, a project or a certificate."""

    origin: str
    what: str
    where: str = ""
    start: str = ""
    end: str = ""
    paragraphs: tuple[str, ...] = ()
    is_moment: bool = False  # An award has a date, and no end to wait for.

    @property
    def title(self) -> str:
        return ", ".join(filter(None, map(one_line, (self.what, self.where))))

    @property
    def dates(self) -> str:
        start = date_or_text(self.start)
        if not is_ongoing(self.end):
            return " – ".join(filter(None, (start, date_or_text(self.end))))
        return _("%(start)s – now") % {"start": start} if start and not self.is_moment else start


@dataclass
class Resume:
    origin: str
    name: str = ""
    headline: str = ""
    home: str = ""
    summary: str = ""
    details: list[str] = field(default_factory=list)
    jobs: list[Period] = field(default_factory=list)
    periods: dict[str, list[Period]] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)

    def items(self, *, slug: str) -> Iterator[PlanItem]:
        if body := "\n\n".join(filter(None, (block.strip() for block in self._blocks()))):
            title = _("Résumé of %(name)s") % {"name": self.name} if self.name else _("Résumé")
            yield written_page(self.origin, title=title, body=body, source="career", slug=slug)
        for periods in self._sections().values():
            yield from (_entry(period, slug) for period in periods if period.start or not is_ongoing(period.end))
        yield from self._facts(slug)

    def _sections(self) -> dict[str, list[Period]]:
        return {heading: periods for heading, periods in ({_("Work"): self.jobs} | self.periods).items() if periods}

    def _blocks(self) -> Iterator[str]:
        yield from (self.headline, self.summary, _bullets([self.home, *self.details]))
        for heading, periods in self._sections().items():
            yield f"## {heading}"
            for period in periods:
                yield from (f"### {period.title or '…'}", period.dates, *period.paragraphs)
        for heading, lines in self.lists.items():
            if bullets := _bullets(lines):
                yield from (f"## {one_line(heading)}", bullets)

    def _facts(self, slug: str) -> Iterator[PlanItem]:
        personal = Collection("profile", f"{slug}-facts", _("Facts from my résumé"))
        if self.name:
            yield personal.memory(self.origin, _("Is called %(name)s") % {"name": self.name}, key="name")
        if self.home:
            yield personal.memory(self.origin, _("Lives in %(place)s") % {"place": self.home}, key="home")
        current = [job for job in self.jobs if job.start and is_ongoing(job.end)]
        if job := max(current, key=lambda job: date_or_text(job.start), default=None):
            work = Collection("career", f"{slug}-facts", _("Facts from my résumé"))
            if job.where:
                yield work.memory(job.origin, _("Works at %(employer)s") % {"employer": job.where}, key="employer")
            if job.what:
                yield work.memory(job.origin, _("Works as %(role)s") % {"role": job.what}, key="role")


def left_out(origin: str) -> Skipped:
    return Skipped(origin, _("Your street address and birth date are left out. Add them yourself if you want them."))


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in map(one_line, lines) if line)


def _entry(period: Period, slug: str) -> PlanItem:
    try:
        date = read_date(one_line(period.start or period.end))
    except Invalid as refusal:
        reason = _("“%(title)s” is on the résumé, but not on the timeline. %(cause)s")
        return Skipped(period.origin, reason % {"title": period.title[:200], "cause": refusal.message})
    return PlannedEntry(
        origin=period.origin,
        title=period.title[:500].replace("|", "/").replace("｜", "/") or "…",
        source="career",
        slug=f"{slug}-timeline",
        page_title=_("Timeline from my résumé"),
        date=date,
        detail="" if period.dates == date else one_line(period.dates)[:200],
    )
