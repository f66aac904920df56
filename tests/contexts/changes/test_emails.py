from datetime import UTC, datetime

import pytest
import time_machine
from django.urls import reverse

from accounts.models import User
from contexts.changes.emails import remind
from contexts.changes.tasks import send_daily_emails
from tests.agents import agent_for


@pytest.fixture
def mail_by(owner, settings, mailoutbox, run_jobs, monkeypatch):
    settings.ONESELF_SENDS_MAIL = True
    # A live worker, which has no mail server, must not take the job first.
    monkeypatch.setattr("accounts.broker.send", lambda *_job, **_options: True)

    def sent(day, hour):
        with time_machine.travel(datetime(2030, 1, day, hour, tzinfo=UTC)):
            send_daily_emails()
            run_jobs(owner, queue=remind.queue)
        return [mail for mail in mailoutbox if mail.to == [owner.email]]

    return sent


def test_one_email_each_morning_counts_what_waits_and_quotes_nothing(owner, signed_in, mail_by):
    agent_for(owner, "*:suggest", label="Q&A bot").remember(statement="A private matter")
    assert mail_by(1, 12) == []
    signed_in.post(reverse("changes:daily_email"), {"wanted": "yes"})
    User.objects.filter(pk=owner.pk).update(time_zone="America/New_York")
    assert mail_by(2, 12) == []
    (mail,) = mail_by(2, 13)
    assert "1 suggestion waits" in mail.subject
    assert "Q&A bot: 1" in mail.body
    assert "private matter" not in mail.body
    assert (len(mail_by(2, 20)), len(mail_by(3, 13))) == (1, 2)
    signed_in.post(reverse("changes:daily_email"), {"wanted": "no"})
    assert len(mail_by(4, 13)) == 2


def test_an_empty_inbox_sends_nothing(owner, mail_by):
    User.objects.filter(pk=owner.pk).update(wants_daily_email=True)
    assert mail_by(1, 12) == []
