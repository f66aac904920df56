import pytest
from django.core.exceptions import ImproperlyConfigured

from oneself_site.settings import addresses
from tests.support.operating import PRODUCTION, oneself


def test_production_passes_the_deployment_checks():
    result = oneself("check", "--deploy", "--fail-level=WARNING", **PRODUCTION)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    "unsafe",
    [
        {"ONESELF_SECRET_KEY": "", "ONESELF_TRUSTED_PROXIES": "", "ONESELF_DEBUG": "on", "EMAIL_URL": "consolemail://"},
        {"ONESELF_SECRET_KEY": "short", "ONESELF_ORIGIN": "http://oneself.example.com", "ONESELF_ALLOWED_HOSTS": "*"},
        {"ONESELF_ORIGIN": "", "ONESELF_TRUSTED_PROXIES": "0.0.0.0/0", "ONESELF_METRICS_TOKEN": "guess"},
    ],
)
def test_production_names_every_unsafe_setting_and_does_not_start(unsafe):
    result = oneself("serve", "--port=0", **PRODUCTION | unsafe)
    assert result.returncode == 1
    assert {line.split()[1] for line in result.stderr.splitlines()[1:]} == set(unsafe)


def test_production_refuses_a_superuser(services):
    result = oneself("serve", "--port=0", DATABASE_URL=services.database_url(role="postgres"), **PRODUCTION)
    assert result.returncode == 1
    assert result.stderr.startswith("The role in DATABASE_URL is a superuser")


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("https://OneSelf.example.com/", "https://oneself.example.com"),
        ("https://example.com:443", "https://example.com"),
        (" http://[::1]:8000 ", "http://[::1]:8000"),
    ],
)
def test_an_origin_is_written_as_browsers_write_it(given, origin):
    assert addresses.clean_origin(given) == origin


@pytest.mark.parametrize(
    ("read", "given", "variable"),
    [
        (addresses.clean_origin, "example.com", "ONESELF_ORIGIN"),
        (addresses.clean_origin, "https://example.com/oneself", "ONESELF_ORIGIN"),
        (addresses.clean_origin, "https://example.com:port", "ONESELF_ORIGIN"),
        (addresses.database, "mysql://ada:hunter2@db/oneself", "DATABASE_URL"),
        (addresses.broker_url, "amqp://ada:hunter2@broker", "REDIS_URL"),
        (addresses.storage_backend, "relative/folder", "ONESELF_STORAGE_URL"),
        (addresses.storage_backend, "s3://ada:hunter2@bucket?endpoint=typo", "ONESELF_STORAGE_URL"),
    ],
)
def test_a_bad_address_names_its_variable_and_not_its_password(read, given, variable):
    with pytest.raises(ImproperlyConfigured, match=variable) as refusal:
        read(given)
    assert "hunter2" not in str(refusal.value)


def test_escaped_passwords_and_options_are_read():
    database = addresses.database("postgres://ada:p%40ss@db:6432/oneself?sslmode=require")
    assert (database["PASSWORD"], database["PORT"], database["OPTIONS"]) == ("p@ss", "6432", {"sslmode": "require"})
    assert addresses.storage_backend("s3://KEY:a%2Fb@bucket/ours/?region_name=eu-west-1")["OPTIONS"] == {
        "bucket_name": "bucket",
        "location": "ours",
        "region_name": "eu-west-1",
        "access_key": "KEY",
        "secret_key": "a/b",
    }


def test_a_broker_over_tls_checks_the_certificate():
    assert addresses.broker_url("rediss://redis/0") == "rediss://redis/0?ssl_cert_reqs=required"


@pytest.mark.parametrize(
    ("variable", "given", "expected"),
    [
        ("ONESELF_PRODUCTION", "enabled", "on or off"),
        ("ONESELF_SITE_BYTES", "20MB", "a whole number"),
        ("ONESELF_SIGNUP", "invite", "one of: open, invitation, closed"),
    ],
)
def test_a_mistyped_setting_is_named_in_one_line(variable, given, expected):
    result = oneself("check", **{variable: given})
    assert (result.returncode, result.stderr) == (1, f"{variable} must be {expected}.\n")
