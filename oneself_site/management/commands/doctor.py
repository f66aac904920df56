from typing import Any

from django.core.management.base import BaseCommand, CommandError

from oneself_site.monitoring.checkups import examine


class Command(BaseCommand):
    help = "Checks a running instance, and gives a remedy for each problem. Fails if one is serious."
    requires_system_checks = ()

    def handle(self, **options: Any) -> None:
        styles = {"ok": self.style.SUCCESS, "failed": self.style.ERROR}
        failed = []
        for outcome in examine():
            verdict = styles.get(outcome.verdict, self.style.WARNING)(f"{outcome.verdict:<8}")
            self.stdout.write(f"{verdict}{outcome.name:<14}{outcome.finding}")
            if outcome.remedy:
                self.stdout.write(f"{'':<22}{outcome.remedy}")
            if outcome.verdict == "failed":
                failed.append(outcome.name)
        if failed:
            raise CommandError(f"Needs attention: {', '.join(failed)}.")
