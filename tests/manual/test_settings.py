import re

from django.conf import settings

from tests.manual.pages import CHECKOUT, PAGES, text_of

NAME = r"(ONESELF_[A-Z_]+|[A-Z]+_URL)"
UNITS = {"": 1, "million": 10**6, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


def test_every_variable_that_is_read_is_listed_and_no_other():
    source = "".join(map(text_of, CHECKOUT.glob("oneself_site/**/*.py")))
    read = set(re.findall(rf'\("{NAME}"', source))

    assert set(re.findall(rf"`{NAME}`", text_of("docs/settings.md"))) == read


def test_every_number_given_as_a_default_is_the_default():
    rows = re.findall(
        rf"^\| `(ONESELF_\w+)` \| ([\d,]+) ?({'|'.join(UNITS)}) \|", "".join(map(text_of, PAGES)), re.MULTILINE
    )
    stated = {name: int(number.replace(",", "")) * UNITS[unit] for name, number, unit in rows}
    assert stated.pop("ONESELF_DATABASE_CONNECTIONS") == settings.DATABASES["default"]["OPTIONS"]["pool"]["max_size"]

    assert stated == {name: getattr(settings, name) for name in stated}
