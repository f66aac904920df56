import secrets

import pytest


@pytest.fixture
def no_rate_limits(settings):
    settings.ACCOUNT_RATE_LIMITS = False


@pytest.fixture
def with_mail(settings):
    settings.ONESELF_SENDS_MAIL = True
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    settings.ONESELF_ORIGIN = "https://oneself.example"


@pytest.fixture
def handle():
    return f"new-{secrets.token_hex(4)}"
