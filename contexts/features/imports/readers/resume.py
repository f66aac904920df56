"""A résumé, whichever format it came in: one page to read, a timeline, and the facts that agents ask for most."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts.features.imports.dates import date_or_text, is_ongoing, possible_dates, read_date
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
    def ended(self) -> str | None:
        dates = possible_dates(self.end)
        return dates.pop() if len(dates) == 1 else None

    @property
    def is_current(self) -> bool:
        if self.ended:
            return self.ended > timezone.now().date().isoformat()
        return bool(self.start or self.end) and is_ongoing(self.end)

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
        work = Collection("career", f"{slug}-facts", _("Facts from my résumé"))
        current = [job for job in self.jobs if job.is_current]
        for job in self.jobs:
            # A key holds one value, so only a sole current job can be `employer` and `role`.
            yield from _keyed_facts(work, job) if current == [job] else _job_fact(work, job)


def _keyed_facts(page: Collection, job: Period) -> Iterator[PlanItem]:
    if job.where:
        statement = _("Works at %(employer)s") % {"employer": job.where}
        yield page.memory(job.origin, statement, key="employer", since=job.start)
    if job.what:
        yield page.memory(job.origin, _("Works as %(role)s") % {"role": job.what}, key="role", since=job.start)


def _job_fact(page: Collection, job: Period) -> Iterator[PlanItem]:
    if not job.title:
        return
    names = {"role": job.what, "employer": job.where}
    if job.what and job.where:
        now, then = _("Works as %(role)s at %(employer)s"), _("Worked as %(role)s at %(employer)s")
    elif job.what:
        now, then = _("Works as %(role)s"), _("Worked as %(role)s")
    else:
        now, then = _("Works at %(employer)s"), _("Worked at %(employer)s")
    if job.is_current:
        yield page.memory(job.origin, now % names, since=job.start)
    elif job.ended:
        yield page.memory(job.origin, then % names, since=job.start, ended=job.ended)
    else:
        doubt = _("The résumé does not say clearly whether or when this job ended.")
        yield page.memory(job.origin, (then if job.end else now) % names, since=job.start, doubt=doubt)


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
